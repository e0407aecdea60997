// The game's Go code, as WebAssembly.

import { download } from "../http.ts";
import type { Schema } from "../schema.ts";
import { Code, Reason } from "../transport/connection.ts";
import { Notices } from "./notices.ts";
import { Wasi } from "./wasi.ts";

/** The calls that take nothing from the buffer. Go's internal/clients/bridge documents them all. */
interface Calls {
  schema: [];
  update: [now: number];
  pump: [now: number];
  setSwitches: [prediction: number, smoothing: number, rewind: number];
  world: [];
  latest: [];
  ticks: [];
  stats: [];
  takePicture: [tick: number];
  // A module built for peers has these too, as internal/clients/bridge/peers documents.
  peer: [spectate: number, direct: number, allowHidden: number, timeout: number];
  direct: [member: number, socket: number, now: number];
  begin: [];
  peers: [];
  hash: [];
  // The replay viewer's, from internal/clients/bridge/viewer.
  seek: [tick: number];
  play: [moment: number, seat: number];
  seats: [];
  verified: [];
}

/** The calls that do, with the arguments that follow its size. */
interface CallsWithData {
  open: [socket: number, lossy: number, maxSize: number, now: number];
  inherit: [received: number, acked: number];
  receive: [socket: number, now: number];
  ended: [socket: number, code: number];
  close: [code: number];
  setInput: [];
  post: [];
  setLink: [];
  signal: [member: number];
  load: [];
}

type Call = keyof Calls | keyof CallsWithData;

type Exports = Record<Call | "buffer" | "_initialize", (...args: number[]) => number> & {
  memory: WebAssembly.Memory;
};

const encoder = new TextEncoder();

/** One instance of a game's module. Once its Go code has panicked, calls do nothing. */
export class Module {
  /** Why the Go code has stopped, if it has. */
  crash: Reason | undefined;
  readonly #exports: Exports;
  readonly #wasi: Wasi;
  readonly #notices = new Notices();

  private constructor(exports: Exports, wasi: Wasi) {
    this.#exports = exports;
    this.#wasi = wasi;
    wasi.memory = exports.memory;
  }

  /** Fetches and starts a module that has a certain call, or rejects with a {@link Reason}. */
  static async load(url: URL, call: Call = "setSwitches", request?: RequestInit): Promise<Module> {
    const wasi = new Wasi();
    const instance = await download(
      url,
      async (response) => {
        const compiled = await compile(response);
        return WebAssembly.instantiate(compiled, wasi.imports(compiled));
      },
      request,
    );
    const exports = instance.exports as Exports;
    if (!(call in exports)) throw new Reason(Code.Mismatch, `${url} is no Tickwire game`);
    const module = new Module(exports, wasi);
    module.#run("_initialize", []);
    if (module.crash) throw module.crash;
    return module;
  }

  /** Reports whether the module was built with a call. */
  has(name: Call): boolean {
    return name in this.#exports;
  }

  /** Reports whether the module was built from the same types as the page. */
  isOf({ hash }: Schema): boolean {
    const answer = this.call("schema");
    return answer.next() && answer.text().padStart(hash.length, "0") === hash;
  }

  /** Makes a call, and returns its notices. */
  call<K extends keyof Calls>(name: K, ...args: Calls[K]): Notices {
    return this.#read(this.#run(name, args));
  }

  /** Makes a call with some data, and returns its notices. */
  pass<K extends keyof CallsWithData>(
    name: K,
    data: Uint8Array | string,
    ...args: CallsWithData[K]
  ): Notices {
    const bytes = typeof data === "string" ? encoder.encode(data) : data;
    const at = this.#run("buffer", [bytes.length]);
    if (!this.crash) new Uint8Array(this.#exports.memory.buffer).set(bytes, at);
    return this.#read(this.#run(name, [bytes.length, ...args]));
  }

  #read(size: number): Notices {
    const at = size > 0 ? this.#run("buffer", [0]) : 0;
    return this.#notices.reset(this.#exports.memory.buffer, at, size);
  }

  #run(name: Call | "buffer" | "_initialize", args: number[]): number {
    if (this.crash) return 0;
    try {
      const result = this.#exports[name](...args) >>> 0;
      const printed = this.#wasi.takeOutput();
      if (printed) console.log(printed.trimEnd());
      return result;
    } catch (error) {
      const trace = this.#wasi.takeOutput().trimEnd() || String(error);
      console.error(trace);
      const headline = /^(panic|fatal error): .*/m.exec(trace)?.[0];
      this.crash = new Reason(Code.Crashed, headline ?? String(error));
      return 0;
    }
  }
}

async function compile(response: Response): Promise<WebAssembly.Module> {
  // Compiling while it downloads is quicker, but browsers insist on the type for it.
  return response.headers.get("Content-Type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}
