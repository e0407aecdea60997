// The one place where the modes differ: which `join` enters the room.

import { type FullOptions, join as joinServer } from "tickwire/full";
import type { RoomInfo } from "tickwire/match";
import { join as joinPeers, type Waiting } from "tickwire/peer";
import type { Client } from "./game.ts";
import { saveFor } from "./saves.ts";
import { schema } from "./schema.gen.ts";

// The address may choose, as in ?link=far&transport=ws&relay&timeout=10000&watch.
const query = new URLSearchParams(location.search);

/** Resolves once there is a world. Peers have none until enough players have come. */
export function enter(
  room: RoomInfo,
  signal: AbortSignal,
  onWaiting: (waiting: Waiting) => void,
): Promise<Client> {
  const options = {
    room: room.id,
    link: query.get("link") ?? undefined,
    transport: (query.get("transport") ?? undefined) as FullOptions["transport"],
  };
  if (room.mode === "server") return joinServer(schema, options);
  const relayOnly = query.has("relay");
  const timeout = Number(query.get("timeout"));
  const spectate = query.has("watch");
  const load = spectate ? undefined : saveFor(room);
  return joinPeers(schema, { ...options, relayOnly, spectate, timeout, load, signal, onWaiting });
}

/** With ?replay in the address, the full client opens a recording in place of a room. */
export function watchReplay(): Promise<Client> {
  return joinServer(schema);
}
