import type { Dialer } from "../dial.ts";
import { answer, WasmClient } from "../full/client.ts";
import type { Module } from "../full/module.ts";
import { Notice, type Notices } from "../full/notices.ts";
import type { GameTypes, Schema } from "../schema.ts";
import { Code, Reason } from "../transport/connection.ts";
import type { PeerModule } from "./calls.ts";
import { Negotiation } from "./negotiation.ts";
import { PeerNotice } from "./notices.ts";
import type { Desync, Member, PeerClient, PeerOptions } from "./types.ts";

/** The hexadecimal digits in a hash. */
const hashDigits = 16;
const maxSeats = 8;

/** The full client with a mesh in its module, and a data channel to each other browser. */
export class MeshClient<G extends GameTypes> extends WasmClient<G> implements PeerClient<G> {
  readonly onDesync: PeerClient<G>["onDesync"] = this.notifier("desync");
  readonly onDrop: PeerClient<G>["onDrop"] = this.notifier("drop");
  readonly onTooLarge: PeerClient<G>["onTooLarge"] = this.notifier("tooLarge");
  declare protected readonly module: PeerModule;
  private readonly options: PeerOptions;
  private readonly iceServers: RTCIceServer[] = [];
  private readonly negotiations = new Map<number, Negotiation>();
  private id = 0;
  private seats = 0;
  private pageGone = false;
  private readonly listening = new AbortController();
  private replay = new Uint8Array();

  constructor(schema: Schema<G>, module: Module, dialer: Dialer, options: PeerOptions) {
    super(schema, module, dialer);
    this.options = options;
    const { spectate = false, relayOnly = false, allowHidden = false, timeout = 0 } = options;
    const { load, seat = 0 } = options;
    if (!(timeout >= 0 && Number.isFinite(timeout))) {
      throw new RangeError(`tickwire: timeout is a number of milliseconds, not ${timeout}`);
    }
    if (!(Number.isInteger(seat) && seat >= 0 && seat <= maxSeats)) {
      throw new RangeError(`tickwire: seat is from 1 to ${maxSeats}, not ${seat}`);
    }
    if (load !== undefined && !(load instanceof Uint8Array && load.length > 0)) {
      throw new TypeError("tickwire: load is the Uint8Array that save() returned");
    }
    if (!module.has("peer")) {
      const text = "the game's WebAssembly was built without the code for peers: build it again";
      throw new Reason(Code.Mismatch, text);
    }
    const webRTC = !relayOnly && "RTCPeerConnection" in globalThis;
    check(this.module.pass("offer", load ?? "", seat));
    check(module.call("peer", +spectate, +webRTC, +allowHidden, timeout));
  }

  members(): Member[] {
    const members: Member[] = [];
    for (const answers = this.module.call("peers"); ; ) {
      const [id, seat, spectator, direct] = answer(answers);
      if (id === undefined) return members;
      members.push({ id, seat, spectator: spectator !== 0, direct: direct !== 0 });
    }
  }

  latestTick(): number {
    return this.confirmed().a;
  }

  hash(): string {
    return this.confirmed().text().padStart(hashDigits, "0");
  }

  setPaused(paused: boolean): void {
    check(this.module.call("pause", Number(paused)));
  }

  pausedBy(): number {
    return answer(this.module.call("pausedBy"))[0] ?? 0;
  }

  save(): Uint8Array<ArrayBuffer> {
    const answer = this.module.call("save");
    if (!answer.next()) throw this.module.crash;
    if (answer.kind !== PeerNotice.Saved) throw new Reason(answer.a, answer.text());
    return answer.bytes().slice();
  }

  private confirmed(): Notices {
    const answer = this.module.call("hash");
    if (!answer.next()) throw this.module.crash;
    return answer;
  }

  protected override hear(notice: Notices): (() => void) | undefined {
    const { a, b } = notice;
    switch (notice.kind) {
      case PeerNotice.Ice: {
        const [urls, username, credential] = notice.text().split("\0");
        this.iceServers.push({ urls, username, credential });
        return undefined;
      }
      case PeerNotice.Welcome:
        [this.id, this.seats] = [a, b];
        return undefined;
      case PeerNotice.Waiting:
        return () => this.tellWaiting(a, b !== 0);
      case PeerNotice.Meet:
        if (b) this.negotiate(a);
        return undefined;
      case PeerNotice.Part:
        return () => this.part(a);
      case PeerNotice.Signal: {
        const text = notice.text();
        return () => this.negotiations.get(a)?.hear(text);
      }
      case PeerNotice.Drop: {
        const reason = new Reason(b, notice.text());
        return () => this.post("on", "drop", a, reason);
      }
      case PeerNotice.TooLarge: {
        const reason = new Reason(Code.TooLarge, notice.text());
        return () => this.post("on", "tooLarge", reason);
      }
      case PeerNotice.Replay:
        this.replay = notice.bytes().slice();
        return undefined;
      case PeerNotice.Desync: {
        const desync: Desync = {
          tick: a,
          member: b,
          difference: notice.text(),
          replay: this.replay,
        };
        return () => this.post("on", "desync", desync);
      }
      default:
        if (notice.kind === Notice.Ready) this.watchPage();
        return super.hear(notice);
    }
  }

  protected override closed(reason: Reason): void {
    // Go parts from each member once its last messages are out, unless it has crashed.
    if (this.module.crash) for (const member of this.negotiations.keys()) this.part(member);
    this.listening.abort();
    if (this.pageGone) addEventListener("pageshow", () => super.closed(reason), { once: true });
    else super.closed(reason);
  }

  /**
   * Tells the others when the page goes, so that they hold the seat and do not wait out its silence. The
   * page's own code hears nothing of that, unless the browser brings the page back.
   */
  private watchPage(): void {
    const goAway = () => {
      this.pageGone = true;
      this.driver.close(new Reason(Code.Lost, "the page was left"));
    };
    globalThis.addEventListener?.("pagehide", goAway, { signal: this.listening.signal });
  }

  private negotiate(member: number): void {
    const { driver, module } = this;
    const negotiation = new Negotiation({
      leads: this.id < member,
      iceServers: this.iceServers,
      signal: (text) => driver.take(module.pass("signal", text, member)),
      opened: (path) =>
        driver.take(module.call("direct", member, driver.adopt(path), performance.now())),
    });
    this.negotiations.set(member, negotiation);
  }

  private part(member: number): void {
    this.negotiations.get(member)?.close();
    this.negotiations.delete(member);
  }

  private tellWaiting(players: number, canStart: boolean): void {
    const { driver, module, options, seats } = this;
    if (driver.reason) return;
    const start = () => driver.take(module.call("begin"));
    // As a task of its own, so that what it throws does not cut the driver short.
    queueMicrotask(() => options.onWaiting?.({ players, seats, canStart, start }));
  }
}

/** Throws the answer to a call that has one only if it fails. */
function check(failure: Notices): void {
  if (failure.next()) throw new Reason(failure.a, failure.text());
}
