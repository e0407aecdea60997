import { type Client, colorOf, element, nameOf } from "./game.ts";
import { maxAmmo, maxHealth, type World } from "./schema.gen.ts";

const feedLength = 4;

/** The scoreboard, the list of kills, and the player's health and ammunition. */
export class Hud {
  private readonly seat: number;
  private shownScores = "";

  constructor(client: Client) {
    this.seat = client.seat;
    const feed = element("feed", HTMLElement);
    client.onEvent("Killed", ({ killer, victim }) => {
      feed.append(make("li", this.name(killer), " ▸ ", this.name(victim)));
      if (feed.children.length > feedLength) feed.firstElementChild?.remove();
    });
  }

  update(world: World): void {
    const me = world.fighters.get(this.seat);
    element("respawning", HTMLElement).hidden = me?.health !== 0;
    gauge("health", me?.health ?? 0, maxHealth);
    gauge("ammo", me?.ammo ?? 0, maxAmmo);

    const ranked = [...world.scores].sort(
      ([, a], [, b]) => b.kills - a.kills || a.deaths - b.deaths,
    );
    const scores = JSON.stringify(ranked);
    if (scores === this.shownScores) return;
    this.shownScores = scores;
    const rows = ranked.map(([seat, { kills, deaths }]) => {
      const cells = [this.name(seat), `${kills}`, `${deaths}`].map((content) =>
        make("td", content),
      );
      const row = make("tr", ...cells);
      row.classList.toggle("own", seat === this.seat);
      return row;
    });
    element("scores", HTMLElement).replaceChildren(...rows);
  }

  private name(seat: number): HTMLElement {
    const name = make("span", seat === this.seat ? "You" : nameOf(seat));
    name.style.color = colorOf(seat);
    return name;
  }
}

function gauge(id: string, value: number, most: number): void {
  const count = element(`${id}-count`, HTMLOutputElement);
  if (count.value === `${value}`) return;
  count.value = `${value}`;
  element(id, HTMLElement).style.setProperty("--share", `${(100 * value) / most}%`);
}

/** Returns a new element with its content. */
export function make(tag: string, ...content: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}
