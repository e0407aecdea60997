// What comes before joining, for every client that runs WebAssembly.

import type { Options } from "../client.ts";
import { Dialer, type Opener } from "../dial.ts";
import type { GameTypes, Schema } from "../schema.ts";
import { connect } from "../transport/connect.ts";
import { Code, Reason } from "../transport/connection.ts";
import { openWebSocket } from "../transport/websocket.ts";
import { openWebTransport } from "../transport/webtransport.ts";
import { Module } from "./module.ts";
import { hashed, wasmFile } from "./wasmfile.ts";

/** How to join with the full client. */
export interface FullOptions extends Options {
  /** Where the game's WebAssembly is. The default is `game.wasm` beside the page. */
  wasm?: string | URL | undefined;
  /** The one transport to use. The default is WebTransport where it works, and else WebSocket. */
  transport?: "ws" | "webtransport" | undefined;
  /** Makes the connection as bad as a profile, as `setLink` does. */
  link?: string | undefined;
  /** False joins even if the page's address has `?replay`, which otherwise opens the viewer. */
  replay?: boolean | undefined;
}

/** How many milliseconds the WebAssembly may take to come. */
const downloadTime = 120_000;

/** Gives `connect` the game and the way to its server, for each attempt to join. */
export function prepare<G extends GameTypes, C>(
  schema: Schema<G>,
  options: FullOptions,
  connect: (module: Module, dialer: Dialer) => Promise<C>,
): Promise<C> {
  const dialer = new Dialer(options, opener(options.transport));
  return dialer.join(async () => {
    // The download comes first: a ticket, and a seat, would not wait for a slow one.
    const { module, build } = await load(schema, options, dialer.base);
    dialer.build = build;
    return connect(module, dialer);
  });
}

/** Downloads the game, and checks that it is the page's. It also returns the build to name in a join. */
export async function load(schema: Schema, options: FullOptions, base: URL, cancel?: AbortSignal) {
  const url = wasmURL(options, base);
  const stale = (text: string) => new Reason(Code.Mismatch, `${url} ${text}: reload or rebuild`);
  const download = new AbortController();
  const abort = () => download.abort();
  const timer = setTimeout(abort, downloadTime);
  cancel?.addEventListener("abort", abort);
  const module = await Module.load(url, "open", { signal: download.signal })
    .catch((reason: Reason) => {
      const gone =
        hashed && !options.wasm && (reason.cause as Response | undefined)?.status === 404;
      throw gone ? stale("is no longer on the server") : reason;
    })
    .finally(() => clearTimeout(timer));
  if (!module.isOf(schema)) throw stale("has another schema than this page");
  if (!module.has("inherit")) throw stale("is of an older Tickwire than this page");
  const answers = module.call("schema");
  answers.next(); // the hash
  return { module, build: answers.next() ? answers.text() : undefined };
}

/** Returns where the game's WebAssembly is. Outside a page, that is found from the game's URL. */
export function wasmURL({ wasm }: FullOptions, base?: URL): URL {
  return new URL(wasm ?? wasmFile, globalThis.location?.href ?? base);
}

/** Returns the way to connect over a transport, or over the best that works. */
export function opener(transport: FullOptions["transport"]): Opener {
  const open = connector(transport);
  return ({ webSocket, webTransport: offered }, signal) => {
    const host = offered?.host?.includes(":") ? `[${offered.host}]` : offered?.host;
    const webTransport = offered && {
      url: `https://${host ?? new URL(webSocket).hostname}:${offered.port}/`,
      hashes: offered.hashes,
    };
    return open({ webSocket, webTransport }, signal);
  };
}

function connector(transport: FullOptions["transport"]): typeof connect {
  switch (transport) {
    case undefined:
      return connect;
    case "ws":
      return (target, signal) => openWebSocket(target.webSocket, signal);
    case "webtransport":
      return async ({ webTransport }, signal) => {
        if (!webTransport) throw new Reason(Code.Lost, "the server does not offer WebTransport");
        return openWebTransport(webTransport, signal);
      };
    default:
      throw new RangeError(`tickwire: transport is "ws" or "webtransport", not ${transport}`);
  }
}
