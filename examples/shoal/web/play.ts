import { Shape } from "./art/glints.ts";
import { Camera } from "./camera.ts";
import { Controls } from "./controls.ts";
import { Creatures } from "./creatures.ts";
import { Effects } from "./effects.ts";
import { callOut, rank, showStandings, showStatus } from "./hud.ts";
import { Labels } from "./labels.ts";
import { Menu } from "./menu.ts";
import { drawMinimap } from "./minimap.ts";
import { gold } from "./palette.ts";
import { react } from "./reactions.ts";
import { drawScenery } from "./scenery.ts";
import type { School } from "./schema.gen.ts";
import { Sound } from "./sound.ts";
import { Stage } from "./stage.ts";
import type { Point, Shoal } from "./types.ts";
import { element } from "./util.ts";

/** Seconds between updates of the top ten and the minimap. */
const standingsEvery = 0.5;

/** Runs the page for a client that has joined. */
export function play(client: Shoal): void {
  const me = client.seat;
  const sea = element<HTMLCanvasElement>("sea");
  const stage = new Stage(sea);
  const camera = new Camera();
  const effects = new Effects();
  const sound = new Sound();
  const creatures = new Creatures(stage, effects, me);
  const labels = new Labels(me);
  const controls = new Controls(sea, (input) => client.setInput(input));
  const menu = new Menu((name) => {
    sound.start();
    client.command("Spawn", { name });
  });
  react(client, client.world(), camera, effects, sound);
  client.onClose(() => menu.close());

  let last = 0;
  let standingsAt = 0;
  let leader: number | undefined;
  let kills = Number.POSITIVE_INFINITY;
  requestAnimationFrame(function frame(now) {
    const time = now / 1000;
    const dt = Math.max(time - last, 0.001);
    last = time;

    const world = client.world();
    const player = world.players.get(me);
    const mine = world.schools.get(me);
    camera.follow(world.schools.get(player?.watching ?? 0), dt);
    drawScenery(stage, camera, time);
    creatures.draw(world, time, dt);
    effects.draw(stage.effects, dt);
    if (mine) drawAim(stage, mine, controls.input.steer);
    stage.render(camera, world.radius, time);

    if (time >= standingsAt) {
      standingsAt = time + standingsEvery;
      const ranking = rank(world);
      leader = ranking[0]?.seat;
      showStandings(ranking, me);
      drawMinimap(ranking, me, camera, world.radius);
    }
    if (mine) showStatus(mine);
    if (player && player.life.kills > kills) callOut("You ate a whole school!");
    kills = player?.life.kills ?? kills;
    labels.draw(world, camera, leader);
    menu.update(world, me);
    requestAnimationFrame(frame);
  });
}

/** The arrow answers the hand at once, while the school takes a round trip to. */
function drawAim(stage: Stage, { pos, radius }: School, steer: Point): void {
  const angle = Math.atan2(steer.y, steer.x);
  const away = radius * 1.2 + 7;
  const at = { x: pos.x + away * Math.cos(angle), y: pos.y + away * Math.sin(angle) };
  stage.effects.add(
    at,
    angle,
    1.1 + radius / 20,
    gold,
    0.75 * Math.hypot(steer.x, steer.y),
    Shape.Arrow,
  );
}
