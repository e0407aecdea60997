// What a player can do with the match itself: fight again, pause it and save it.

import type { RoomInfo } from "tickwire/match";
import { type Client, characterOf, element, setText } from "./game.ts";
import { closeMenu, openMenu } from "./menu.ts";
import { keepSave } from "./saves.ts";
import { type Fighter, Phase, rate, type World } from "./schema.gen.ts";

/** As in package game: the last ticks of a match only show its result. */
const victoryTicks = 2 * rate;

const question = element("question", HTMLElement);
const accept = element("accept", HTMLButtonElement);
const decline = element("decline", HTMLButtonElement);
const unpause = element("unpause", HTMLButtonElement);
const pause = element("pause", HTMLButtonElement);
const save = element("save", HTMLButtonElement);

/** The room being played in. A replay has none. */
let room: RoomInfo | undefined;

// These never take the focus, or the space bar would press them and not jump.
for (const button of [accept, decline, unpause]) {
  button.onmousedown = (event) => event.preventDefault();
}
addEventListener("keydown", ({ key, repeat, target }) => {
  const meansAnother =
    document.querySelector("dialog[open]") || target instanceof HTMLButtonElement;
  if (key !== "Enter" || repeat || meansAnother) return;
  [accept, unpause].find((button) => !button.hidden)?.click();
});

/** Asks the player about a rematch, or offers to end a pause. */
export function drawPrompt(client: Client, world: World): void {
  const me = room && world.fighters.get(client.seat);
  const paused = "pausedBy" in client && client.pausedBy() !== 0;
  const offered = !paused && world.phase === Phase.Over && world.clock > victoryTicks;
  setText(question, offered ? rematchQuestion(world, me) : "");
  accept.hidden = !offered || !me || me.again;
  decline.hidden = !offered || !me;
  unpause.hidden = !paused || !me;

  // A pause in a public room would keep a stranger waiting.
  const mayPause = "members" in client && (room?.private || client.members().length === 0);
  pause.hidden = !me || paused || !mayPause;
  save.hidden = !me || !("save" in client) || world.phase === Phase.Over;
}

function rematchQuestion({ clock, fighters }: World, me: Fighter | undefined): string {
  const seconds = Math.ceil((clock - victoryTicks) / rate);
  if (me && !me.again) return `Fight again? (${seconds})`;
  const undecided = [...fighters.values()].filter(({ again }) => !again);
  return `Waiting for ${undecided.map(({ seat }) => characterOf(seat).name).join(" and ")} (${seconds})`;
}

/** Makes the buttons act on a match. */
export function promptFor(client: Client, playedIn: RoomInfo | undefined): void {
  room = playedIn;
  accept.onclick = () => client.command("Rematch", { accept: true });
  decline.onclick = () => client.command("Rematch", { accept: false });
  if (!playedIn || !("save" in client)) return;
  unpause.onclick = () => client.setPaused(false);
  pause.onclick = () => {
    client.setPaused(true);
    closeMenu();
  };
  save.onclick = () => {
    keepSave(client.save(), playedIn);
    openMenu("The fight is saved in this browser.");
  };
}
