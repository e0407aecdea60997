import { Controls } from "./controls.ts";
import type { Emitter } from "./emitter.ts";
import { compile, type Layouts } from "./layout.ts";
import { ObjectWorld } from "./objects.ts";
import type { GameTypes, Schema } from "./schema.ts";

/** What a page holds of its client: handlers, objects and controls. One client may leave it to another. */
export class Stage<G extends GameTypes> {
  readonly emitter: Emitter<G>;
  readonly layouts: Layouts;
  readonly controls: Controls;
  /** The objects of `world()`. */
  readonly drawn: ObjectWorld<G>;
  /** Those of `latest()`. */
  readonly newest: ObjectWorld<G>;

  constructor(schema: Schema<G>, emitter: Emitter<G>) {
    this.emitter = emitter;
    this.layouts = compile(schema);
    this.controls = new Controls(this.layouts.input, (field) => emitter.emit("on", "press", field));
    this.drawn = new ObjectWorld(this.layouts, emitter);
    this.newest = new ObjectWorld(this.layouts);
  }

  setConfig(row: ArrayLike<number>): void {
    this.drawn.setConfig(row);
    this.newest.setConfig(row);
  }

  /** Empties both worlds, for another room. */
  clear(): void {
    this.newest.clear();
    this.drawn.clear();
  }
}
