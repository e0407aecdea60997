import { join } from "tickwire/full";
import { withNotices } from "tickwire/notice";
import { overlay } from "tickwire/overlay";
import { Controls } from "./controls.ts";
import { Land } from "./land.ts";
import { react } from "./reactions.ts";
import { Scene } from "./scene.ts";
import { overworld, schema } from "./schema.gen.ts";
import { enableSound } from "./sound.ts";
import { Stage } from "./stage.ts";
import type { Vale } from "./types.ts";
import { Bag } from "./ui/bag.ts";
import { showBoard } from "./ui/board.ts";
import { showChat } from "./ui/chat.ts";
import { showRecipes } from "./ui/craft.ts";
import { element } from "./ui/dom.ts";
import { showStatus } from "./ui/status.ts";
import { Trade } from "./ui/trade.ts";
import { showWelcome } from "./ui/welcome.ts";

/** The connection. To look at it from the console: `await (await import("./main.js")).joined`. */
export const joined = withNotices(start(), {
  joining: "Finding the vale…",
  reconnecting: "Finding the vale again…",
});

async function start(): Promise<Vale> {
  const query = new URLSearchParams(location.search);
  const client = await join(schema, { room: overworld });
  const stage = new Stage(element<HTMLCanvasElement>("view"));
  const scene = new Scene(stage, new Land(client));
  const controls = new Controls(stage, (input) => client.setInput(input));
  const bag = new Bag(client, controls, new Trade(client));
  react(client, stage, scene);
  for (const show of [showStatus, showRecipes, showChat, showBoard]) show(client);
  if (!query.has("replay")) showWelcome(client);
  enableSound();
  if (query.has("overlay")) overlay(client);

  requestAnimationFrame(function frame() {
    requestAnimationFrame(frame);
    const world = client.world();
    const me = world.walkers.get(client.seat);
    if (!me) return; // between zones
    client.setInput(controls.read(world, me.pos));
    scene.draw(
      world,
      me.pos,
      client.ticks().interpolated,
      bag.building() ? controls.site() : undefined,
    );
  });
  return client;
}
