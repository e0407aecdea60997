// The thin client: it interpolates what the server sends, over WebSocket, with no WebAssembly.

import type { Client, Options } from "./client.ts";
import { Dialer } from "./dial.ts";
import { thinBuild } from "./protocol.ts";
import type { GameTypes, Schema } from "./schema.ts";
import { Session } from "./thin/session.ts";
import { start } from "./thin/start.ts";
import { openWebSocket } from "./transport/websocket.ts";

export type { Client, Frozen, Options, Stats } from "./client.ts";
export { key, keyAt } from "./key.ts";
export type { GameTypes, Schema } from "./schema.ts";
export { Code, Reason } from "./transport/connection.ts";

/**
 * Joins a game, and resolves once the player has a seat and has seen the world. A refusal, or a
 * server that cannot be reached, rejects with a {@link Reason}.
 */
export async function join<G extends GameTypes>(
  schema: Schema<G>,
  options: Options = {},
): Promise<Client<G>> {
  if (!globalThis.WebSocket)
    throw new TypeError("tickwire: set globalThis.WebSocket: there is none here");
  const dialer = new Dialer(options, (to, signal) => openWebSocket(to.webSocket, signal));
  dialer.build = thinBuild(schema);
  const session = await dialer.join(() => start(dialer, (host) => new Session(schema, host)));
  session.release();
  return session;
}
