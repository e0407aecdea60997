// Joins a match, and connects it to the controls, the picture, the sound and the HUD.

import { type Client, join } from "tickwire/full";
import { withNotices } from "tickwire/notice";
import { overlay } from "tickwire/overlay";
import { Controls } from "./controls.ts";
import { element } from "./dom.ts";
import { onChoice, showMatch, showPing } from "./hud.ts";
import { FULL } from "./look.ts";
import { type Game, schema } from "./schema.gen.ts";
import { Sound } from "./sound.ts";
import { carOf, TEAMS } from "./teams.ts";
import { View } from "./view.ts";

/** The most seconds by which one frame moves an animation, so that a stall does not skip it. */
const LONGEST_FRAME = 0.25;

async function play(): Promise<Client<Game>> {
  document.body.dataset.look = FULL ? "full" : "light";
  const view = new View(element("view"));
  await view.warmUp();
  const query = new URLSearchParams(location.search);
  const client = await join(schema, { room: query.get("room") ?? undefined });
  if (query.has("overlay")) overlay(client);
  let world = client.world();
  onChoice((wish) => client.command("Choose", { wish }));

  let sound: Sound | undefined;
  let muted = false;
  const tune = () => sound?.setMuted(muted || document.hidden);
  document.addEventListener("visibilitychange", tune);
  for (const gesture of ["keydown", "pointerup"]) {
    addEventListener(gesture, () => {
      sound ??= new Sound();
      tune();
    });
  }

  const actions = {
    change: () => client.setInput(controls.read()),
    camera() {
      view.director.onBall = !view.director.onBall;
      element("camera").ariaPressed = String(view.director.onBall);
    },
    mute() {
      muted = !muted;
      element("sound").ariaPressed = String(!muted);
      tune();
    },
  };
  const controls: Controls = new Controls(actions);
  element("camera").addEventListener("click", actions.camera);
  element("sound").addEventListener("click", actions.mute);

  // Both events play as soon as they are predicted. A bump that the server then denies was only a
  // thud and some sparks, so there is nothing to take back.
  client.onEvent("Bump", (bump) => {
    const ball = world.balls.get(bump.body);
    const at = (ball ?? world.cars.get(bump.body))?.body.pos;
    if (!at) return;
    sound?.bump(at, bump, ball !== undefined);
    if (bump.byCar) view.effects.burst(at, "#ffd890", 40 * bump.force, 24 * bump.force, 0.6);
  });
  client.onEvent("Explosion", ({ team }) => {
    view.effects.explode(view.ball.position, TEAMS[team].glow);
    view.director.shake(0.7);
    sound?.explode(view.ball.position);
  });

  let last = performance.now();
  requestAnimationFrame(function frame(now) {
    requestAnimationFrame(frame);
    const dt = Math.min(Math.max(now - last, 0) / 1000, LONGEST_FRAME);
    last = now;
    client.setInput(controls.read());
    world = client.world();
    const mine = carOf(world, client.seat);
    view.update(world, mine, dt);
    view.draw();
    sound?.update(world, view.camera);
    showMatch(world, client.seat, mine);
    showPing(client.stats().rtt);
  });
  return client;
}

Object.assign(globalThis, { client: await withNotices(play()) }); // to try in the console
