import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { schema } from "../../internal/testing/games/glide/web/schema.gen.ts";
import { Code, type FullOptions, join } from "../src/full/index.ts";
import { join as joinThin } from "../src/index.ts";
import { fixture } from "./expect.ts";
import { Network, until } from "./network.ts";

const url = fixture<string>();
const idle = { move: { x: 0, y: 0 }, badge: 0n, honk: false, crash: false };
const count = (n: number) => Array.from({ length: n }, (_, i) => i);

/** Joins a room of the test's own, and logs all that should not happen in a handover. */
async function play(t: TestContext, options: FullOptions = {}) {
  const client = await join(schema, { url, room: t.name.slice(0, 60), ...options });
  t.after(() => client.close());
  const me = () => client.world().gliders.get(client.seat);
  await until(me);
  const log: string[] = [];
  client.onEnter("gliders", (id) => log.push(`enter ${id}`));
  client.onLeave("gliders", (id) => log.push(`leave ${id}`));
  client.onLeave("motes", (id) => log.push(`mote ${id} left`));
  client.onConnection((connected) => log.push(`connected ${connected}`));
  client.onTransfer(() => log.push("transfer"));
  client.onEnd((result) => log.push(`end ${result?.lines[0].text}`));
  client.onClose(({ code }) => log.push(`close ${code}`));
  return { client, me, log };
}

/** Sends numbered messages and commands until it is told to check that each came once, in order. */
function chatter(client: Awaited<ReturnType<typeof play>>["client"]) {
  const echoes: number[] = [];
  client.onMessage("Chat", ({ lines }) => echoes.push(Number(lines[0].text)));
  let sent = 0;
  const timer = setInterval(() => {
    client.send("Chat", { lines: [{ text: `${sent++}` }] });
    client.command("Scatter", { count: 1 });
  }, 25);
  client.onClose(() => clearInterval(timer));
  return async () => {
    clearInterval(timer);
    client.command("Rename", { name: "done" });
    client.send("Chat", { lines: [{ text: `${sent}` }] });
    await until(() => echoes.includes(sent) && client.latest().gliders.get(1)?.name === "done");
    assert.deepEqual([echoes, client.latest().motes.size], [count(sent + 1), sent]);
  };
}

for (const oldLag of [0, 150]) {
  test(`nothing is lost or repeated, with the old socket ${oldLag} ms slower`, async (t) => {
    const network = new Network(t, 40);
    network.oldLag = oldLag;
    const { client, me, log } = await play(t);
    const objects = () => [
      client.world(),
      client.world().rink,
      me(),
      client.latest().gliders.get(1),
    ];
    const before = objects();
    const checkMail = chatter(client);

    // Another player hears what the server has really had.
    const witness = await joinThin(schema, { url, room: client.room });
    t.after(() => witness.close());
    const heard = { pressed: 0, witnessed: 0, own: 0 };
    client.onPress(() => heard.pressed++);
    witness.onEvent("Honked", () => heard.witnessed++);
    client.onEvent("Honked", () => heard.own++);
    client.onCancel("Honked", () => heard.own--);
    await until(() => client.world().gliders.size === 2);

    let taps = 0;
    const tap = () => {
      client.setInput({ ...idle, honk: true });
      client.setInput(idle);
      taps++;
    };
    tap();
    await until(() => heard.own === 1);
    assert.equal(client.ticks().predicted, client.ticks().interpolated);

    network.onhello = () => !!setTimeout(tap); // which the server cannot be told of for a round trip
    network.letWasmCome();
    assert.equal(await client.handover, undefined);
    await until(() => taps === 2 && heard.witnessed >= taps && me() && heard.own >= taps);
    await checkMail();
    await until(() => me() && heard.own === taps);
    assert.deepEqual(heard, { pressed: 2, witnessed: 2, own: 2 });
    assert.ok(client.ticks().predicted > client.ticks().interpolated);
    assert.ok(objects().every((object, i) => object === before[i]));
    assert.deepEqual([log, client.seat, client.resumed], [["enter 2"], 1, false]);
  });
}

