// The keyboard and gamepads, added to the touch controls to make one input.

import type { Input } from "./schema.gen.ts";
import { Touch } from "./touch.ts";

/** Buttons of the standard gamepad layout. */
const [A, B, Y, LEFT_TRIGGER, RIGHT_TRIGGER, DPAD_LEFT, DPAD_RIGHT] = [0, 1, 3, 6, 7, 14, 15];
/** A stick at rest may be this far off centre. */
const DEAD_ZONE = 0.12;

export interface Actions {
  /** A key or pedal moved. On a slow machine, the next frame is too late to hear of it. */
  change(): void;
  camera(): void;
  mute(): void;
}

export class Controls {
  readonly #keys = new Set<string>();
  readonly #touch: Touch;
  readonly #actions: Actions;
  #cameraButton = false;

  constructor(actions: Actions) {
    this.#actions = actions;
    this.#touch = new Touch(actions.change);
    addEventListener("keydown", ({ code, repeat, ctrlKey, metaKey }) => {
      if (repeat || ctrlKey || metaKey) return;
      if (code === "KeyC") actions.camera();
      if (code === "KeyM") actions.mute();
      this.#keys.add(code);
      actions.change();
    });
    addEventListener("keyup", ({ code }) => {
      this.#keys.delete(code);
      actions.change();
    });
    // After any of these, the page would not hear of a key's release.
    for (const type of ["blur", "contextmenu", "visibilitychange"]) {
      addEventListener(type, () => {
        this.#keys.clear();
        actions.change();
      });
    }
  }

  /** Returns the sum of all devices, which the client clamps. */
  read(): Input {
    // A hidden page has no frames in which to see that a trigger has been let go.
    if (document.hidden) return { throttle: 0, steer: 0 };
    const key = (...codes: string[]) => Number(codes.some((code) => this.#keys.has(code)));
    let { throttle, steer } = this.#touch.read();
    throttle += key("KeyW", "ArrowUp") - key("KeyS", "ArrowDown");
    steer += key("KeyD", "ArrowRight") - key("KeyA", "ArrowLeft");

    let cameraButton = false;
    // Pages that are not served securely have no gamepads.
    for (const pad of navigator.getGamepads?.() ?? []) {
      if (!pad) continue;
      const button = (index: number) => pad.buttons[index]?.value ?? 0;
      const stick = pad.axes[0] ?? 0;
      throttle += button(RIGHT_TRIGGER) + button(A) - button(LEFT_TRIGGER) - button(B);
      steer += (Math.sign(stick) * Math.max(0, Math.abs(stick) - DEAD_ZONE)) / (1 - DEAD_ZONE);
      steer += button(DPAD_RIGHT) - button(DPAD_LEFT);
      cameraButton ||= button(Y) > 0;
    }
    if (cameraButton && !this.#cameraButton) this.#actions.camera();
    this.#cameraButton = cameraButton;
    return { throttle, steer };
  }
}
