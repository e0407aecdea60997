// The thin client's side of the protocol, with no sockets or timers of its own.

import { Reader } from "../bits.ts";
import { type Client, noStats, type Stats, type Ticks } from "../client.ts";
import type { Dialed } from "../dial.ts";
import type { ObjectWorld } from "../objects.ts";
import * as protocol from "../protocol.ts";
import { Kind } from "../protocol.ts";
import type { GameTypes, Schema } from "../schema.ts";
import { Observable } from "../snapshots.ts";
import { Stage } from "../stage.ts";
import { Code, type Connection, Reason } from "../transport/connection.ts";
import { Keepalive } from "./keepalive.ts";
import { Mailbox } from "./mailbox.ts";
import { Playback } from "./playback.ts";
import { Replica } from "./replica.ts";
import { Scene, type Stream } from "./scene.ts";

/** An input goes with each ack. Between those a changed one is sent, this many ms apart at least. */
export const fastestInput = 30;
/** An unchanged one is sent after this long. */
const slowestInput = 250;
/** How many milliseconds without a word it takes to think a connection dead. */
const silence = 6000;
/** After this many milliseconds without a drawing, as in a hidden tab, arrivals move the picture. */
const undrawn = 250;

/** What a session needs from around it. */
export interface Host {
  /** Returns the time in milliseconds. */
  now(): number;
  /** Takes the resume token of each Welcome. */
  welcomed(resume: string): void;
  /** The world has been seen for the first time. */
  ready(): void;
  /** The connection has ended: give the session another, or end it. A transfer has a token for that. */
  redial(onward?: string): void;
  closed(reason: Reason): void;
}

/** What lasts for one connection. */
export interface Link {
  readonly connection: Connection;
  readonly keepalive: Keepalive;
  /** Set by the Welcome. */
  stream: Stream | undefined;
  inputs: number;
  inputAt: number;
}

/** One player's stay in a room, over one connection after another. */
export class Session<G extends GameTypes> extends Observable<G> implements Client<G> {
  seat = 0;
  room = "";
  resumed = false;

  /** Why the session has ended, if it has. */
  reason: Reason | undefined;

  protected readonly stage: Stage<G>;
  protected readonly scene: Scene<G>;
  protected readonly mail = new Mailbox();
  protected link: Link | undefined;
  /** The resume token that leads to the next room, if a transfer is under way. */
  protected onward: string | undefined;
  readonly #hash: string;
  readonly #host: Host;
  readonly #configs: protocol.Configs = new Map();
  /** The connection has broken, and no other has been welcomed. */
  #lost = false;
  #drawnAt = Number.NEGATIVE_INFINITY;
  #rewinds = false;
  #bytesDown = 0;
  #bytesUp = 0;

  /** Given another client's stage, it plays in that client's name. */
  constructor(schema: Schema<G>, host: Host, stage?: Stage<G>) {
    super();
    this.#hash = schema.hash;
    this.#host = host;
    this.stage = stage ?? new Stage(schema, this);
    this.scene = new Scene(this.stage);
  }

