// The full client: it runs the game's Go code as WebAssembly, and so predicts.

import { Dialer } from "../dial.ts";
import { replay } from "../replay/index.ts";
import type { GameTypes, Schema } from "../schema.ts";
import { type FullClient, WasmClient } from "./client.ts";
import { type FullOptions, opener, prepare, wasmURL } from "./prepare.ts";
import { QuickClient } from "./quick.ts";

export type { Client, Stats } from "../client.ts";
export { Code, Reason } from "../transport/connection.ts";
export type { FullClient, Switches } from "./client.ts";
export type { FullOptions } from "./prepare.ts";

/**
 * Joins a game, and resolves once the world has been seen, which does not wait for the WebAssembly. A
 * refusal is a {@link Reason}.
 */
export async function join<G extends GameTypes>(
  schema: Schema<G>,
  options: FullOptions = {},
): Promise<FullClient<G>> {
  if (options.replay !== false && new URLSearchParams(globalThis.location?.search).has("replay")) {
    return replay(schema, { wasm: new URL("replay.wasm", wasmURL(options)) });
  }
  // Only the WebAssembly can simulate a link or speak over WebTransport, so these wait for it.
  const { transport, link } = options;
  if ((transport ?? "ws") === "ws" && (link || "none") === "none") {
    const dialer = new Dialer(options, opener("ws"));
    return dialer.join(async () => {
      const client = new QuickClient(schema, dialer, options);
      await client.connect();
      return client;
    });
  }
  return prepare(schema, options, async (module, dialer) => {
    const client = new WasmClient(schema, module, dialer);
    client.setLink(options.link ?? "");
    await client.connect();
    return client;
  });
}
