import type { Input } from "./schema.gen.ts";
import type { Point } from "./types.ts";
import { element } from "./util.ts";

/** CSS pixels for full speed: from the middle of the page for a mouse, and of dragging for a finger. */
const mouseThrow = 90;
const touchThrow = 36;

const directions: Record<string, readonly [number, number]> = {
  KeyW: [0, 1],
  KeyA: [-1, 0],
  KeyS: [0, -1],
  KeyD: [1, 0],
  ArrowUp: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, -1],
  ArrowRight: [1, 0],
};

function clamp(x: number, y: number): Point {
  const length = Math.max(Math.hypot(x, y), 1);
  return { x: x / length, y: y / length };
}

/** Reads the mouse, the keyboard and fingers. Whichever was used last steers. */
export class Controls {
  private steer: Point = { x: 0, y: 0 };
  /** The keys that are down, and "pointer" for the mouse button or the dash button. */
  private readonly held = new Set<string>();
  /** The finger that steers, and the middle of its invisible stick. */
  private stick: (Point & { id: number }) | undefined;

  constructor(
    sea: HTMLElement,
    private readonly onInput: (input: Input) => void,
  ) {
    sea.addEventListener("pointerdown", (e) => {
      if (e.pointerType === "mouse") this.hold("pointer", true);
      else this.stick = { id: e.pointerId, x: e.clientX, y: e.clientY };
    });
    sea.addEventListener("contextmenu", (e) => e.preventDefault());
    element("dash").addEventListener("pointerdown", () => this.hold("pointer", true));
    addEventListener("pointermove", (e) => this.point(e));
    addEventListener("pointerup", (e) => this.lift(e));
    addEventListener("pointercancel", (e) => this.lift(e));
    addEventListener("keydown", (e) => {
      // A Mac reports no release of a key that was pressed with Command.
      if (!(e.target instanceof HTMLInputElement || e.metaKey)) this.hold(e.code, true);
    });
    addEventListener("keyup", (e) => this.hold(e.code, false));
    addEventListener("blur", () => {
      for (const code of this.held) this.hold(code, false);
    });
    addEventListener("resize", () => this.report());
    this.report();
  }

  get input(): Input {
    const dash = this.held.has("pointer") || this.held.has("Space");
    return { steer: this.steer, dash, tall: innerHeight > innerWidth };
  }

  private report(): void {
    this.onInput(this.input);
  }

  private point({ pointerType, pointerId, clientX: x, clientY: y }: PointerEvent): void {
    if (pointerType === "mouse") {
      this.steer = clamp((x - innerWidth / 2) / mouseThrow, (innerHeight / 2 - y) / mouseThrow);
    } else if (this.stick?.id === pointerId) {
      this.steer = clamp((x - this.stick.x) / touchThrow, (this.stick.y - y) / touchThrow);
      // The stick trails the finger, so turning back never takes a long drag.
      this.stick.x = x - this.steer.x * touchThrow;
      this.stick.y = y + this.steer.y * touchThrow;
    }
    this.report();
  }

  private lift({ pointerId }: PointerEvent): void {
    if (this.stick?.id === pointerId) this.stick = undefined;
    else this.hold("pointer", false);
  }

  private hold(code: string, down: boolean): void {
    if (down) this.held.add(code);
    else this.held.delete(code);
    if (code in directions) {
      const sum = (axis: 0 | 1) =>
        [...this.held].reduce((n, key) => n + (directions[key]?.[axis] ?? 0), 0);
      this.steer = clamp(sum(0), sum(1));
    }
    this.report();
  }
}
