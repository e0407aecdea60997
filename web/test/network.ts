// Slows down what Node's clients send and receive, and lets a test step in.

import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { Kind } from "../src/protocol.ts";

const sleep = (ms: number) => new Promise((wake) => setTimeout(wake, ms));

export async function until(done: () => unknown): Promise<void> {
  for (let tries = 0; !done(); tries++) {
    assert.ok(tries < 6000, `gave up waiting for ${done}`);
    await sleep(10);
  }
}

/** Runs functions in the order in which they were added, each after a delay. */
class Lane {
  #last: Promise<unknown> = Promise.resolve();

  add(delay: number, pass: () => void): void {
    this.#last = Promise.all([this.#last, sleep(delay)]).then(pass);
  }
}

/** Stands in for WebSocket and fetch until a test ends. WebAssembly does not come until it is let. */
export class Network {
  /** May change a Hello, or return false to lose it. It is told how many have come before. */
  onhello: (hello: Uint8Array, earlier: number, socket: WebSocket) => boolean = () => true;
  /** How many more milliseconds the first socket takes to deliver. */
  oldLag = 0;
  letWasmCome!: (response?: Response) => void;
  #hellos = 0;
  #lead = 0;

  /** The delay is in milliseconds each way. */
  constructor(t: TestContext, delay: number) {
    const { fetch, WebSocket } = globalThis;
    const wasm = new Promise<Response | undefined>((resolve) => {
      this.letWasmCome = resolve;
    });
    t.mock.method(globalThis, "fetch", async (url: URL, request: RequestInit) => {
      const instead = String(url).endsWith(".wasm") ? await wasm : undefined;
      return instead ?? fetch(url, request);
    });
    const network = this;
    globalThis.WebSocket = class extends WebSocket {
      readonly #up = new Lane();
      readonly #down = new Lane();
      readonly #first = network.#hellos === 0;

      override set onmessage(handler: (event: MessageEvent) => void) {
        super.onmessage = (event) => this.#deliver(() => handler(event));
      }

      override set onclose(handler: (event: CloseEvent) => void) {
        super.onclose = (event) => this.#deliver(() => handler(event));
      }

      #deliver(pass: () => void): void {
        this.#down.add(delay + (this.#first ? network.oldLag : 0), pass);
      }

      override send(data: Uint8Array): void {
        const message = data.slice();
        const hello = message[0] === Kind.Hello;
        if (hello && !network.onhello(message, network.#hellos++, this)) return;
        const lead = hello && network.#hellos === 2 ? network.#lead : 0;
        this.#up.add(delay + lead, () => this.readyState === this.OPEN && super.send(message));
      }

      override close(code?: number): void {
        this.#up.add(delay, () => super.close(code));
      }
    };
    t.after(() => {
      globalThis.WebSocket = WebSocket;
    });
  }

  /** Calls a function so many milliseconds before the full client's Hello leaves, or after it. */
  atSecondHello(lead: number, act: () => void): void {
    this.#lead = Math.max(lead, 0);
    this.onhello = (_, earlier) => {
      if (earlier === 1) setTimeout(act, Math.max(-lead, 0));
      return true;
    };
  }
}
