// Joins a match, and connects it to the controls, the picture, the sound and the HUD.

import { join } from "tickwire/full";
import { Matchmaker } from "tickwire/match";
import { withNotices } from "tickwire/notice";
import { overlay } from "tickwire/overlay";
import { Controls } from "./controls.ts";
import { byId, type Client } from "./game.ts";
import { Hud } from "./hud.ts";
import { Phase, schema } from "./schema.gen.ts";
import { Sound } from "./sound.ts";
import { View } from "./view.ts";

/** The most seconds by which one frame moves an animation. */
const LONGEST_FRAME = 0.1;

function play(client: Client, view: View, watching: boolean): void {
  const controls: Controls = new Controls(() => client.setInput(controls.read()));
  const hud = new Hud(client, watching);
  const sound = new Sound(view.camera);
  let world = client.world();
  Object.assign(globalThis, { client, controls }); // to try in the console

  // The player's own shots and hits are predicted, so those come at once.
  client.onEvent("Shot", (shot) => {
    view.shot(shot);
    sound.play("shot", world.soldiers.get(shot.shooter)?.body.pos);
  });
  client.onEvent("Struck", ({ head }) => {
    hud.struck(head);
    sound.play("hit");
  });
  client.onEvent("Blast", ({ pos }) => {
    view.blast(pos);
    sound.play("blast", pos);
  });
  client.onEvent("Hurt", ({ from }) => hud.hurt(from - view.camera.rotation.y));
  client.onEvent("Killed", (killed) => hud.killed(world, killed));

  let voted = false;
  const vote = () => {
    if (!voted) client.command("Rematch", {});
    voted = true;
  };
  byId("rematch").addEventListener("click", vote);

  let life: number | undefined;
  let last = performance.now();
  requestAnimationFrame(function frame(now) {
    requestAnimationFrame(frame);
    const dt = Math.min(Math.max(now - last, 0) / 1000, LONGEST_FRAME);
    last = now;
    world = client.world();
    const me = world.soldiers.get(client.seat);
    if (me && me.life !== life) {
      life = me.life;
      Object.assign(controls, { yaw: me.spawnYaw, pitch: 0 });
    }
    if (world.match.phase !== Phase.MatchOver) voted = false;
    else if (controls.held("rematch")) vote();

    controls.update(dt);
    const input = controls.read();
    client.setInput(input);
    view.update(world, client.seat, (watching && me) || input, dt);
    view.draw();
    hud.update(world, client.seat, controls.held("scores"));
  });
}

async function anyRoom(): Promise<string | undefined> {
  return (await new Matchmaker().list()).rooms[0]?.id;
}

async function start(): Promise<Client> {
  // The address may choose, as in ?room=friends&watch=2&link=far&overlay.
  const query = new URLSearchParams(location.search);
  const view = new View(byId("view"));
  await view.load();
  const watching = query.has("watch");
  const room = query.get("room") ?? (watching ? await anyRoom() : undefined);
  const client = await join(schema, {
    room,
    link: query.get("link") ?? undefined,
    ...(watching && { spectate: true, follow: Number(query.get("watch")), resume: false }),
  });
  play(client, view, watching || query.has("replay"));
  if (query.has("overlay")) overlay(client);
  return client;
}

await withNotices(start());