test("what the page asked of the full client early holds from the handover", async (t) => {
  const network = new Network(t, 0);
  const { client, me } = await play(t);
  client.setLink("rtt=300ms");
  client.setSwitches({ prediction: false });
  network.letWasmCome();
  await client.handover;
  await until(() => me() && client.stats().rtt > 100);
  assert.equal(client.ticks().predicted, client.ticks().interpolated);
});

test("with no WebAssembly, play goes on and the page is told", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  new Network(t, 0).letWasmCome(new Response("", { status: 404 }));
  const { client, log } = await play(t);
  assert.match(String((await client.handover)?.message), /game.wasm: the server answered 404/);
  await chatter(client)();
  assert.deepEqual([log, warn.mock.callCount()], [[], 1]);
});

test("with other rules, the thin client plays on and loses no mail", async (t) => {
  t.mock.method(console, "warn", () => {});
  const network = new Network(t, 40);
  const { client, log } = await play(t);
  const checkMail = chatter(client);
  network.onhello = (hello) => {
    hello[12] ^= 1; // in the hash of the rules
    return true;
  };
  network.letWasmCome();
  assert.equal((await client.handover)?.code, Code.Mismatch);
  client.setInput({ ...idle, badge: 7n });
  await until(() => client.latest().gliders.get(1)?.badge === 7n);
  await checkMail();
  assert.deepEqual(log, []);
});

for (const lost of ["Hello", "Welcome"]) {
  test(`a handover whose ${lost} is lost is tried again`, async (t) => {
    const network = new Network(t, 20);
    const { client, log } = await play(t);
    const checkMail = chatter(client);
    network.onhello = (_, earlier, socket) => {
      if (earlier > 1) return true;
      const cut = () => socket.close(4000 + Code.Lost);
      if (lost === "Hello") cut();
      else socket.onmessage = cut;
      return lost !== "Hello";
    };
    network.letWasmCome();
    assert.equal(await client.handover, undefined);
    await checkMail();
    assert.deepEqual(log, lost === "Hello" ? [] : ["connected false", "connected true"]);
  });
}

for (const lead of [60, 0, -30]) {
  test(`a match that ends ${lead} ms before the handover ends once`, async (t) => {
    const network = new Network(t, 5);
    const { client, me, log } = await play(t);
    network.atSecondHello(lead, () => {
      client.command("Rename", { name: "last" });
      client.command("Finish", {});
    });
    network.letWasmCome();
    await until(() => log.length >= 2);
    await client.handover;
    assert.deepEqual(log, ["end well played", `close ${Code.Ended}`]);
    assert.deepEqual([me()?.name, client.latest().gliders.get(1)?.name], ["last", "last"]);
  });
}

test("closing in the handover gives up the seat", async (t) => {
  const network = new Network(t, 20);
  const { client, log } = await play(t);
  const witness = await joinThin(schema, { url, room: client.room });
  t.after(() => witness.close());
  network.onhello = () => !!setTimeout(() => client.close(), 10);
  network.letWasmCome();
  assert.equal((await client.handover)?.code, Code.Left);
  await until(() => !witness.latest().gliders.has(1));
  assert.deepEqual(log.slice(-1), [`close ${Code.Left}`]);
});

test("a spectator hands over unnoticed", async (t) => {
  const player = await joinThin(schema, { url, room: t.name });
  t.after(() => player.close());
  const network = new Network(t, 20);
  const { client, me, log } = await play(t, { spectate: true });
  let honks = 0;
  client.onEvent("Honked", () => honks++);
  network.atSecondHello(0, () => player.setInput({ ...idle, honk: true }));
  network.letWasmCome();
  assert.equal(await client.handover, undefined);
  player.command("Rename", { name: "seen" });
  await until(() => me()?.name === "seen");
  assert.deepEqual([log, honks], [[], 1]);
});
