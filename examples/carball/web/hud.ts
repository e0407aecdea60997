// The score, clock, banner, team choice and ping. All of it follows from the world, and none from
// events, so a player who joins or reloads mid-match sees the same as the rest.

import { element, write } from "./dom.ts";
import { type Car, Phase, rate, Team, Wish, type World } from "./schema.gen.ts";
import { nameOf, TEAMS } from "./teams.ts";

const CHOICES = { red: Wish.RedTeam, blue: Wish.BlueTeam, watch: Wish.Watch };
/** Pings, in milliseconds, from which a link is shown as fair and as poor. */
const [FAIR, POOR] = [90, 200];

export function onChoice(choose: (wish: Wish) => void): void {
  for (const [id, wish] of Object.entries(CHOICES)) {
    element(id).addEventListener("click", () => choose(wish));
  }
}

export function showMatch(world: World, seat: number, mine: Car | undefined): void {
  write("red-score", world.score[Team.Red]);
  write("blue-score", world.score[Team.Blue]);
  write("clock", clock(world));
  element("clock").classList.toggle("urgent", world.clock < 30 * rate);

  const [title, detail = "", team] = banner(world, seat);
  if (write("title", title)) element("banner").animate({ scale: [1.6, 1], opacity: [0, 1] }, 180);
  write("detail", detail);
  element("banner").style.setProperty("--glow", team === undefined ? "#000a" : TEAMS[team].paint);

  element("red").ariaPressed = String(mine?.team === Team.Red);
  element("blue").ariaPressed = String(mine?.team === Team.Blue);
  element("watch").ariaPressed = String(!mine);
  document.body.classList.toggle("driving", mine !== undefined);
  write("speed", mine ? Math.round(3.6 * Math.hypot(mine.body.vel.x, mine.body.vel.z)) : 0);
  write("status", status(world, seat, mine));
}

export function showPing(rtt: number): void {
  write("ping", `${Math.round(rtt)} ms`);
  element("ping").className = rtt < FAIR ? "good" : rtt < POOR ? "fair" : "poor";
}

function clock({ clock, phase }: World): string {
  const overtime = clock < 0;
  const seconds = Math.abs(Math.ceil(clock / rate));
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return overtime && (seconds > 0 || phase !== Phase.Finished) ? `+${time}` : time;
}

function banner(world: World, seat: number): [title: string, detail?: string, team?: Team] {
  const seconds = Math.ceil(world.wait / rate);
  const [red, blue] = world.score;
  switch (world.phase) {
    case Phase.Countdown:
      return [String(seconds)];
    case Phase.Playing:
      // The first second is left out, as the server may be about to call time.
      if (red === blue && world.clock < -rate && world.clock > -4 * rate) {
        return ["Overtime", "Next goal wins"];
      }
      return [""];
    case Phase.Finished: {
      const winner = red > blue ? Team.Red : Team.Blue;
      return [`${TEAMS[winner].name} wins`, `Next match in ${seconds}`, winner];
    }
    default: {
      const { team, by } = world.lastGoal;
      const scorer = by === seat ? "You" : nameOf(world, by);
      return ["Goal!", by ? `${scorer} scored for ${TEAMS[team].name}` : "Own goal", team];
    }
  }
}

function status(world: World, seat: number, mine: Car | undefined): string {
  const wish = [...world.players.values()].find((player) => player.seat === seat)?.wish;
  if (wish === Wish.RedTeam && mine?.team !== Team.Red) return "Waiting for a red car";
  if (wish === Wish.BlueTeam && mine?.team !== Team.Blue) return "Waiting for a blue car";
  if (mine) return "";
  return wish === Wish.Watch ? "Watching. Pick a team to drive." : "Waiting for a free car";
}
