import { type FullOptions, join } from "tickwire/full";
import { withNotices } from "tickwire/notice";
import { overlay } from "tickwire/overlay";
import { Camera } from "./camera.ts";
import { Controls } from "./controls.ts";
import { drawGhosts, drawSticks, drawWorld } from "./draw.ts";
import { Effects } from "./effects.ts";
import { type Client, element } from "./game.ts";
import { Hud } from "./hud.ts";
import { Panel } from "./panel.ts";
import { react } from "./reactions.ts";
import { schema } from "./schema.gen.ts";

function play(client: Client, link: string): void {
  const camera = new Camera(element("arena", HTMLCanvasElement));
  const controls = new Controls(camera, (input) => client.setInput(input));
  const effects = new Effects();
  const hud = new Hud(client);
  const panel = new Panel(client, link);
  react(client, effects, camera);

  const frame = (now: number) => {
    const world = client.world();
    const me = world.fighters.get(client.seat);
    const pen = camera.look(world.level.size, me?.pos, now);
    drawWorld(pen, world, client.seat, now);
    if (panel.showsGhosts) drawGhosts(pen, client.latest());
    effects.draw(pen, now);
    drawSticks(camera.overlay(), controls.sticks.values());
    hud.update(world);
    if (me) controls.aimFrom(me.pos);
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}

async function start(): Promise<Client> {
  // The address may choose, as in ?room=friends&link=far&transport=ws&overlay.
  const query = new URLSearchParams(location.search);
  const link = query.get("link") ?? "none";
  const client = await join(schema, {
    room: query.get("room") ?? undefined,
    transport: (query.get("transport") ?? undefined) as FullOptions["transport"],
    link,
  });
  play(client, link);
  if (query.has("overlay")) overlay(client);
  return client;
}

Object.assign(globalThis, { client: await withNotices(start()) }); // to try in the console
