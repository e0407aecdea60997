import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { schema } from "../../internal/testing/games/realm/web/schema.gen.ts";
import { join as joinFull } from "../src/full/index.ts";
import { join as joinThin, type Options } from "../src/index.ts";
import { fixture } from "./expect.ts";
import { Network, until } from "./network.ts";

const { url, wasm } = fixture<{ url: string; wasm: string }>();

const kept = new Map<string, string>();
const localStorage = {
  getItem: (key: string) => kept.get(key) ?? null,
  setItem: (key: string, value: string) => kept.set(key, value),
};
Object.defineProperty(globalThis, "localStorage", { value: localStorage });

const joins = {
  thin: (options: Options) => joinThin(schema, { url, ...options }),
  async full(options: Options) {
    const client = await joinFull(schema, { url, wasm, ...options });
    assert.equal(await client.handover, undefined);
    return client;
  },
};

for (const [kind, join] of Object.entries(joins)) {
  const play = async (t: TestContext, options: Options) => {
    const client = await join(options);
    t.after(() => client.close());
    const me = () => client.world().heroes.get(client.seat);
    await until(me);
    return { client, me };
  };
  const [town, cave] = [`town ${kind}`, `cave ${kind}`];

  test(`the ${kind} client follows its player, and keeps the configs`, async (t) => {
    await play(t, { room: cave, resume: false });
    const { client, me } = await play(t, { room: town, resume: false });
    const log: string[] = [];
    client.onEnter("heroes", (id) => log.push(`enter ${id}`));
    client.onLeave("heroes", (id) => log.push(`leave ${id}`));
    client.onTransfer((room) => log.push(`${room}, seat ${client.seat}`));
    client.onConnection((connected) => log.push(`connected ${connected}`));
    client.onEnd((result) => log.push(`end ${result?.number}`));
    const travel = async (room: string, end = false) => {
      const from = client.room;
      client.command("Travel", { room, all: false, end });
      await until(() => client.room !== from && me());
      return log.splice(0);
    };

    client.command("Earn", { gold: 3 });
    assert.deepEqual(await travel(cave), ["leave 1", `${cave}, seat 2`, "enter 1", "enter 2"]);
    assert.deepEqual([me()?.gold, client.world().config.name], [3, cave]);

    const before = client.stats().bytesDown;
    await travel(town);
    const { name, tiles } = client.snapshot().config;
    assert.deepEqual([name, tiles.length], [town, 50_000]);
    assert.ok(client.stats().bytesDown - before < 10_000);

    const rematch = await travel("", true);
    assert.deepEqual(rematch, ["end 1", "leave 1", `${client.room}, seat 1`, "enter 1"]);
    client.setInput({ walk: true });
    await until(() => client.latest().heroes.get(1)?.x);
  });

  test(`the ${kind} client remembers its guest, who can log in`, async (t) => {
    kept.clear();
    for (const [visit, token] of [undefined, undefined, `ann ${kind}`].entries()) {
      const { client, me } = await play(t, { room: `inn ${visit} ${kind}`, token });
      assert.equal(me()?.gold, visit);
      client.command("Earn", { gold: 1 });
      await until(() => me()?.gold === visit + 1);
      client.close();
    }
  });
}

// The travel reaches the room before the full client's Hello, with it, or after it.
for (const lead of [60, 0, -20]) {
  for (const end of [false, true]) {
    const name = `${end ? "rematch" : "transfer"} ${lead} ms before the handover`;
    test(`a ${name} is followed once`, async (t) => {
      const network = new Network(t, 5);
      const client = await joinFull(schema, { url, wasm, room: `from ${name}`, resume: false });
      t.after(() => client.close());
      const log: string[] = [];
      client.onEnter("heroes", (id) => log.push(`enter ${id}`));
      client.onLeave("heroes", (id) => log.push(`leave ${id}`));
      client.onTransfer(() => log.push("transfer"));
      client.onEnd(() => log.push("end"));
      client.onClose((reason) => log.push(reason.message));
      client.world();
      log.length = 0;
      network.atSecondHello(lead, () => {
        client.command("Earn", { gold: 3 });
        client.command("Travel", { room: end ? "" : `to ${name}`, all: false, end });
      });
      network.letWasmCome();
      const me = () => client.world().heroes.get(client.seat);
      await until(() => log.includes("transfer") && me());
      assert.equal(await client.handover, undefined);
      await until(() => me()?.gold);
      assert.deepEqual(log, [...(end ? ["end"] : []), "leave 1", "transfer", "enter 1"]);
      assert.deepEqual([me()?.gold, client.world().config.name], [3, client.room]);
    });
  }
}
