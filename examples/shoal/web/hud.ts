import { colorOf, css } from "./palette.ts";
import type { Player, School, World } from "./schema.gen.ts";
import { element, nameOf, setText } from "./util.ts";

/** Returns the players who have a school, best first. */
export function rank(world: World): Player[] {
  return [...world.players.values()].filter((p) => p.score > 0).sort((a, b) => b.score - a.score);
}

/** Shows the top ten, and the player's own place if it is lower. */
export function showStandings(ranking: Player[], me: number): void {
  const rows = ranking.flatMap((player, i) => {
    if (i >= 10 && player.seat !== me) return [];
    const row = document.createElement("li");
    row.classList.toggle("me", player.seat === me);
    const name = cell("name", nameOf(player));
    name.style.color = css(colorOf(player.seat, me));
    row.append(cell("rank", String(i + 1)), name, cell("points", player.score.toLocaleString()));
    return row;
  });
  element("standings").replaceChildren(...rows);
  setText(element("count"), `of ${ranking.length}`);
}

function cell(className: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement("span"), { className, textContent });
}

/** Shows the score and stamina of the player's own school. */
export function showStatus(school: School): void {
  setText(element("score"), school.score.toLocaleString());
  const stamina = element("stamina");
  stamina.classList.toggle("winded", school.winded);
  (stamina.firstElementChild as HTMLElement).style.transform = `scaleX(${school.stamina})`;
}

/** Flashes a few words over the score. */
export function callOut(text: string): void {
  const callout = element("callout");
  setText(callout, text);
  callout.animate({ opacity: [1, 1, 0], scale: [1.25, 1, 1] }, 1400);
}
