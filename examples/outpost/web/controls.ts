// The mouse, the keyboard, a touch screen and gamepads, made into one input.

import { byId } from "./game.ts";
import { aimSteps, type Input } from "./schema.gen.ts";
import { Touch } from "./touch.ts";

/** Radians for a pixel of the mouse, and in a second for a stick at its end. */
const MOUSE_SPEED = 0.0022;
const STICK_SPEED = 3.2;
const DEAD_ZONE = 0.15;
const STEEPEST = 1.5;
const AIM_STEP = (2 * Math.PI) / aimSteps;

/** Each button's keys, and its place in the standard gamepad layout. */
const BUTTONS = {
  fire: { keys: ["Mouse0"], pad: 7 },
  throw: { keys: ["Mouse2", "KeyG"], pad: 5 },
  reload: { keys: ["KeyR"], pad: 2 },
  jump: { keys: ["Space"], pad: 0 },
  crouch: { keys: ["KeyC", "ShiftLeft"], pad: 1 },
  scores: { keys: ["Tab"], pad: 8 },
  rematch: { keys: ["Enter"], pad: 9 },
};

export class Controls {
  /** Where the player looks. The camera follows it on every frame, with no wait for a tick. */
  yaw = 0;
  pitch = 0;

  readonly #keys = new Set<string>();
  readonly #touch: Touch;

  /** A button is reported at once, so that a click keeps the aim that it was made with. */
  constructor(onButton: () => void) {
    const canvas = byId("view");
    const aiming = () => document.pointerLockElement === canvas;
    const set = (key: string, down: boolean) => {
      if (down) this.#keys.add(key);
      else this.#keys.delete(key);
      onButton();
    };
    this.#touch = new Touch((right, down) => this.#turn(right, down), onButton);

    canvas.addEventListener("pointerdown", ({ pointerType }) => {
      // A browser refuses for a moment after Escape, and the next click asks again.
      if (pointerType === "mouse" && !aiming()) canvas.requestPointerLock()?.catch(() => {});
    });
    document.addEventListener("pointerlockchange", () => {
      document.body.classList.toggle("aiming", aiming());
    });
    addEventListener("mousemove", ({ movementX, movementY }) => {
      if (aiming()) this.#turn(movementX * MOUSE_SPEED, movementY * MOUSE_SPEED);
    });
    addEventListener("mousedown", ({ button }) => set(`Mouse${button}`, aiming()));
    addEventListener("mouseup", ({ button }) => set(`Mouse${button}`, false));
    addEventListener("contextmenu", (event) => event.preventDefault());
    addEventListener("keydown", (event) => {
      if (event.code === "Tab") event.preventDefault();
      set(event.code, !event.metaKey); // a Mac reports no release of a key pressed with Command
    });
    addEventListener("keyup", ({ code }) => set(code, false));
    for (const type of ["blur", "visibilitychange"]) {
      addEventListener(type, () => {
        this.#keys.clear();
        onButton();
      });
    }
  }

  /** Turns by the right stick, for a frame of some seconds. */
  update(dt: number): void {
    const curved = (axis: number) => stick(axis) * Math.abs(stick(axis)) * STICK_SPEED * dt;
    this.#turn(curved(2), curved(3));
  }

  held(name: keyof typeof BUTTONS): boolean {
    const { keys, pad } = BUTTONS[name];
    return (
      keys.some((key) => this.#keys.has(key)) ||
      this.#touch.held.has(name) ||
      gamepads().some(({ buttons }) => buttons[pad]?.pressed)
    );
  }

  /** Returns the sum of all devices, with the aim as the rules will get it. */
  read(): Input {
    const key = (...codes: string[]) => Number(codes.some((code) => this.#keys.has(code)));
    const { x, y } = this.#touch.stick;
    return {
      move: {
        x: x + stick(0) + key("KeyD", "ArrowRight") - key("KeyA", "ArrowLeft"),
        y: y - stick(1) + key("KeyW", "ArrowUp") - key("KeyS", "ArrowDown"),
      },
      yaw: Math.round(this.yaw / AIM_STEP) * AIM_STEP,
      pitch: Math.round(this.pitch / AIM_STEP) * AIM_STEP,
      fire: this.held("fire"),
      throw: this.held("throw"),
      reload: this.held("reload"),
      jump: this.held("jump"),
      crouch: this.held("crouch"),
    };
  }

  #turn(right: number, down: number): void {
    this.yaw = (this.yaw - right) % (2 * Math.PI);
    this.pitch = Math.max(-STEEPEST, Math.min(STEEPEST, this.pitch - down));
  }
}

/** Pages that are not served securely have no gamepads. */
function gamepads(): Gamepad[] {
  if (document.hidden) return []; // it would have no frames in which to see a release
  return (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null);
}

function stick(axis: number): number {
  const value = gamepads().reduce((sum, { axes }) => sum + (axes[axis] ?? 0), 0);
  return (Math.sign(value) * Math.max(0, Math.abs(value) - DEAD_ZONE)) / (1 - DEAD_ZONE);
}
