// One saved fight, which the browser keeps.

import type { RoomInfo, Settings } from "tickwire/match";

const key = "duel save";

interface Saved {
  /** Those of a room for it. Its property `save` tells that room from any other. */
  settings: Settings;
  bytes: number[];
}

function stored(): Saved | null {
  return JSON.parse(localStorage.getItem(key) ?? "null");
}

export function keepSave(save: Uint8Array, { mode, seats }: RoomInfo): void {
  const settings = { mode, seats, properties: { save: String(Date.now()) } };
  localStorage.setItem(key, JSON.stringify({ settings, bytes: [...save] } satisfies Saved));
}

/** Returns the settings of a room in which to go on, if there is a save. */
export function savedSettings(): Settings | undefined {
  return stored()?.settings;
}

/** Returns the save, if a room was made for it. */
export function saveFor(room: RoomInfo): Uint8Array | undefined {
  const saved = stored();
  const matches = saved && saved.settings.properties?.save === room.properties.save;
  return matches ? Uint8Array.from(saved.bytes) : undefined;
}
