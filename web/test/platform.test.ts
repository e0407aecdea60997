// What the clients assume of browsers, tried on stand-ins that are as awkward as the standards allow.

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { Dialer } from "../src/dial.ts";
import { Wasi } from "../src/full/wasi.ts";
import { download } from "../src/http.ts";
import { Matchmaker } from "../src/match.ts";
import { Code, type Connection, Reason } from "../src/transport/connection.ts";
import { openWebTransport } from "../src/transport/webtransport.ts";

/** Returns a dialer in virtual time, on a page whose timers wait for at least `throttle` ms. */
function throttledDialer(t: TestContext, throttle: number) {
  const page = { now: 0, attempts: 0, online: false };
  t.mock.method(performance, "now", () => page.now);
  t.mock.method(globalThis, "setTimeout", (wake: () => void, ms: number) => {
    if (ms > 2000) return; // an attempt's time limit, which these never reach
    page.now += Math.max(ms, throttle);
    wake();
  });
  t.mock.method(globalThis, "fetch", async () => {
    page.attempts++;
    if (!page.online) throw new TypeError("offline");
    return { json: async () => ({ ticket: "ticket" }) };
  });
  return { page, dialer: new Dialer({ url: "http://127.0.0.1/" }, async () => ({}) as Connection) };
}

test("resuming is given up after a minute", async (t) => {
  const { page, dialer } = throttledDialer(t, 0);
  await assert.rejects(dialer.redial(), { code: Code.Lost });
  assert.ok(page.now >= 60_000 && page.now <= 62_000, `after ${page.now} ms`);
});

test("connections that bring no Welcome share that minute, and a Welcome renews it", async (t) => {
  const { page, dialer } = throttledDialer(t, 0);
  page.online = true;
  await assert.rejects(async () => {
    for (; page.now < 70_000; page.now += 6000) await dialer.redial();
  });
  dialer.remember("token");
  await dialer.redial();
});

test("a page with one timer a minute, or frozen for an hour, still makes five attempts", async (t) => {
  for (const throttle of [60_000, 3_600_000]) {
    const { page, dialer } = throttledDialer(t, throttle);
    await assert.rejects(dialer.redial(), { code: Code.Lost });
    assert.equal(page.attempts, 5);
    t.mock.reset();
  }
});

test("whatever the browser throws is the cause of a Reason, and is not in its words", async (t) => {
  const cause = new TypeError("Failed to fetch");
  const fail = () => Promise.reject(cause);
  const url = "http://127.0.0.1/";
  const dial = (token?: typeof fail) => new Dialer({ url, token }, fail).dial();
  const fetch = t.mock.method(globalThis, "fetch", fail as typeof globalThis.fetch);
  const attempts = [
    () => dial(),
    () => dial(fail),
    () => download(url, fail),
    () => new Matchmaker({ url }).quick(),
    () => {
      fetch.mock.mockImplementation(async () => Response.json({ ticket: "ticket" }));
      return dial();
    },
    () => download(url, fail),
  ];
  for (const attempt of attempts) {
    await assert.rejects(attempt, {
      name: "Reason",
      code: Code.Lost,
      cause,
      message: /^(?!.*fetch)/,
    });
  }
});

test("a reason's message names its code once", () => {
  assert.equal(new Reason(Code.Kicked, "kicked by the host").message, "kicked by the host");
  assert.equal(new Reason(Code.RoomFull, "try another").message, "room full: try another");
});

test("WebTransport works with only the standard's names, and small datagrams", async () => {
  const url = "https://127.0.0.1/";
  await assert.rejects(openWebTransport({ url }), /HTTPS and localhost/);
  const written: Uint8Array[] = [];
  const datagrams = {
    maxDatagramSize: 1024,
    incomingMaxBufferedDatagrams: 1,
    outgoingMaxBufferedDatagrams: 1,
    readable: new ReadableStream(),
    createWritable: () => new WritableStream({ write: (packet) => void written.push(packet) }),
  };
  let fail = (_: Error) => {};
  class WebTransport {
    datagrams = datagrams;
    ready = Promise.resolve();
    closed = new Promise((_, reject) => {
      fail = reject;
    });
    close() {}
  }
  Object.assign(globalThis, { WebTransport });

  const connection = await openWebTransport({ url });
  assert.equal(datagrams.incomingMaxBufferedDatagrams, 128);
  assert.equal(datagrams.outgoingMaxBufferedDatagrams, 128);
  assert.throws(() => connection.send(new Uint8Array(1025)), { code: Code.TooLarge });
  for (let i = 0; i < 200; i++) connection.send(new Uint8Array(1024));
  await new Promise((wake) => setTimeout(wake));
  assert.equal(written.length, 128);

  const closed = new Promise((got) => {
    connection.onclose = ({ code }) => got(code);
  });
  fail(new Error("the page went into the back/forward cache"));
  assert.equal(await closed, Code.Lost);
});

test("WASI takes pointers above 2 GiB, in memory that has grown", (t) => {
  const wasi = new Wasi();
  wasi.memory = new WebAssembly.Memory({ initial: 1 });
  const empty = new WebAssembly.Module(new Uint8Array([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]));
  const calls = wasi.imports(empty).wasi_snapshot_preview1 as Record<string, CallableFunction>;
  assert.equal(calls.clock_time_get(1, 0n, 8), 0);
  wasi.memory.grow(2 ** 15 + 8); // the system lends only the pages that are touched
  const high = 2 ** 31 + 64;
  const pointer = high | 0; // as WebAssembly passes it
  const view = new DataView(wasi.memory.buffer, high);
  const bytes = new Uint8Array(wasi.memory.buffer, high);

  t.mock.method(Date, "now", () => 1024);
  calls.clock_time_get(0, 0n, pointer);
  assert.equal(view.getBigUint64(0, true), 1_024_000_000n);

  // Two pieces that part in the middle of a character.
  bytes.set(new TextEncoder().encode("pänic"), 32);
  for (const [i, word] of [high + 32, 2, high + 34, 4].entries()) view.setUint32(4 * i, word, true);
  assert.equal(calls.fd_write(2, pointer, 2, pointer + 16), 0);
  assert.deepEqual([wasi.takeOutput(), view.getUint32(16, true)], ["pänic", 6]);

  const size = 3 * 65_536 + 16; // more than getRandomValues gives at once
  assert.equal(calls.random_get(pointer, size), 0);
  assert.ok(bytes.subarray(size - 16, size).some(Boolean));
  assert.ok(!bytes.subarray(size, size + 16).some(Boolean));
});
