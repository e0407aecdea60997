import { buildReach, type Input, type World } from "./schema.gen.ts";
import type { Stage } from "./stage.ts";
import { distance, type Point } from "./types.ts";
import { element, onKey } from "./ui/dom.ts";

/** How far a thumb drags for full speed, in the page's pixels. */
const stickReach = 44;

/** The keyboard, the mouse and a touch screen, as the game's input. */
export class Controls {
  private readonly keys = new Set<string>();
  /** Where the mouse is, for as long as the player aims with it. */
  private mouse: Point | undefined;
  private stick: { id: number; from: Point; to: Point } | undefined;
  /** The mouse or finger that is holding a swing. */
  private holder: number | undefined;
  /** A swing was asked for since the last frame, however briefly. */
  private tapped = false;
  private aim = Math.PI / 2;

  /** A hidden page has no next frame, so `onRelease` gets the input as soon as the focus is lost. */
  constructor(
    private readonly stage: Stage,
    onRelease: (input: Input) => void,
  ) {
    onKey((event) => {
      this.keys.add(event.code);
      if (event.code !== "Space") return;
      event.preventDefault();
      [this.mouse, this.tapped] = [undefined, true];
    });
    addEventListener("keyup", ({ code }) => this.keys.delete(code));
    addEventListener("blur", () => {
      this.keys.clear();
      [this.holder, this.stick, this.tapped] = [undefined, undefined, false];
      onRelease({ move: { x: 0, y: 0 }, aim: this.aim, swing: false });
    });
    // A button that took the focus would answer to Space and Enter, which are the game's.
    addEventListener("mousedown", (event) => {
      if ((event.target as Element).closest("button")) event.preventDefault();
    });
    this.watchPointers(stage.canvas, element("swing"));
  }

  private watchPointers(canvas: HTMLElement, swing: HTMLElement): void {
    const press = (pointerId: number) => {
      [this.holder, this.tapped] = [pointerId, true];
    };
    swing.onpointerdown = ({ pointerId }) => press(pointerId);
    canvas.onpointerdown = ({ pointerType, pointerId, button, x, y }) => {
      if (pointerType !== "mouse") this.stick ??= { id: pointerId, from: { x, y }, to: { x, y } };
      else if (button === 0) press(pointerId);
      this.mouse = pointerType === "mouse" ? { x, y } : undefined;
    };
    canvas.onpointermove = ({ pointerType, pointerId, x, y }) => {
      if (pointerType === "mouse") this.mouse = { x, y };
      if (pointerId === this.stick?.id) this.stick.to = { x, y };
    };
    for (const name of ["pointerup", "pointercancel"] as const) {
      addEventListener(name, ({ pointerId }) => {
        if (pointerId === this.stick?.id) this.stick = undefined;
        if (pointerId === this.holder) this.holder = undefined;
      });
    }
  }

  /** Returns this frame's input. With no mouse, a hero faces the way they walk, or a monster in reach. */
  read(world: World, me: Point): Input {
    const move = this.readMove();
    const swing = this.holder !== undefined || this.tapped || this.keys.has("Space");
    this.tapped = false;
    const foes = [...world.monsters.values()].filter(
      (m) => m.health > 0 && distance(m.pos, me) < 2.2,
    );
    const foe = foes.sort((a, b) => distance(a.pos, me) - distance(b.pos, me)).at(0);
    const target = this.mouse ? this.stage.toWorld(this.mouse) : swing && foe?.pos;
    if (target) this.aim = Math.atan2(target.y - me.y, target.x - me.x);
    else if (move.x || move.y) this.aim = Math.atan2(move.y, move.x);
    return { move, aim: this.aim, swing };
  }

  private readMove(): Point {
    const { stick, keys } = this;
    const knob = element("stick");
    knob.hidden = !stick;
    if (!stick) {
      const down = (...codes: string[]) => Number(codes.some((code) => keys.has(code)));
      const x = down("KeyD", "ArrowRight") - down("KeyA", "ArrowLeft");
      return { x, y: down("KeyS", "ArrowDown") - down("KeyW", "ArrowUp") };
    }
    const length = Math.max(distance(stick.from, stick.to), stickReach);
    const [x, y] = [(stick.to.x - stick.from.x) / length, (stick.to.y - stick.from.y) / length];
    knob.style.cssText = `left: ${stick.from.x}px; top: ${stick.from.y}px; --x: ${x}; --y: ${y}`;
    return { x, y };
  }

  /** Returns the tile to build on: the one under the mouse, within reach, or else the one ahead. */
  site(): Point {
    const me = this.stage.centre;
    const far = this.mouse
      ? Math.min(distance(me, this.stage.toWorld(this.mouse)), buildReach)
      : 1.2;
    const [x, y] = [me.x + far * Math.cos(this.aim), me.y + far * Math.sin(this.aim)];
    return { x: Math.floor(x), y: Math.floor(y) };
  }
}