  setInput(input: G["input"]): void {
    this.stage.controls.set(input, this.#onScreen());
    this.#offerInput(this.#host.now());
  }

  command(name: string, command: unknown): void {
    this.#mailOut(protocol.writeMail(this.stage.layouts, Kind.Command, name, command));
  }

  send(name: string, message: unknown): void {
    this.#mailOut(protocol.writeMail(this.stage.layouts, Kind.Message, name, message));
  }

  world(): G["world"] {
    this.#drawnAt = this.#host.now();
    this.scene.show(this.#drawnAt / 1000, true);
    return this.scene.world();
  }

  newest(): ObjectWorld<G> {
    return this.scene.newest();
  }

  ticks(): Ticks {
    const tick = this.scene.tick();
    return { interpolated: tick, predicted: tick };
  }

  stats(): Stats {
    return {
      ...noStats,
      transport: "ws",
      rtt: this.link?.keepalive.rtt ?? 0,
      bytesDown: this.#bytesDown,
      bytesUp: this.#bytesUp,
      interpolationDelay: 1000 * (this.scene.stream?.playback.delay() ?? 0),
    };
  }

  close(): void {
    this.end(new Reason(Code.Left));
  }

  /** Greets the server on a new connection, which must be a stream. */
  connect({ connection, ticket }: Dialed): void {
    const keepalive = new Keepalive(this.#host.now());
    const link: Link = { connection, keepalive, stream: undefined, inputs: 0, inputAt: 0 };
    this.link = link;
    connection.onmessage = (message) => this.link === link && this.receive(link, message);
    connection.onclose = (reason) => this.link === link && this.broke(reason);
    const configs = this.stage.layouts.config && this.#configs;
    this.transmit(protocol.writeHello(this.#hash, this.mail.received, ticket, configs));
  }

  /** Does what has come due. Every arrival calls it, since a hidden tab's timers barely run. */
  update(): void {
    const now = this.#host.now();
    const link = this.link;
    if (link && now - link.keepalive.heard > silence) {
      this.broke(new Reason(Code.Timeout, `the server has been silent for ${silence / 1000}s`));
    } else if (link?.stream) {
      this.#offerInput(now);
      const ping = link.keepalive.ping(now, this.mail.received);
      if (ping) this.transmit(ping);
    }
    if (now - this.#drawnAt > undrawn) this.scene.show(now / 1000, false);
  }

  /** Ends the session, if it has not ended, and tells the server why. */
  end(reason: Reason, beforeNotice?: () => void): void {
    if (this.reason) return;
    this.reason = reason;
    this.#host.closed(reason);
    this.drop(reason);
    beforeNotice?.();
    this.stage.emitter.post("on", "close", reason);
  }

  protected broke(reason: Reason): void {
    if (this.onward && this.link?.stream) {
      this.#host.redial(this.onward);
      this.drop(reason);
      return;
    }
    if (!this.seat || (reason.code !== Code.Lost && reason.code !== Code.Timeout)) {
      this.end(reason);
      return;
    }
    const first = !this.#lost;
    this.#lost = true;
    this.#host.redial();
    this.drop(reason);
    if (first && !this.reason) this.stage.emitter.post("on", "connection", false);
  }

  protected drop({ code }: Reason): void {
    const link = this.link;
    this.link = undefined;
    link?.connection.close(code);
    this.scene.deliver(Number.POSITIVE_INFINITY);
  }

  protected transmit(message: Uint8Array): void {
    this.#bytesUp += message.length;
    this.link?.connection.send(message);
  }

  #mailOut(message: Uint8Array): void {
    if (this.reason) throw this.reason;
    this.mail.keep(message);
    if (this.link?.stream) this.transmit(message);
  }

  /** Sends an input if one is due between snapshots. */
  #offerInput(now: number): void {
    const link = this.link;
    if (!link?.stream) return;
    const waited = now - link.inputAt;
    const repeat = link.stream.timing.rate > 0 && waited >= slowestInput;
    if (!link.inputs || repeat || (waited >= fastestInput && this.stage.controls.changed())) {
      this.sendInput(link, now);
    }
  }

  /** Returns the moment that is drawn, if the server wants to know it. */
  #onScreen(): protocol.Sight | undefined {
    return this.#rewinds ? this.scene.sight : undefined;
  }

  protected sendInput(link: Link, now: number): void {
    const ack = link.stream?.replica.sequence ?? 0;
    const { row, sight } = this.stage.controls.sample(this.#onScreen());
    link.inputAt = now;
    this.transmit(protocol.writeInput(this.stage.layouts.input, ack, ++link.inputs, row, sight));
  }

  protected acknowledge(link: Link): void {
    this.transmit(protocol.writeAck(link.stream?.replica.sequence ?? 0));
  }

  protected receive(link: Link, message: Uint8Array): void {
    this.#bytesDown += message.length;
    try {
      this.#handle(link, new Reader(message), this.#host.now());
    } catch (error) {
      if (!(error instanceof Reason)) throw error;
      this.end(error);
    }
    this.update();
  }

  #handle(link: Link, r: Reader, now: number): void {
    const layouts = this.stage.layouts;
    const mail = this.mail;
    const scene = this.scene;
    const { stream, keepalive } = link;
    const kind = protocol.readKind(r);
    const quiet = now - keepalive.heard;
    keepalive.heard = now;
    if (!stream) {
      if (kind !== Kind.Welcome) protocol.unexpected();
      keepalive.rtt = quiet;
      this.#welcome(link, protocol.readWelcome(r, layouts, this.#configs), now);
    } else if (kind === Kind.Snapshot) {
      this.#snapshot(link, stream, r, now);
    } else if (kind === Kind.Events) {
      scene.queue(protocol.readEvents(r, layouts, stream.replica.snapshot, stream.timing));
    } else if (kind === Kind.Ping || kind === Kind.Pong) {
      const beat = protocol.readHeartbeat(r);
      mail.ack(beat.received);
      if (kind === Kind.Pong) keepalive.pong(beat, now);
      else this.transmit(protocol.writeHeartbeat(Kind.Pong, beat.number, mail.received));
    } else if (kind === Kind.Message) {
      const { name, value } = protocol.readTyped(r, layouts.messages);
      r.end();
      mail.received++;
      this.stage.emitter.post("onMessage", name, value, 0);
    } else if (kind === Kind.Command) {
      const { name, value } = protocol.readTyped(r, layouts.commands);
      r.end();
      mail.received++;
      this.stage.emitter.post("onDiscard", name, value);
    } else if (kind === Kind.Transfer) {
      this.onward = r.text(protocol.maxToken);
      r.end();
    } else if (kind === Kind.End) {
      const result = r.bit() ? protocol.readTyped(r, layouts.messages).value : undefined;
      r.end();
      scene.ended = true;
      scene.show(now / 1000, false);
      const announce = () => this.stage.emitter.post("on", "end", result);
      if (!this.onward) this.end(new Reason(Code.Ended), announce);
      else {
        this.broke(new Reason(Code.Ended));
        announce();
      }
    } else {
      protocol.unexpected();
    }
  }

  #welcome(link: Link, welcome: protocol.Welcome, now: number): void {
    const mail = this.mail;
    const { timing, sights } = welcome;
    const again = this.seat !== 0;
    const same = welcome.resumed && welcome.room === this.room && welcome.seat === this.seat;
    const moved = again && (!same || !!this.onward);
    const wasLost = this.#lost;
    const unrun: protocol.Typed[] = [];
    this.#rewinds = sights;
    this.onward = undefined;
    if (moved) this.scene.clear();
    if (!again || moved) {
      this.stage.setConfig(welcome.config);
      this.room = welcome.room;
      this.resumed = welcome.resumed;
      // Commands were meant for the old world, in which the same seats and IDs were other things.
      for (const message of mail.restart(welcome.received)) {
        const r = new Reader(message);
        if (protocol.readKind(r) !== Kind.Command) mail.keep(message);
        else unrun.push(protocol.readTyped(r, this.stage.layouts.commands));
      }
    }
    // A room that was restored after a crash has gone back, and its counts with it.
    this.seat = welcome.seat;
    mail.received = welcome.sent;
    const replica = new Replica(this.stage.layouts, timing, welcome.snapshot);
    link.stream = { timing, replica, playback: new Playback(timing.seconds, now / 1000) };
    this.#lost = false;
    this.#host.welcomed(welcome.resume);
    for (const message of mail.resume(welcome.received)) this.transmit(message);
    if (wasLost) this.stage.emitter.post("on", "connection", true);
    if (moved) this.stage.emitter.post("on", "transfer", this.room);
    for (const { name, value } of unrun) this.stage.emitter.post("onDiscard", name, value);
  }

  #snapshot(link: Link, stream: Stream, r: Reader, now: number): void {
    const { replica, playback } = stream;
    const before = replica.snapshots.at(-1);
    const last = replica.apply(r);
    if (replica.snapshot !== before?.snapshot) playback.arrived(replica.snapshot, now / 1000);
    if (!last) return;
    const first = !this.scene.stream;
    this.scene.touch(stream);
    this.touch();
    if (stream.timing.rate > 0) this.sendInput(link, now);
    else this.acknowledge(link);
    if (first) this.#host.ready();
  }
}
