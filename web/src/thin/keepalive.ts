import { type Heartbeat, Kind, writeHeartbeat } from "../protocol.ts";

/** The milliseconds between pings. */
const pingEvery = 2000;
/** How many messages may arrive before a ping goes out to acknowledge them. */
const ackEvery = 64;
/** How many pings are remembered: a slow answer may come after later pings. It divides 256. */
const remembered = 8;

/** Keeps a connection alive, and measures its round trip. Its times are in milliseconds. */
export class Keepalive {
  /** Smoothed. */
  rtt = 0;
  /** When anything last arrived. */
  heard: number;
  /** When the newest ping that has had its answer was sent. The server has all that went before. */
  answered = 0;
  #number = 0;
  readonly #sent: number[] = [Number.NEGATIVE_INFINITY];
  #reported = 0;

  constructor(now: number) {
    this.heard = now;
  }

  /** Returns a ping if one is due, given the mailbox's count. */
  ping(now: number, received: number): Uint8Array | undefined {
    const early = now - this.#sent[this.#number % remembered] < pingEvery;
    return early && received - this.#reported < ackEvery ? undefined : this.pingNow(now, received);
  }

  pingNow(now: number, received: number): Uint8Array {
    this.#sent[++this.#number % remembered] = now;
    this.#reported = received;
    return writeHeartbeat(Kind.Ping, this.#number, received);
  }

  pong({ number, held }: Heartbeat, now: number): void {
    const sent = this.#sent[number % remembered];
    if (((this.#number - number) & 255) >= remembered || !Number.isFinite(sent)) return;
    this.answered = sent;
    this.rtt += (Math.max(now - sent - held, 0) - this.rtt) / 3;
  }
}
