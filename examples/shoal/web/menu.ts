import { maxNameLength, type World } from "./schema.gen.ts";
import { element, nameOf, setText } from "./util.ts";

/** Keeps a key that was already down when a box took the focus, as one is at death, from typing in it. */
function ignoreHeldKeys(box: HTMLInputElement): void {
  let pressedHere: string | undefined;
  box.addEventListener("focus", () => {
    pressedHere = undefined;
  });
  box.addEventListener("keydown", (e) => {
    if (!e.repeat) pressedHere = e.code;
    else if (e.code !== pressedHere) e.preventDefault();
  });
}

/** The name entry, which after a life is the game-over screen too. */
export class Menu {
  private readonly form = element("menu");
  private readonly name = element<HTMLInputElement>("name");
  private best = 0;

  constructor(onPlay: (name: string) => void) {
    this.name.maxLength = maxNameLength;
    ignoreHeldKeys(this.name);
    this.form.addEventListener("submit", (e) => {
      e.preventDefault();
      onPlay(this.name.value.trim());
    });
    // The form cannot take the focus until it has faded in.
    this.form.addEventListener("animationend", () => {
      if (matchMedia("(pointer: coarse)").matches) return; // a keyboard would cover the sea
      this.name.focus();
    });
  }

  /** Shows the menu whenever the player has no school. Being state, that survives a reload. */
  update(world: World, me: number): void {
    const player = world.players.get(me);
    const playing = world.schools.has(me);
    document.body.classList.toggle("playing", playing);
    if (!player || this.form.hidden === playing) return;
    this.form.hidden = playing;
    const { peak, kills, seconds, killer, killerName } = player.life;
    if (playing || peak === 0) return;

    this.best = Math.max(this.best, peak);
    this.name.value = player.name;
    this.form.classList.add("over");
    element("over").hidden = false;
    const fate = killer ? `Eaten by ${nameOf({ name: killerName })}` : "Lost to the wildlife";
    const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    const eaten = `${kills} ${kills === 1 ? "school" : "schools"} eaten`;
    setText(element("fate"), fate);
    setText(element("final"), peak.toLocaleString());
    setText(element("summary"), `Swam ${time} · ${eaten} · best ${this.best.toLocaleString()}`);
    setText(element("play"), "Swim again");
  }

  /** Takes the menu away for good. */
  close(): void {
    this.form.remove();
  }
}
