import type { Client, Name, Stats, Ticks } from "../client.ts";
import type { Dialer } from "../dial.ts";
import type { Channel } from "../emitter.ts";
import type { Layout } from "../layout.ts";
import type { ObjectWorld } from "../objects.ts";
import { Kind, writeMail } from "../protocol.ts";
import type { GameTypes, Schema } from "../schema.ts";
import type { Rows } from "../sheet.ts";
import { Observable } from "../snapshots.ts";
import { Stage } from "../stage.ts";
import { Code, Reason } from "../transport/connection.ts";
import { unpack } from "../unpack.ts";
import { Driver } from "./driver.ts";
import type { Module } from "./module.ts";
import { Notice, type Notices, Status } from "./notices.ts";

/** Parts of the netcode that can be turned off, to show what they do. All start on. */
export interface Switches {
  /** Off, everything is drawn interpolated. */
  prediction?: boolean | undefined;
  /** Off, corrections jump. */
  smoothing?: boolean | undefined;
  /** Off, the server judges shots by its present, and not by what the player saw. */
  rewind?: boolean | undefined;
}

/** A client that runs the game's Go code, and so predicts. */
export interface FullClient<G extends GameTypes> extends Client<G> {
  /**
   * Resolves once the WebAssembly has taken over from the thin client, which plays until then. If it
   * never will, the result says why. Unless the client has closed, play then goes on with no prediction.
   */
  readonly handover: Promise<Reason | undefined>;
  /**
   * Makes the connection as bad as a profile such as "far" or "home,loss=10%". "none" ends that.
   * Throws a RangeError for what is no profile. Before the handover it waits, and only logs that.
   */
  setLink(profile: string): void;
  /** Changes the switches that are given. */
  setSwitches(switches: Switches): void;
}

/** The figures in the answer to a call of `stats`, in order. */
const figures = [
  "rtt",
  "loss",
  "bytesDown",
  "bytesUp",
  "interpolationDelay",
  "lead",
  "inputDelay",
  "rollbacks",
  "corrections",
] as const;

/** Turns a module's numbers into the page's objects, and back. */
export class WasmClient<G extends GameTypes> extends Observable<G> implements FullClient<G> {
  seat = 0;
  room = "";
  resumed = false;
  readonly handover: Promise<Reason | undefined> = Promise.resolve(undefined);
  protected module!: Module;
  protected driver!: Driver;
  protected readonly stage: Stage<G>;
  readonly #dialer: Dialer;
  readonly #input: Float64Array;
  readonly #switches = { prediction: true, smoothing: true, rewind: true };
  #joining: { resolve(): void; reject(reason: Reason): void } | undefined;

  /** With no module yet, the client is of no use until it is given one. */
  constructor(schema: Schema<G>, module: Module | undefined, dialer: Dialer) {
    super();
    this.#dialer = dialer;
    this.stage = new Stage(schema, this);
    this.#input = new Float64Array(this.stage.layouts.input.lanes.length);
    if (module) this.use(module);
  }

