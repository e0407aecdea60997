// Playing at once: as the thin client while the WebAssembly comes, and from then on as the full one.
//
// The full client resumes the seat on a connection of its own, while the thin one still plays:
//
//   1. The thin client pauses its input, which the server goes on using. Later inputs wait here.
//   2. The full client says Hello, with the thin one's mail. If that fails, the thin one plays on.
//   3. At its Welcome the full client has the seat, and the inputs that waited.
//   4. It draws once the thin client's picture has reached its first snapshot.

import type { Name, Stats, Ticks } from "../client.ts";
import type { Dialed, Dialer } from "../dial.ts";
import { pageBuild } from "../http.ts";
import type { ObjectWorld } from "../objects.ts";
import { thinBuild } from "../protocol.ts";
import type { GameTypes, Schema } from "../schema.ts";
import { start } from "../thin/start.ts";
import { Code, Reason } from "../transport/connection.ts";
import { type Switches, WasmClient } from "./client.ts";
import { Forerunner, type Legacy } from "./forerunner.ts";
import type { Module } from "./module.ts";
import { Notice, type Notices } from "./notices.ts";
import { type FullOptions, load, opener } from "./prepare.ts";

/** How often the download and the handover are tried, and the milliseconds after the first failure. */
const attempts = 4;
const firstRetry = 500;
/** The milliseconds between looks at whether the thin client has a connection. */
const pollEvery = 30;
/** Bounds the inputs that wait for the full client's Welcome. */
const maxUnsent = 2048;

const sleep = (ms: number) => new Promise((wake) => setTimeout(wake, ms));

/** A handover from its pause to its Welcome. */
interface Attempt {
  readonly connection: Dialed["connection"];
  /** The inputs since the pause. The first is the last that the server was sent. */
  readonly inputs: (readonly number[])[];
  /** Whether the module has a session. */
  opened: boolean;
  finish(failure?: Reason): void;
}

/** A full client that starts as a thin one. */
export class QuickClient<G extends GameTypes> extends WasmClient<G> {
  override readonly handover: Promise<Reason | undefined>;
  readonly #schema: Schema<G>;
  readonly #options: FullOptions;
  readonly #dialer: Dialer;
  /** Aborts, with its reason, when the client has closed. */
  readonly #life = new AbortController();
  #handedOver!: (failure: Reason | undefined) => void;
  #thin!: Forerunner<G>;
  #attempt: Attempt | undefined;
  #seated = false;
  #draws = false;
  /** The next Config is the one that the page has already. */
  #sameConfig = false;
  #link = "";

  constructor(schema: Schema<G>, dialer: Dialer, options: FullOptions) {
    super(schema, undefined, dialer);
    this.#schema = schema;
    this.#options = options;
    this.#dialer = dialer;
    this.handover = new Promise((resolve) => {
      this.#handedOver = resolve;
    });
  }

  /** Joins as the thin client, and only then starts the download, which would slow the join. */
  override async connect(): Promise<void> {
    const [thin, served] = [thinBuild(this.#schema), pageBuild()];
    // The page's own build leads to a node that has the rules of the page's WebAssembly.
    this.#dialer.build = served?.startsWith(`${thin}.`) ? served : thin;
    const heir = {
      changed: () => this.#changed(),
      interrupted: () =>
        this.#giveUp(new Reason(Code.Lost, "the connection ended in the handover")),
    };
    await start(this.#dialer, (host) => {
      const closed = (reason: Reason) => {
        this.#giveUp(reason);
        this.#life.abort(reason);
        this.#handedOver(reason);
        host.closed(reason);
      };
      this.#thin = new Forerunner(this.#schema, { ...host, closed }, this.stage, heir);
      return this.#thin;
    });
    this.release();
    this.#takeOver().catch((reason: Reason) => {
      if (this.#life.signal.aborted) return;
      console.warn(`tickwire: playing on with no prediction: ${reason.message}`);
      if (reason.code === Code.Mismatch) this.#dialer.checkRules(false);
      this.#handedOver(reason);
    });
  }

  override setInput(input: G["input"]): void {
    if (this.#seated) {
      super.setInput(input);
      return;
    }
    this.#thin.setInput(input);
    const inputs = this.#attempt?.inputs;
    if (inputs) inputs[Math.min(inputs.length, maxUnsent)] = [...this.stage.controls.current];
  }

