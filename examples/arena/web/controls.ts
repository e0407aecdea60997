import type { Camera } from "./camera.ts";
import { element, type Point } from "./game.ts";
import type { Input } from "./schema.gen.ts";

/** How far a thumb moves for full tilt, in CSS pixels. The aiming stick fires past half of it. */
export const stickReach = 50;

/** A thumb on the screen: where it came down, and its tilt from there, up to length 1. */
export interface Stick {
  aims: boolean;
  origin: Point;
  tilt: Point;
}

// The bits of PointerEvent.buttons.
const leftButton = 1;
const rightButton = 2;

/**
 * Turns the keyboard and mouse, or two thumbs, into inputs. It reports each change as it happens,
 * so the client catches a tap however short it is.
 */
export class Controls {
  readonly sticks = new Map<number, Stick>();
  private readonly camera: Camera;
  private readonly report: (input: Input) => void;
  private readonly held = new Set<string>();
  private mouse: Point | undefined;
  private buttons = 0;
  private aim = 0;

  constructor(camera: Camera, report: (input: Input) => void) {
    this.camera = camera;
    this.report = report;
    const { canvas } = camera;
    // A Mac reports no release of a key that was pressed with Command.
    addEventListener("keydown", (event) => this.hold(event.code, !event.metaKey));
    addEventListener("keyup", (event) => this.hold(event.code, false));
    addEventListener("blur", () => {
      this.held.clear();
      this.sticks.clear();
      this.buttons = 0;
      this.send();
    });
    addEventListener("contextmenu", (event) => event.preventDefault());
    const rail = element("rail", HTMLButtonElement);
    for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) {
      canvas.addEventListener(type, (event) => this.point(event));
      rail.addEventListener(type, (event) => this.hold("Space", event.buttons !== 0));
    }
  }

  /** Aims at the mouse from where the player is drawn. Call it every frame: both of them move. */
  aimFrom(player: Point): void {
    if (!this.mouse) return;
    const target = this.camera.under(this.mouse);
    this.aim = Math.atan2(target.y - player.y, target.x - player.x);
    this.send();
  }

  private hold(code: string, down: boolean): void {
    if (down) this.held.add(code);
    else this.held.delete(code);
    this.send();
  }

  private point(event: PointerEvent): void {
    const at = { x: event.clientX, y: event.clientY };
    if (event.type === "pointerdown") this.camera.canvas.setPointerCapture(event.pointerId);
    if (event.pointerType === "mouse") {
      this.mouse = at;
      this.buttons = event.buttons;
    } else if (event.buttons === 0) {
      this.sticks.delete(event.pointerId);
    } else {
      const origin = this.sticks.get(event.pointerId)?.origin ?? at;
      const [x, y] = [at.x - origin.x, at.y - origin.y];
      const full = Math.max(Math.hypot(x, y), stickReach);
      const aims = origin.x > innerWidth / 2;
      this.sticks.set(event.pointerId, { aims, origin, tilt: { x: x / full, y: y / full } });
      this.mouse = undefined;
    }
    this.send();
  }

  private send(): void {
    const key = (...codes: string[]) => Number(codes.some((code) => this.held.has(code)));
    let move = {
      x: key("KeyD", "ArrowRight") - key("KeyA", "ArrowLeft"),
      y: key("KeyS", "ArrowDown") - key("KeyW", "ArrowUp"),
    };
    let bolt = (this.buttons & leftButton) !== 0;
    for (const { aims, tilt } of this.sticks.values()) {
      const pushed = Math.hypot(tilt.x, tilt.y);
      if (!aims) {
        move = tilt;
      } else if (pushed > 0) {
        this.aim = Math.atan2(tilt.y, tilt.x);
        bolt = pushed > 0.5;
      }
    }
    const rail = (this.buttons & rightButton) !== 0 || this.held.has("Space");
    this.report({ move, aim: this.aim, bolt, rail });
  }
}
