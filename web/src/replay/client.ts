import { noStats, type Stats, type Ticks } from "../client.ts";
import { answer, type FullClient, show } from "../full/client.ts";
import type { Module } from "../full/module.ts";
import { Notice, type Notices } from "../full/notices.ts";
import { compile, type Layouts } from "../layout.ts";
import { ObjectWorld } from "../objects.ts";
import type { GameTypes, Schema } from "../schema.ts";
import { Observable } from "../snapshots.ts";
import { Code, Reason } from "../transport/connection.ts";
import { unpack } from "../unpack.ts";
import type { Stay } from "./players.ts";

/** The controls of a replay. Moments are in ticks. */
export interface Playback {
  readonly first: number;
  readonly last: number;
  /** Ticks a second at a speed of 1. */
  readonly rate: number;
  /** Whether every tick that was played has had its recorded hash. */
  readonly verified: boolean;
  /** Whether the file was cut short. It plays up to the cut. */
  readonly cut: boolean;
  /** Why playing paused by itself, such as a wrong hash. A seek clears it. */
  readonly problem: string;
  /** The moment that is shown. */
  readonly tick: number;
  /** It becomes true at the end. */
  paused: boolean;
  /** From 0 to 16. */
  speed: number;
  /** The seat that the page takes for its own. It gets the events that were meant for that seat. */
  seat: number;
  /** Returns the seats that are taken now. */
  seats(): number[];
  /** Returns those seats with the game's own names for their players, or "" where it has none. */
  names(): Map<number, string>;
  /** Who had each seat and when, in the order of their joining. */
  readonly stays: readonly Stay[];
  /** Goes to a tick, or the nearest that the file has. The events in between are left out. */
  seek(tick: number): void;
}

/** A client that shows a recorded match. Inputs, commands and messages go nowhere. */
export interface Replay<G extends GameTypes> extends Omit<FullClient<G>, "seat">, Playback {}

/** A turn-based game records no times, so it plays at this many turns a second. */
const turnRate = 1;
/** This and `longestStep` bound the ticks that one frame simulates. */
const maxSpeed = 16;
/** In milliseconds. A page that takes longer over a frame plays slower. */
const longestStep = 250;

/** Keeps a replay's clock, and turns the viewer module's numbers into the page's objects. */
export class ReplayClient<G extends GameTypes> extends Observable<G> implements Replay<G> {
  readonly room = "";
  readonly resumed = false;
  readonly handover = Promise.resolve(undefined);
  readonly first: number;
  readonly last: number;
  readonly rate: number;
  readonly cut: boolean;
  readonly stays: Stay[] = [];
  problem = "";
  tick: number;
  paused = false;
  speed = 1;
  seat = 1;
  readonly #module: Module;
  readonly #layouts: Layouts;
  readonly #drawn: ObjectWorld<G>;
  readonly #whole: ObjectWorld<G>;
  #timer: ReturnType<typeof setInterval> | undefined;
  #updated = performance.now();

  /** Throws a {@link Reason} if the file cannot be played. */
  constructor(schema: Schema<G>, module: Module, file: Uint8Array) {
    super();
    this.#module = module;
    this.#layouts = compile(schema);
    this.#drawn = new ObjectWorld(this.#layouts, this);
    this.#whole = new ObjectWorld(this.#layouts);

    const loaded = module.pass("load", file);
    if (!loaded.next()) throw module.crash;
    if (loaded.kind === Notice.Closed) throw new Reason(Code.Mismatch, complaint(loaded));
    const [first, last, rate, cut] = loaded.numbers();
    this.tick = this.first = first;
    this.last = last;
    this.rate = rate || turnRate;
    this.cut = cut !== 0;
    while (loaded.next()) {
      if (loaded.kind === Notice.Answer) this.stays.push(readStay(loaded));
      else for (const objects of [this.#drawn, this.#whole]) objects.setConfig(loaded.numbers());
    }
    this.#timer = setInterval(() => this.#update(), longestStep / 2); // for a page that is not drawing
    this.release();
  }

  get verified(): boolean {
    return answer(this.#module.call("verified"))[0] === 1;
  }

  seek(tick: number): void {
    this.tick = Math.min(Math.max(Math.round(tick) || 0, this.first), this.last);
    this.problem = "";
    this.#hear(this.#module.call("seek", this.tick));
    this.#updated = performance.now();
  }

  seats(): number[] {
    return [...answer(this.#module.call("seats"))];
  }

  names(): Map<number, string> {
    const notices = this.#module.call("seats");
    return new Map(Array.from(answer(notices), (n) => [n, notices.next() ? notices.text() : ""]));
  }

  world(): G["world"] {
    this.#update();
    return show(this.#drawn, this.#module.call("world"));
  }

  protected newest(): ObjectWorld<G> {
    show(this.#whole, this.#module.call("latest"));
    return this.#whole;
  }

  ticks(): Ticks {
    return { interpolated: this.tick, predicted: this.tick };
  }

  stats(): Stats {
    return { ...noStats };
  }

  close(): void {
    this.#end(new Reason(Code.Left));
  }

  setInput(): void {}
  command(): void {}
  send(): void {}
  setLink(): void {}
  setSwitches(): void {}

  #update(): void {
    const now = performance.now();
    const seconds = Math.min(now - this.#updated, longestStep) / 1000;
    this.#updated = now;
    if (this.paused || this.#timer === undefined || !(this.speed > 0)) return;
    const ticks = seconds * this.rate * Math.min(this.speed, maxSpeed);
    this.tick = Math.min(this.tick + ticks, this.last);
    this.paused = this.tick === this.last;
    this.#hear(this.#module.call("play", this.tick, this.seat));
  }

  #hear(notices: Notices): void {
    const events: [name: string, event: object][] = [];
    while (notices.next()) {
      if (notices.kind === Notice.Closed) {
        this.problem = complaint(notices);
        this.paused = true;
      } else {
        const layout = this.#layouts.events[notices.a];
        events.push([layout.name, unpack(layout, notices.numbers())]);
      }
    }
    this.touch();
    // Only now, as a handler may call the module, which overwrites the notices.
    for (const [name, event] of events) this.post("onEvent", name, event, false);
    if (this.#module.crash) this.#end(this.#module.crash);
  }

  #end(reason: Reason): void {
    if (this.#timer === undefined) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.post("on", "close", reason);
  }
}

function readStay(notices: Notices): Stay {
  const [seat, from, to, bot] = notices.numbers();
  notices.next();
  return { seat, from, to: to || Infinity, bot: bot !== 0, name: notices.text() };
}

function complaint(notice: Notices): string {
  return notice.text().replace("tickwire: ", "");
}
