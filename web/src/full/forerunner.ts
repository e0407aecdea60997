import { Kind } from "../protocol.ts";
import type { GameTypes, Schema } from "../schema.ts";
import type { Stage } from "../stage.ts";
import { type Host, type Link, Session } from "../thin/session.ts";
import { Code, Reason } from "../transport/connection.ts";

/** What the full client goes on from. Go's session.Handover has the details. */
export interface Legacy {
  readonly welcome: Uint8Array;
  readonly received: number;
  readonly acked: number;
  /** The mail that the server has not acknowledged. */
  readonly waiting: readonly Uint8Array[];
}

/** The client whose place a forerunner keeps. */
export interface Heir {
  /** The seat, the room or `latest()` may have changed. */
  changed(): void;
  /** A handover that was under way cannot go on, as the forerunner's connection has ended. */
  interrupted(): void;
}

/** How far a handover has got. */
enum Phase {
  Playing,
  /** It sends no input, and holds the mail that comes. It may yet play again. */
  Paused,
  /** The full client has the seat. This one still draws, and reads what its connection has left. */
  Yielded,
  /** The full client draws too. */
  Retired,
}

/** The thin session that plays until the full client can, and then gives way to it step by step. */
export class Forerunner<G extends GameTypes> extends Session<G> {
  readonly #heir: Heir;
  #phase = Phase.Playing;
  #welcome: Uint8Array = new Uint8Array();
  /** The full client's Hello does not count this mail, so the server sends it there again. */
  readonly #held: Uint8Array[] = [];
  /** The connection that the server may close as replaced, by the full client's. */
  #contested: Link | undefined;
  /** It has done so while this session was paused. */
  #replaced = false;
  /** When an input last went out that was not the one before. */
  #changedAt = Number.NEGATIVE_INFINITY;
  #pausedAt = 0;
  #onsettled: (() => void) | undefined;

  constructor(schema: Schema<G>, host: Host, stage: Stage<G>, heir: Heir) {
    const welcomed = (resume: string) => {
      host.welcomed(resume);
      heir.changed();
    };
    super(schema, { ...host, welcomed }, stage);
    this.#heir = heir;
  }

  /** Stands for the connection, if it is one that can be handed over. */
  get steady(): object | undefined {
    return this.link?.stream && this.link.stream === this.scene.stream && !this.onward
      ? this.link
      : undefined;
  }

  /**
   * Stops sending inputs, and calls back once the server has them all. It does not read what is
   * still on its way when the full client's Hello comes.
   */
  pause(settled: (legacy: Legacy) => void): void {
    const link = this.link as Link;
    while (this.stage.controls.changed()) this.sendInput(link, performance.now());
    this.#phase = Phase.Paused;
    this.#onsettled = () => {
      this.#onsettled = undefined;
      this.#contested = link;
      const { received, acked, waiting } = this.mail;
      settled({ welcome: this.#welcome, received, acked, waiting });
    };
    this.#pausedAt = performance.now();
    if (this.#changedAt < link.keepalive.answered) this.#onsettled();
    else this.transmit(link.keepalive.pingNow(this.#pausedAt, this.mail.received));
  }

  /** Plays on after a pause that has led nowhere. */
  playOn(): void {
    if (this.#phase !== Phase.Paused) return;
    const link = this.link;
    this.#phase = Phase.Playing;
    this.#onsettled = undefined;
    for (const message of this.#held.splice(0)) if (link) super.receive(link, message);
    if (this.#replaced) this.broke(new Reason(Code.Replaced));
    this.#replaced = false;
  }

  /** Leaves the seat to the full client. */
  yieldSeat(): void {
    this.#phase = Phase.Yielded;
  }

  /** Leaves the stage to it. Events may still come, if the old connection is the slower. */
  retire(): void {
    this.#phase = Phase.Retired;
    this.reason ??= new Reason(Code.Replaced);
    this.scene.stream = undefined;
    this.scene.deliver(Number.POSITIVE_INFINITY);
  }

  /** Ends a session that has yielded, with no word to the page. */
  dismiss(reason: Reason): void {
    this.reason ??= reason;
    this.drop(reason);
  }

  override end(reason: Reason, beforeNotice?: () => void): void {
    if (this.#phase >= Phase.Yielded) this.dismiss(reason);
    else super.end(reason, beforeNotice);
  }

  protected override touch(): void {
    this.#heir.changed();
  }

  protected override sendInput(link: Link, now: number): void {
    if (this.#phase === Phase.Playing) {
      if (this.stage.controls.changed()) this.#changedAt = now;
      super.sendInput(link, now);
    } else {
      link.inputAt = now;
      this.acknowledge(link);
    }
  }

  protected override receive(link: Link, message: Uint8Array): void {
    const kind = message[0];
    const mail = kind === Kind.Message || kind === Kind.Command;
    if (kind === Kind.Welcome) this.#welcome = message;
    if (this.#phase === Phase.Paused && (kind === Kind.End || kind === Kind.Transfer)) {
      this.#heir.interrupted();
    }
    if (mail && this.#phase !== Phase.Playing) {
      this.#held.push(message);
    } else if (this.#phase !== Phase.Retired || kind === Kind.Events) {
      super.receive(link, message);
    }
    if (this.#phase === Phase.Retired) this.scene.deliver(Number.POSITIVE_INFINITY);
    if (link.keepalive.answered >= this.#pausedAt) this.#onsettled?.();
  }

  protected override broke(reason: Reason): void {
    const replaced = reason.code === Code.Replaced && this.link === this.#contested;
    if (this.#phase >= Phase.Yielded) {
      this.link?.connection.close(Code.Lost);
      this.link = undefined;
    } else if (this.#phase === Phase.Paused && replaced) {
      this.#replaced = true; // the full client's Welcome is on its way
    } else {
      if (this.#phase === Phase.Paused) this.#heir.interrupted();
      // If it was another page that took the seat, the server says so again.
      if (this.link) super.broke(replaced ? new Reason(Code.Lost) : reason);
    }
  }
}
