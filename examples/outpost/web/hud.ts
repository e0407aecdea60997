// The text over the picture.

import { byId, type Client, nameOf, TEAMS } from "./game.ts";
import { Cause, type Killed, Phase, rate, roundsToWin, type World } from "./schema.gen.ts";

const VERBS = {
  [Cause.BodyShot]: "shot",
  [Cause.HeadShot]: "head-shot",
  [Cause.Explosion]: "blew up",
};
const FEED_LINES = 5;
const FEED_MS = 8000;

export class Hud {
  readonly #client: Client;
  readonly #watching: boolean;
  #listed = "";

  constructor(client: Client, watching: boolean) {
    this.#client = client;
    this.#watching = watching;
    document.body.classList.toggle("watching", watching);
  }

  update(world: World, seat: number, wantsScores: boolean): void {
    const { match } = world;
    for (const [team, { style }] of TEAMS.entries()) {
      write(`${style}-kills`, match.kills[team]);
      write(`${style}-rounds`, "●".repeat(match.rounds[team]).padEnd(roundsToWin, "○"));
    }
    const left = Math.max(0, Math.ceil((match.ends - this.#client.ticks().predicted) / rate));
    write("clock", `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);

    const me = world.soldiers.get(seat);
    if (this.#watching) write("help", `Watching ${nameOf(seat)}`);
    write("health", me?.health ?? "");
    write("ammo", me?.ammo || "…");
    write("grenades", "●".repeat(me?.grenades ?? 0));
    const dead = !me?.alive && !me?.falling;
    document.body.classList.toggle("dead", dead);

    const winner = TEAMS[match.winner].name;
    const banners = {
      [Phase.Fighting]: me && dead ? "Back in a moment" : "",
      [Phase.RoundOver]: `${winner} takes the round`,
      [Phase.MatchOver]: `${winner} wins the match`,
    };
    write("banner", banners[match.phase]);
    byId("rematch").hidden = match.phase !== Phase.MatchOver || this.#watching;
    write("rematch", world.scores.get(seat)?.ready ? "Waiting for the others…" : "Rematch");
    byId("scores").hidden = !wantsScores && match.phase === Phase.Fighting;
    if (!byId("scores").hidden) this.#list(world);
  }

  killed(world: World, { killer, victim, by }: Killed): void {
    const feed = byId("feed");
    const line = feed.appendChild(document.createElement("li"));
    line.append(this.#name(world, killer), ` ${VERBS[by]} `, this.#name(world, victim));
    if (feed.children.length > FEED_LINES) feed.children[0].remove();
    setTimeout(() => line.remove(), FEED_MS);
  }

  struck(head: boolean): void {
    byId("marker").style.color = head ? "#ff5040" : "white";
    byId("marker").animate({ opacity: [1, 0] }, head ? 700 : 300);
  }

  /** Reddens the edge of the screen that is toward the attacker, who is some radians to the left. */
  hurt(toTheLeft: number): void {
    byId("wound").style.setProperty("--from", `${-toTheLeft}rad`);
    byId("wound").animate({ opacity: [1, 0] }, 700);
  }

  #name(world: World, seat: number): HTMLElement {
    const span = document.createElement("span");
    span.textContent =
      nameOf(seat) + (seat === this.#client.seat && !this.#watching ? " (you)" : "");
    span.className = TEAMS[world.scores.get(seat)?.team ?? 0].style;
    return span;
  }

  #list(world: World): void {
    const scores = [...world.scores].sort(([, a], [, b]) => a.team - b.team || b.kills - a.kills);
    if (this.#listed === JSON.stringify(scores)) return;
    this.#listed = JSON.stringify(scores);
    const rows = scores.map(([seat, { kills, headShots, deaths, ready }]) => {
      const row = document.createElement("tr");
      row.insertCell().append(this.#name(world, seat), ready ? " ✓" : "");
      for (const count of [kills, headShots, deaths]) row.insertCell().append(String(count));
      return row;
    });
    byId("rows").replaceChildren(...rows);
  }
}

function write(id: string, value: string | number): void {
  if (byId(id).textContent !== String(value)) byId(id).textContent = String(value);
}