  /** Takes a module that has had no session. */
  protected use(module: Module): void {
    const closed = (reason: Reason) => this.module === module && this.closed(reason);
    this.module = module;
    this.driver = new Driver(module, this.#dialer, this.hear.bind(this), closed);
    this.driver.onupdate = () => this.touch();
  }

  /** Connects, and resolves once there is a world. Until then, the signal leaves. */
  async connect(signal?: AbortSignal): Promise<void> {
    const dialed = await this.#dialer.dial();
    const leave = () => this.close();
    await new Promise<void>((resolve, reject) => {
      this.#joining = { resolve, reject };
      this.driver.open(dialed);
      this.driver.beat();
      if (signal?.aborted) leave();
      signal?.addEventListener("abort", leave);
    }).finally(() => signal?.removeEventListener("abort", leave));
    this.release();
  }

  setInput(input: G["input"]): void {
    this.stage.controls.set(input);
    this.passInput(this.stage.controls.current);
  }

  /** Gives the module an input in lane units. The Go side latches taps. */
  protected passInput(row: readonly number[]): void {
    this.#input.set(row);
    this.driver.take(this.module.pass("setInput", new Uint8Array(this.#input.buffer)));
  }

  command<K extends Name<G["commands"]>>(name: K, command: G["commands"][K]): void {
    this.#mail(writeMail(this.stage.layouts, Kind.Command, name, command));
  }

  send<K extends Name<G["messages"]>>(name: K, message: G["messages"][K]): void {
    this.#mail(writeMail(this.stage.layouts, Kind.Message, name, message));
  }

  world(): G["world"] {
    this.driver.frame();
    return show(this.stage.drawn, this.module.call("world"));
  }

  protected newest(): ObjectWorld<G> {
    show(this.stage.newest, this.module.call("latest"));
    return this.stage.newest;
  }

  ticks(): Ticks {
    const [interpolated = 0, predicted = 0] = answer(this.module.call("ticks"));
    return { interpolated, predicted };
  }

  stats(): Stats {
    const values = answer(this.module.call("stats"));
    const stats = { transport: this.driver.lossy ? "webtransport" : "ws" } as Stats;
    for (const [i, name] of figures.entries()) stats[name] = values[i] ?? 0;
    return stats;
  }

  close(): void {
    this.driver.close(new Reason(Code.Left));
  }

  setLink(profile: string): void {
    const failure = this.module.pass("setLink", profile);
    if (failure.next()) throw new RangeError(`tickwire: ${failure.text()}`);
    this.driver.impaired = profile !== "" && profile !== "none";
  }

  setSwitches(switches: Switches): void {
    this.noteSwitches(switches);
    const { prediction, smoothing, rewind } = this.#switches;
    this.module.call("setSwitches", +prediction, +smoothing, +rewind);
  }

  protected noteSwitches(switches: Switches): void {
    for (const name of ["prediction", "smoothing", "rewind"] as const) {
      this.#switches[name] = switches[name] ?? this.#switches[name];
    }
  }

  #mail(message: Uint8Array): void {
    if (this.driver.reason) throw this.driver.reason;
    const notices = this.module.pass("post", message);
    if (notices.startWith(Notice.Answer) && notices.next())
      throw new Reason(notices.a, notices.text());
    this.driver.take(notices);
  }

  protected hear(notice: Notices): (() => void) | undefined {
    const { a, b } = notice;
    const { commands, events, messages } = this.stage.layouts;
    switch (notice.kind) {
      case Notice.Seated:
        this.seat = a;
        this.resumed = b !== 0;
        this.room = notice.text();
        break;
      case Notice.Config:
        this.stage.setConfig(notice.numbers());
        break;
      case Notice.Removed:
        this.stage.drawn.remove(a, notice.numbers()[0]);
        break;
      case Notice.Ready:
        return this.#joining?.resolve;
      case Notice.Event:
        return b === Status.Happened || b === Status.Predicted
          ? this.#news("onEvent", events[a], notice, b === Status.Predicted)
          : this.#news(b === Status.Confirmed ? "onConfirm" : "onCancel", events[a], notice);
      case Notice.Message:
        return this.#news("onMessage", messages[a], notice, b);
      case Notice.Discard:
        return this.#news(
          "onDiscard",
          commands.find(({ index }) => index === a),
          notice,
        );
      case Notice.End: {
        const layout = messages[a - 1];
        const result = layout && unpack(layout, notice.numbers());
        return () => this.post("on", "end", result);
      }
      case Notice.Transfer:
        return () => {
          this.stage.clear();
          this.post("on", "transfer", this.room);
        };
      case Notice.Connection:
        return () => this.post("on", "connection", a !== 0);
    }
    return undefined;
  }

  #news(
    channel: Channel,
    layout: Layout | undefined,
    notice: Notices,
    detail?: unknown,
  ): (() => void) | undefined {
    if (!layout) return undefined;
    const value = unpack(layout, notice.numbers());
    return () => this.post(channel, layout.name, value, detail);
  }

  protected closed(reason: Reason): void {
    this.#dialer.stop(reason);
    this.#joining?.reject(reason); // which does nothing once it has resolved
    this.post("on", "close", reason);
  }
}

/** Brings objects up to date from Sheet notices, which it reads in place. With none they stay. */
export function show<G extends GameTypes>(objects: ObjectWorld<G>, sheets: Notices): G["world"] {
  const image: Rows[] = [];
  while (sheets.next()) {
    const numbers = sheets.numbers();
    image.push({ count: sheets.b, ids: numbers, lanes: numbers.subarray(sheets.b) });
  }
  objects.update(image);
  return objects.world;
}

/** Returns the numbers of a call's answer, or none after a crash. */
export function answer(notices: Notices): Iterable<number> & ArrayLike<number> {
  return notices.next() ? notices.numbers() : [];
}
