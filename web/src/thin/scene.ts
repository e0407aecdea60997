import type { ObjectWorld } from "../objects.ts";
import { type Sight, sightScale, type Timed, type Timing } from "../protocol.ts";
import type { GameTypes } from "../schema.ts";
import { Sheet, type TrackedSheet } from "../sheet.ts";
import type { Stage } from "../stage.ts";
import { blend } from "./blend.ts";
import type { Playback } from "./playback.ts";
import type { Replica } from "./replica.ts";

/** Bounds the events that wait for their moment to be drawn. Past it they come early. */
const maxQueuedEvents = 4096;

/** The handlers that need the world brought up to date, though nobody draws it. */
const presence = ["onEnter", "onLeave", "onRemove"] as const;

/** The snapshots of one connection, and the clock that plays them. */
export interface Stream {
  readonly timing: Timing;
  readonly replica: Replica;
  readonly playback: Playback;
}

/** The worlds that a client shows. Each is built only when it is asked for. */
export class Scene<G extends GameTypes> {
  /** The moment being drawn. */
  readonly sight: Sight = { from: 0, to: 0, fraction: 0 };
  /** What is drawn from. It outlasts its connection, until the next has something to show. */
  stream: Stream | undefined;
  /** The match is over: show its last snapshot. */
  ended = false;

  readonly #stage: Stage<G>;
  readonly #blended: Sheet[];
  readonly #events: Timed[] = [];
  #staleDrawn = false;
  #staleNewest = false;
  #showing = false;

  constructor(stage: Stage<G>) {
    this.#stage = stage;
    this.#blended = stage.layouts.tables.map(({ lanes }) => new Sheet(lanes.length));
  }

  /** Empties both worlds, for another room. */
  clear(): void {
    this.stream = undefined;
    this.ended = false;
    this.#stage.clear();
  }

  /** Notes that a whole snapshot has come. */
  touch(stream: Stream): void {
    this.stream = stream;
    this.#staleNewest = true;
  }

  /** Holds events until the picture reaches them. */
  queue(events: readonly Timed[]): void {
    for (const event of events) {
      if (this.#events.push(event) > maxQueuedEvents) this.deliver(this.#events[0].tick);
    }
  }

  /** Announces the queued events up to a tick. */
  deliver(tick: number): void {
    while (this.#events.length > 0 && this.#events[0].tick <= tick) {
      const { name, value } = this.#events.shift() as Timed;
      this.#stage.emitter.post("onEvent", name, value, false);
    }
  }

  /** Moves the drawn moment on to a time in seconds, and announces what has happened by then. */
  show(now: number, drawing: boolean): void {
    if (!this.stream || this.#showing) return; // a handler that asks for the world gets this moment
    const { timing, replica, playback } = this.stream;
    this.#showing = true;
    playback.advance(now, replica.snapshots, this.sight);
    if (this.ended)
      Object.assign(this.sight, { from: replica.snapshot, to: replica.snapshot, fraction: 0 });
    this.#staleDrawn = true;
    this.#reachRemovals(replica);
    if (drawing || presence.some((channel) => this.#stage.emitter.listens(channel))) this.world();
    this.deliver(playback.position * timing.interval);
    this.#showing = false;
  }

  /** Passes on the removals that the next picture will show. */
  #reachRemovals({ removals }: Replica): void {
    const { from, to, fraction } = this.sight;
    const shown = fraction < sightScale ? from : to;
    let kept = 0;
    for (const removal of removals) {
      if (removal.snapshot <= shown) this.#stage.drawn.remove(removal.table, removal.id);
      else removals[kept++] = removal;
    }
    removals.length = kept;
  }

  /** Returns the world as of the last {@link Scene.show}. */
  world(): G["world"] {
    if (this.#staleDrawn && this.stream) {
      this.#staleDrawn = false;
      const { sight } = this;
      const { layouts, drawn } = this.#stage;
      const blended = this.#blended;
      const from = this.#image(this.stream, sight.from);
      const to = this.#image(this.stream, sight.to);
      const t = sight.fraction / sightScale;
      const apart = (sight.to - sight.from) * this.stream.timing.seconds;
      for (let i = 0; i < blended.length; i++) {
        blend(layouts.tables[i], blended[i], from[i], to[i], t, apart);
      }
      layouts.placeRiders?.(layouts.tables, blended, from, to, t);
      drawn.update(blended);
    }
    return this.#stage.drawn.world;
  }

  /** Returns the objects of the newest snapshot. */
  newest(): ObjectWorld<G> {
    if (this.#staleNewest && this.stream) {
      this.#staleNewest = false;
      this.#stage.newest.update(this.#image(this.stream, this.stream.replica.snapshot));
    }
    return this.#stage.newest;
  }

  /** Returns the tick being drawn. */
  tick(): number {
    const { from, to, fraction } = this.sight;
    const { interval = 0, origin = 0 } = this.stream?.timing ?? {};
    return (origin + (from + ((to - from) * fraction) / sightScale) * interval) % 2 ** 32;
  }

  #image({ replica }: Stream, snapshot: number): readonly TrackedSheet[] {
    let i = replica.snapshots.length - 1;
    while (i > 0 && replica.snapshots[i].snapshot > snapshot) i--;
    return replica.image(replica.snapshots[i]);
  }
}