  // During a handover both clients keep the mail. The server's count tells the one that goes on what to send.
  override command<K extends Name<G["commands"]>>(name: K, command: G["commands"][K]): void {
    if (!this.#seated) this.#thin.command(name, command);
    if (this.#seated || this.#attempt?.opened) super.command(name, command);
  }

  override send<K extends Name<G["messages"]>>(name: K, message: G["messages"][K]): void {
    if (!this.#seated) this.#thin.send(name, message);
    if (this.#seated || this.#attempt?.opened) super.send(name, message);
  }

  override world(): G["world"] {
    if (this.#draws) return super.world();
    if (this.#seated) this.driver.frame();
    const world = this.#thin.world();
    this.#offerPicture();
    return world;
  }

  protected override newest(): ObjectWorld<G> {
    return this.#draws ? super.newest() : this.#thin.newest();
  }

  override ticks(): Ticks {
    return this.#draws ? super.ticks() : this.#thin.ticks();
  }

  override stats(): Stats {
    const thin = this.#thin.stats();
    if (!this.#seated) return thin;
    const stats = super.stats();
    stats.bytesDown += thin.bytesDown;
    stats.bytesUp += thin.bytesUp;
    return stats;
  }

  override close(): void {
    if (this.#seated) super.close();
    else this.#thin.close();
  }

  override setLink(profile: string): void {
    if (this.#seated) super.setLink(profile);
    else this.#link = profile;
  }

  override setSwitches(switches: Switches): void {
    if (this.#seated) super.setSwitches(switches);
    else this.noteSwitches(switches);
  }

  protected override hear(notice: Notices): (() => void) | undefined {
    const { kind, a, b } = notice;
    if (kind === Notice.Seated && !this.#seated) {
      this.#sameConfig = b !== 0 && a === this.seat && notice.text() === this.room;
      if (!this.#sameConfig) super.hear(notice);
      this.#seated = true;
      this.#thin.yieldSeat();
      return () => this.#attempt?.finish();
    }
    if (kind === Notice.Config && this.#sameConfig) {
      this.#sameConfig = false;
      return undefined;
    }
    const action = super.hear(notice);
    if (this.#draws || (kind !== Notice.Transfer && kind !== Notice.End)) return action;
    return () => {
      if (kind === Notice.End) {
        this.#offerPicture();
      } else {
        this.#takePicture();
        this.#thin.dismiss(new Reason(Code.Lost)); // what it may yet hear is of another seat
      }
      action?.();
    };
  }

  protected override closed(reason: Reason): void {
    if (!this.#seated) {
      if (this.module.crash) this.#thin.end(reason);
      else this.#giveUp(reason);
      return;
    }
    this.#offerPicture();
    this.#thin.dismiss(reason);
    this.#life.abort(reason);
    this.#handedOver(reason);
    super.closed(reason);
  }

  /** Follows each update of either client, which a hidden page has too. */
  protected override touch(): void {
    if (this.#seated && !this.#draws) queueMicrotask(() => this.#offerPicture());
    super.touch();
  }

  #changed(): void {
    ({ seat: this.seat, room: this.room, resumed: this.resumed } = this.#thin);
    this.touch();
  }

  /** Loads the WebAssembly and hands over to it. It tries again after what may be a passing failure. */
  async #takeOver(): Promise<void> {
    const { signal } = this.#life;
    const open = opener(this.#options.transport);
    let loaded: Awaited<ReturnType<typeof load>> | undefined;
    for (let attempt = 1; !this.#seated; attempt++) {
      signal.throwIfAborted();
      try {
        loaded ??= await load(this.#schema, this.#options, this.#dialer.base, signal);
        const { module, build } = loaded;
        const dialed = await this.#dial(() => this.#dialer.dialBeside(open, build));
        loaded = undefined; // an instance serves for one session
        await this.#greet(module, dialed, () => Object.assign(this.#dialer, { open, build }));
      } catch (error) {
        const { code, cause } = error as Reason;
        const refused = cause instanceof Response && cause.status < 500;
        const passing = code === Code.Lost || code === Code.Timeout;
        if (!passing || refused || attempt === attempts) throw error;
        await sleep(firstRetry * 2 ** (attempt - 1));
      }
    }
  }

  /** Opens a second connection to where the thin client is. If that moves on meanwhile, so does this. */
  async #dial(dial: () => Promise<Dialed>): Promise<Dialed> {
    for (; ; await sleep(pollEvery)) {
      this.#life.signal.throwIfAborted();
      const beside = this.#thin.steady;
      if (!beside) continue;
      try {
        const dialed = await dial();
        if (this.#thin.steady === beside) return dialed;
        dialed.connection.close(Code.Lost);
      } catch (reason) {
        if (this.#thin.steady === beside) throw reason;
      }
    }
  }

  /** Takes the first three steps. It rejects if the thin client is to play on. */
  #greet(module: Module, dialed: Dialed, welcomed: () => void): Promise<void> {
    return new Promise((resolve, reject) => {
      const attempt: Attempt = {
        connection: dialed.connection,
        inputs: [[...this.stage.controls.current]],
        opened: false,
        finish: (failure) => {
          this.#attempt = undefined;
          if (failure) return reject(failure);
          welcomed();
          this.#dialer.checkRules(true);
          this.#catchUp(attempt.inputs.slice(1));
          resolve();
        },
      };
      this.#attempt = attempt;
      dialed.connection.onclose = (reason) => this.#attempt === attempt && this.#giveUp(reason);
      this.#thin.pause((legacy) => this.#open(module, dialed, legacy, attempt));
    });
  }

  #open(module: Module, dialed: Dialed, legacy: Legacy, attempt: Attempt): void {
    this.use(module);
    attempt.opened = true;
    this.passInput(attempt.inputs[0]);
    module.pass("inherit", legacy.welcome, legacy.received, legacy.acked);
    this.driver.open(dialed);
    for (const message of legacy.waiting) module.pass("post", message);
    super.setSwitches({});
    this.driver.beat();
  }

  /** Gives the full client what the page has asked for until now. */
  #catchUp(inputs: Attempt["inputs"]): void {
    for (const row of inputs) this.passInput(row);
    super.setSwitches({});
    try {
      super.setLink(this.#link);
    } catch (error) {
      console.error(error); // the call that was at fault has long returned
    }
  }

  /** Ends a handover that has had no Welcome. */
  #giveUp(reason: Reason): void {
    const attempt = this.#attempt;
    if (!attempt || this.#seated) return;
    attempt.finish(reason);
    // The Hello may have arrived, and with any other code the server would then give up the seat.
    const code = reason.code === Code.Left ? Code.Left : Code.Lost;
    if (attempt.opened) this.driver.close(new Reason(code));
    else attempt.connection.close(code);
    this.#thin.playOn();
  }

  #offerPicture(): void {
    if (!this.#seated || this.#draws) return;
    const tick = this.#thin.ticks().interpolated;
    if (this.module.call("takePicture", tick).next()) this.#takePicture();
  }

  #takePicture(): void {
    this.#draws = true;
    this.#thin.retire();
    this.#handedOver(undefined);
  }
}
