import { element, type Point } from "./game.ts";
import type { Input } from "./schema.gen.ts";

/** For each control: its keys, and its buttons on a standard gamepad. */
const bindings = {
  left: { keys: ["KeyA", "ArrowLeft"], buttons: [14] },
  right: { keys: ["KeyD", "ArrowRight"], buttons: [15] },
  up: { keys: ["KeyW", "ArrowUp"], buttons: [12] },
  down: { keys: ["KeyS", "ArrowDown"], buttons: [13] },
  jump: { keys: ["Space", "KeyZ"], buttons: [0, 3] },
  attack: { keys: ["KeyJ", "KeyX"], buttons: [2, 1] },
  dodge: { keys: ["KeyK", "KeyC"], buttons: [4, 5, 6, 7] },
};
const boundKeys = Object.values(bindings).flatMap(({ keys }) => keys);

/** How far a stick must lean to count, as a share of its travel. */
const deadZone = 0.45;
/** The pixels that a thumb travels for a full lean. */
const thumbTravel = 40;

/** Merges keyboard, gamepads and touch. */
export class Controls {
  private readonly changed: (input: Input) => void;
  /** The codes of keys, and the names of controls held on the screen. */
  private readonly held = new Set<string>();
  private thumb: Point = { x: 0, y: 0 };

  /** `changed` is called at once on each press, so that even a tap within one frame counts. */
  constructor(changed: (input: Input) => void) {
    this.changed = changed;
    addEventListener("keydown", (event) => {
      const inMenu = document.querySelector("dialog[open]");
      if (inMenu || event.ctrlKey || event.metaKey || !boundKeys.includes(event.code)) return;
      event.preventDefault();
      this.hold(event.code, true);
    });
    addEventListener("keyup", ({ code }) => this.hold(code, false));
    addEventListener("blur", () => {
      this.held.clear(); // their releases will go to another window
      this.poll();
    });
    for (const name of ["jump", "attack", "dodge"]) {
      const button = element(name, HTMLButtonElement);
      button.onpointerdown = () => this.hold(name, true);
      button.onpointerup = button.onpointerleave = () => this.hold(name, false);
    }
    this.watchStick(element("stick", HTMLElement));
  }

  /** Reports the input. Gamepads have no events, so call it on every frame. */
  poll(): void {
    const { held, thumb } = this;
    const pads = (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null);
    const down = (name: keyof typeof bindings) =>
      held.has(name) ||
      bindings[name].keys.some((key) => held.has(key)) ||
      pads.some((pad) => bindings[name].buttons.some((i) => pad.buttons[i]?.pressed));
    const axis = (digital: number, leans: number[]) =>
      digital || Math.sign(leans.find((lean) => Math.abs(lean) > deadZone) ?? 0);
    this.changed({
      x: axis(+down("right") - +down("left"), [thumb.x, ...pads.map((pad) => pad.axes[0])]),
      y: axis(+down("up") - +down("down"), [-thumb.y, ...pads.map((pad) => -pad.axes[1])]),
      jump: down("jump"),
      attack: down("attack"),
      dodge: down("dodge"),
    });
  }

  private hold(name: string, down: boolean): void {
    if (down) this.held.add(name);
    else this.held.delete(name);
    this.poll();
  }

  private watchStick(stick: HTMLElement): void {
    const lean = (x: number, y: number) => {
      const travel = Math.max(Math.hypot(x, y), thumbTravel);
      this.thumb = { x: x / travel, y: y / travel };
      const [left, top] = [this.thumb.x * thumbTravel, this.thumb.y * thumbTravel];
      stick.style.setProperty("--lean", `${left}px ${top}px`);
      this.poll();
    };
    // A touch keeps reporting to the element that it began on, wherever it goes.
    stick.onpointerdown = stick.onpointermove = ({ clientX, clientY, buttons }) => {
      const { x, y, width, height } = stick.getBoundingClientRect();
      if (buttons) lean(clientX - x - width / 2, clientY - y - height / 2);
    };
    stick.onpointerup = stick.onpointerleave = () => lean(0, 0);
    addEventListener("blur", () => lean(0, 0));
  }
}
