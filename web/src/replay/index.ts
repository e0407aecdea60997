// The replay viewer: a client whose world comes from a recorded match, so any page can draw one.

import { Module } from "../full/module.ts";
import { download } from "../http.ts";
import type { GameTypes, Schema } from "../schema.ts";
import { Code, Reason } from "../transport/connection.ts";
import { type Replay, ReplayClient } from "./client.ts";

export type { Client, Stats } from "../client.ts";
export { Code, Reason } from "../transport/connection.ts";
export type { Replay } from "./client.ts";
export type { Stay } from "./players.ts";

/** What to play, and how. */
export interface ReplayOptions {
  /**
   * A file or its URL. The default is the one that the page's address names, as in
   * `?replay=final.replay`; or else the viewer asks for one.
   */
  file?: Blob | string | URL | undefined;
  /**
   * The seat to watch from. The default is the address's `seat`; or else that of the first person to
   * join, from when they did.
   */
  seat?: number | undefined;
  /** Where the viewer's WebAssembly is. The default is `replay.wasm` beside the page. */
  wasm?: string | URL | undefined;
  /** False leaves out the control bar, for a page with controls of its own. */
  bar?: boolean | undefined;
}

/** The largest file, in bytes. All of it is held in the module's memory. */
const maxSize = 512 << 20;

/**
 * Opens a replay and starts to play it. If `file` cannot be played it rejects with a {@link Reason}.
 * Without one, the viewer itself says what is wrong and asks for another.
 */
export async function replay<G extends GameTypes>(
  schema: Schema<G>,
  options: ReplayOptions = {},
): Promise<Replay<G>> {
  const query = new URLSearchParams(location.search);
  const address = query.get("replay");
  const open = fileOpener(schema, new URL(options.wasm ?? "replay.wasm", location.href));
  const given =
    options.file ?? (options.bar === false && address ? onThisSite(address) : undefined);
  const linked = address ? async () => fetchFile(onThisSite(address)) : undefined;
  // The controls are imported here so that players, whose page has this module, do not download them.
  const client = given
    ? await open(given instanceof Blob ? given : await fetchFile(given))
    : await (await import("./picker.ts")).pick({ linked, open });

  const seat = options.seat ?? Number(query.get("seat"));
  const stay = seat ? undefined : (client.stays.find(({ bot }) => !bot) ?? client.stays[0]);
  client.seat = seat || stay?.seat || client.seat;
  if (stay && stay.from > client.first + 1) client.seek(stay.from);
  if (options.bar !== false) {
    client.paused = true;
    client.onClose((await import("./bar.ts")).showBar(client));
    client.paused = false;
  }
  return client;
}

/** Anyone can write a link to the page, so the address may not send it to another site. */
function onThisSite(address: string): URL {
  const url = new URL(address, location.href);
  if (url.origin === location.origin) return url;
  throw new Reason(Code.Unauthorized, "a link may only name a replay on this site");
}

function fetchFile(url: string | URL): Promise<Blob> {
  return download(url, (response) => response.blob());
}

/** Starts to load the viewer, and returns what opens a file in it. After a failure it loads afresh. */
function fileOpener<G extends GameTypes>(schema: Schema<G>, wasm: URL) {
  let loading: Promise<Module> | undefined = load(schema, wasm);
  loading.catch(() => {}); // it is reported with the first file
  return async (file: Blob) => {
    if (file.size > maxSize) throw new Reason(Code.Mismatch, "the replay is over 512 MiB");
    const module = loading ?? load(schema, wasm);
    loading = undefined;
    return new ReplayClient(schema, await module, new Uint8Array(await file.arrayBuffer()));
  };
}

async function load<G extends GameTypes>(schema: Schema<G>, url: URL): Promise<Module> {
  const module = await Module.load(url, "seek");
  if (module.isOf(schema)) return module;
  throw new Reason(Code.Mismatch, `${url} has another schema than this page: reload or rebuild`);
}
