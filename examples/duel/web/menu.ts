// The matchmaking screen. Each of its ways ends in a room.

import {
  Code,
  Matchmaker,
  type Mode,
  type Progress,
  Reason,
  type RoomInfo,
  type Settings,
} from "tickwire/match";
import { element, make } from "./game.ts";
import { savedSettings } from "./saves.ts";
import { Refusal } from "./words.ts";

/** Finds a room, unless the signal gives that up. */
export type Search = (signal: AbortSignal) => Promise<RoomInfo>;

/** What the player can ask of the page. */
export interface Actions {
  /** Leaves the fight for whichever room the search finds. */
  start(search: Search): void;
  /** Goes to one room, and stays in the fight if it cannot. */
  visit(search: Search): void;
  cancel(): void;
}

export const modeNames = { rollback: "Rollback", lockstep: "Lockstep", server: "Server" };

/** The milliseconds between looks at the list of rooms. */
const listEvery = 3000;

const dialog = element("menu", HTMLDialogElement);
const choices = element("settings", HTMLFormElement);
const status = element("status", HTMLElement);
const beginButton = element("begin", HTMLButtonElement);
const rejoinButton = element("rejoin", HTMLButtonElement);
const loadButton = element("load", HTMLButtonElement);
const rooms = new Matchmaker();

/** Returns what the player has chosen. Bots leave seats for this many people. */
function settings(people: number): Settings {
  const chosen = new FormData(choices);
  const seats = Number(chosen.get("seats"));
  return {
    mode: chosen.get("mode") as Mode,
    seats,
    bots: chosen.has("bots") ? seats - people : 0,
    properties: { stocks: String(chosen.get("stocks")) },
  };
}

export const quickMatch: Search = () => rooms.quick(settings(1));

const queue: Search = async (signal) => {
  const skill = element("skill", HTMLInputElement).valueAsNumber;
  const onProgress = ({ range, secondsLeft }: Progress) =>
    showWait(
      `Looking for rivals within ${Math.round(range)} of your skill (${secondsLeft} s left)`,
    );
  try {
    return await rooms.queue({ ...settings(1), skill }, { signal, onProgress });
  } catch (error) {
    const expired = error instanceof Reason && error.code === Code.Timeout;
    throw expired ? new Refusal("No rival came in time.") : error;
  }
};

/** Makes the menu work. */
export function setUpMenu({ start, visit, cancel }: Actions): void {
  const onSubmit = (id: string, search: Search, go = start) => {
    element(id, HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      go(search);
    };
  };
  onSubmit("quick", quickMatch);
  onSubmit("queue", queue);
  onSubmit("private", () => rooms.createPrivate(settings(2)));
  onSubmit("find", () => rooms.find(element("code", HTMLInputElement).value), visit);
  loadButton.onclick = () => start(() => rooms.createPrivate(savedSettings()));
  element("cancel", HTMLButtonElement).onclick = cancel;
  element("resume", HTMLButtonElement).onclick = closeMenu;
  element("open", HTMLButtonElement).onclick = () => openMenu("");
  addEventListener("keydown", (event) => {
    if (event.code !== "Escape") return;
    event.preventDefault();
    if (dialog.open && document.body.dataset.state === "playing") closeMenu();
    else if (!dialog.open) openMenu("");
  });
  const refresh = () => dialog.open && !document.hidden && listRooms(visit);
  dialog.ontoggle = refresh;
  setInterval(refresh, listEvery);
}

async function listRooms(visit: Actions["visit"]): Promise<void> {
  const page = await rooms.list({ free: 1, limit: 8 }).catch(() => undefined); // until the next look
  const list = element("rooms", HTMLElement);
  const shown = JSON.stringify(page);
  if (!page || shown === list.dataset.shown) return; // new buttons would lose the focus
  list.dataset.shown = shown;
  list.replaceChildren(
    ...page.rooms.map((room) => {
      const join = make("button", "Join");
      join.onclick = () => visit(async () => room);
      const details = `${room.players} of ${room.seats} · stocks: ${room.properties.stocks ?? 3}`;
      return make("li", make("b", modeNames[room.mode]), make("span", details), join);
    }),
  );
}

export function openMenu(message: string): void {
  status.textContent = message;
  loadButton.hidden = !savedSettings();
  if (!dialog.open) dialog.showModal();
  status.scrollIntoView({ block: "nearest" }); // on a phone the menu scrolls
}

/** Shows the way back into the last room, or hides it. */
export function offerRejoin(rejoin?: () => void): void {
  rejoinButton.hidden = !rejoin;
  rejoinButton.onclick = rejoin ?? null;
}

export function closeMenu(): void {
  dialog.close();
  element("open", HTMLButtonElement).blur(); // or the space bar would press it
}

/** Says what the player is waiting for, with a way to start without it if there is one. */
export function showWait(message: string, begin?: () => void): void {
  openMenu(message);
  beginButton.hidden = !begin;
  beginButton.onclick = begin ?? null;
}
