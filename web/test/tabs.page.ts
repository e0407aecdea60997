// A page of a game that saves its guests, for the test of tabs.

import { schema } from "../../internal/testing/games/realm/web/schema.gen.ts";
import { join } from "../src/index.ts";

const client = await join(schema, {
  room: new URLSearchParams(location.search).get("room") ?? "inn",
});
const closes: string[] = [];
client.onClose((reason) => closes.push(reason.message));
const gold = () => client.latest().heroes.get(client.seat)?.gold;
Object.assign(globalThis, { client, closes, gold });
