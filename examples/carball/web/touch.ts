// A phone's controls: two pedals, and steering by tilt or else by a slider under the thumb.

import { element, write } from "./dom.ts";
import type { Input } from "./schema.gen.ts";

const RADIANS = Math.PI / 180;
/** Tilting this far is full lock. */
const FULL_TILT = 24 * RADIANS;
/** In milliseconds: how long a sensor gets to report, and how long it is said that none did. */
const [SENSOR_WAIT, NOTE_TIME] = [1000, 4000];

export class Touch {
  readonly #held = { gas: 0, brake: 0, slider: 0 };
  /** Undefined until the sensor reports, which it never does if it is missing or forbidden. */
  #tilt: number | undefined;
  #wantsTilt = true;
  #noteTimer: number | undefined;

  constructor(onChange: () => void) {
    for (const id of ["gas", "brake", "slider"] as const) {
      follow(element(id), (across) => {
        if (across === undefined) this.#held[id] = 0;
        else this.#held[id] = id === "slider" ? across : 1;
        element(id).style.setProperty("--held", String(this.#held[id]));
        onChange();
      });
    }
    addEventListener("deviceorientation", ({ beta, gamma }) => {
      if (beta === null || gamma === null || !matchMedia("(pointer: coarse)").matches) return;
      this.#tilt = sideways(beta * RADIANS, gamma * RADIANS) / FULL_TILT;
      this.#show();
    });
    element("tilt").addEventListener("click", () => this.#toggleTilt());
  }

  read(): Input {
    const { gas, brake, slider } = this.#held;
    return { throttle: gas - brake, steer: this.#tilting ? (this.#tilt ?? 0) : slider };
  }

  get #tilting(): boolean {
    return this.#wantsTilt && this.#tilt !== undefined;
  }

  async #toggleTilt(): Promise<void> {
    const turningOn = !this.#tilting;
    this.#wantsTilt = turningOn && (await mayTilt());
    this.#show();
    if (!turningOn) return;
    if (!this.#wantsTilt) return this.#note("Tilt is not allowed here. Steer with the slider.");
    await new Promise((wake) => setTimeout(wake, SENSOR_WAIT));
    if (this.#tilt === undefined) this.#note("No tilt sensor was found. Steer with the slider.");
  }

  #note(text: string): void {
    write("no-tilt", text);
    clearTimeout(this.#noteTimer);
    this.#noteTimer = setTimeout(() => write("no-tilt", ""), NOTE_TIME);
  }

  #show(): void {
    if (this.#tilting) write("no-tilt", "");
    document.body.classList.toggle("tilting", this.#tilting);
    element("tilt").ariaPressed = String(this.#tilting);
  }
}

/** Reports where a finger is across a control, from -1 to 1, and undefined when it lifts. */
function follow(control: HTMLElement, report: (across: number | undefined) => void): void {
  const track = ({ pointerId, clientX }: PointerEvent) => {
    if (!control.hasPointerCapture(pointerId)) return;
    const { left, width } = control.getBoundingClientRect();
    // Full lock comes before the very edge, where a thumb rarely reaches.
    report(Math.max(-1, Math.min(1, 3 * ((clientX - left) / width - 0.5))));
  };
  control.addEventListener("pointerdown", (event) => {
    control.setPointerCapture(event.pointerId);
    track(event);
  });
  control.addEventListener("pointermove", track);
  control.addEventListener("lostpointercapture", () => report(undefined));
  control.addEventListener("contextmenu", (event) => event.preventDefault());
}

/** Returns how far the screen's right edge dips below level, whichever way up the phone is held. */
function sideways(beta: number, gamma: number): number {
  // An iPad's sensor counts from portrait, as window.orientation does, and its screen from landscape.
  const turned = (window.orientation ?? screen.orientation.angle) * RADIANS;
  const [right, bottom] = [Math.cos(beta) * Math.sin(gamma), Math.sin(beta)];
  return Math.asin(right * Math.cos(turned) + bottom * Math.sin(turned));
}

/** Asks for the sensor where a browser wants to be asked, as iOS does. It must follow a tap. */
async function mayTilt(): Promise<boolean> {
  const sensor: object | undefined = window.DeviceOrientationEvent;
  if (!sensor) return false;
  if (!("requestPermission" in sensor) || typeof sensor.requestPermission !== "function")
    return true;
  return (await sensor.requestPermission().catch(() => "denied")) === "granted";
}
