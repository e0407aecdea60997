// Gives the game's module what it cannot have of its own: sockets and a heartbeat.

import type { Dialed, Dialer } from "../dial.ts";
import { Code, type Connection, Reason } from "../transport/connection.ts";
import type { Module } from "./module.ts";
import { Notice, type Notices } from "./notices.ts";

/** After this many milliseconds without a frame, the page is taken to be hidden or busy. */
const frameTimeout = 40;
/** The milliseconds between heartbeats. A hidden page gets one a second at best. */
const heartbeat = 15;
/** The same under a simulated link, whose packets leave on a heartbeat. */
const quickHeartbeat = 4;
/**
 * An update between frames waits `restFactor` times as long as the last update took beyond
 * `cheapUpdate` milliseconds, and at most `longestRest`. A slow device would otherwise roll back for
 * each message, fall further behind, and so have further to roll back.
 */
const restFactor = 4;
const cheapUpdate = 2;
const longestRest = 200;

/**
 * Reads a notice that is for the page. The notice is gone when any code of the page's may run, so
 * this only copies what it needs, and returns the function that acts on it.
 */
export type NoticeHandler = (notice: Notices) => (() => void) | undefined;

/** Keeps a module's session going. */
export class Driver {
  /** Whether the newest connection is one of datagrams. */
  lossy = false;
  /** Whether the link is simulated. */
  impaired = false;
  /** Why the session has ended, if it has. */
  reason: Reason | undefined;
  /** Is called after each update of the session. */
  onupdate: (() => void) | undefined;
  readonly #module: Module;
  readonly #dialer: Dialer;
  readonly #hear: NoticeHandler;
  readonly #onclose: (reason: Reason) => void;
  /** The connection in use, and any that are still closing. */
  readonly #sockets = new Map<number, Connection>();
  #opened = 0;
  #lastFrame = Number.NEGATIVE_INFINITY;
  #restUntil = Number.NEGATIVE_INFINITY;
  readonly #actions: (() => void)[] = [];

  constructor(
    module: Module,
    dialer: Dialer,
    hear: NoticeHandler,
    onclose: (reason: Reason) => void,
  ) {
    this.#module = module;
    this.#dialer = dialer;
    this.#hear = hear;
    this.#onclose = onclose;
  }

  /** Updates the session for a frame. */
  frame(): void {
    this.#lastFrame = performance.now();
    this.#update(this.#lastFrame);
  }

  /** Ends the session, and tells the server why. */
  close({ code, text }: Reason): void {
    this.take(this.#module.pass("close", text, code));
  }

  /** Acts on a call's notices. */
  take(notices: Notices): void {
    const actions = this.#actions;
    const nested = actions.length > 0; // a handler has made the call: its actions queue behind
    while (notices.next()) {
      const action = this.#read(notices);
      if (action) actions.push(action);
    }
    if (this.#module.crash) this.#abandon(this.#module.crash);
    if (nested) return;
    for (const action of actions) action();
    actions.length = 0;
  }

  #read(notice: Notices): (() => void) | undefined {
    switch (notice.kind) {
      case Notice.Transmit:
        this.#sockets.get(notice.a)?.send(notice.bytes());
        break;
      case Notice.HangUp:
        this.#hangUp(notice.a, notice.b);
        break;
      case Notice.Token:
        this.#dialer.remember(notice.text());
        break;
      case Notice.Redial:
        this.#dialer.redial(notice.a ? notice.text() : undefined).then(
          (dialed) => this.open(dialed),
          (reason: Reason) => this.close(reason),
        );
        break;
      case Notice.Closed:
        this.#end(new Reason(notice.a, notice.text()));
        break;
      default:
        return this.#hear(notice);
    }
    return undefined;
  }

  /** Gives the session a connection. The first starts it. */
  open({ connection, ticket }: Dialed): void {
    const { lossy, maxSize } = connection;
    const id = this.adopt(connection);
    this.lossy = lossy;
    this.take(this.#module.pass("open", ticket, id, Number(lossy), maxSize, performance.now()));
  }

  /** Joins a connection to the module, and returns the number by which to tell the module of it. */
  adopt(connection: Connection): number {
    const module = this.#module;
    const id = ++this.#opened;
    this.#sockets.set(id, connection);
    connection.onmessage = (message) => {
      this.take(module.pass("receive", message, id, performance.now()));
      this.#keepUp();
    };
    // A send can close the connection, and that must not overwrite the notices being read.
    connection.onclose = ({ code, text }) =>
      queueMicrotask(() => {
        this.take(module.pass("ended", text, id, code));
        this.#keepUp();
      });
    return id;
  }

  #hangUp(id: number, code: Code): void {
    this.#sockets.get(id)?.close(code);
    this.#sockets.delete(id);
  }

  /** Stands in for frames that have stopped, so that the player keeps the seat. */
  #keepUp(): void {
    const now = performance.now();
    if (now - this.#lastFrame > frameTimeout && now >= this.#restUntil) this.#update(now);
  }

  #update(now: number): void {
    const notices = this.#module.call("update", now);
    const end = performance.now();
    this.#restUntil = end + Math.min(restFactor * (end - now - cheapUpdate), longestRest);
    this.onupdate?.();
    this.take(notices);
  }

  /** Starts the heartbeat, which goes on until the session and its connections have ended. */
  readonly beat = (): void => {
    this.take(this.#module.call("pump", performance.now()));
    this.#keepUp();
    if (this.reason && this.#sockets.size === 0) return;
    setTimeout(this.beat, this.impaired ? quickHeartbeat : heartbeat);
  };

  /** Closes up after Go code that can no longer do so. */
  #abandon(reason: Reason): void {
    for (const id of this.#sockets.keys()) this.#hangUp(id, Code.Crashed);
    this.#end(reason);
  }

  #end(reason: Reason): void {
    if (this.reason) return;
    this.reason = reason;
    this.#actions.push(() => this.#onclose(reason));
  }
}
