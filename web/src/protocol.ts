// The messages of docs/internals/protocol.md, as a client on a stream writes and reads them.

import { malformed, type Reader, Writer } from "./bits.ts";
import { coarse, exact, type Layout, type Layouts } from "./layout.ts";
import { pack } from "./pack.ts";
import type { Schema } from "./schema.ts";
import { unpack } from "./unpack.ts";
import { readValue, writeValue } from "./value.ts";

/** The first byte of each message but a snapshot, which is marked by a first bit of 1. */
export enum Kind {
  Snapshot = 0,
  Hello = 1,
  Welcome = 2,
  Input = 3,
  Ping = 4,
  Pong = 5,
  Command = 6,
  Message = 7,
  Events = 8,
  End = 9,
  Transfer = 10,
}

export const version = 2;
/** Returns the build that a thin client names in a join. */
export const thinBuild = ({ hash }: Schema): string => `${version}.${hash}`;
/** The widths of counters that travel as their low bits. */
const sequenceBits = 15;
const snapshotBits = 16;
const inputBits = 16;
/** Limits on the strings of the handshake, in bytes. */
const maxRoom = 64;
export const maxToken = 8 << 10;
/** A client names up to this many configs that it holds, each by an ID of so many bits. */
const maxConfigs = 4;
const configIDBits = 48;
/** The precision of a Pong's waiting time, in milliseconds. */
const heldUnit = 0.1;
/** Bounds the snapshots between the two of a sight, and how many such spans it may extrapolate by. */
const maxSightSpan = 255;
/** A sight's fraction at its second snapshot. */
export const sightScale = 1024;

/** A moment as it is drawn: a fraction of the way from one snapshot to another, or past it. */
export interface Sight {
  from: number;
  to: number;
  /** A whole number of 1/{@link sightScale}, so that the server can rebuild what was drawn. */
  fraction: number;
}

/** How often a room ticks and sends. Snapshot n is the state after tick n × interval. */
export interface Timing {
  /** Ticks a second; zero if turn-based. */
  readonly rate: number;
  readonly interval: number;
  /** What the game calls tick 0 of this connection, in 32 bits. */
  readonly origin: number;
  /** The time between snapshots; zero if turn-based. */
  readonly seconds: number;
}

/** The configs that a client holds by their IDs, with the one used last at the end. */
export type Configs = Map<number, readonly number[]>;

/** The server's first message. */
export interface Welcome {
  readonly seat: number;
  readonly resumed: boolean;
  /** Inputs must say what the player saw. */
  readonly sights: boolean;
  readonly timing: Timing;
  readonly snapshot: number;
  /** The commands and messages that earlier connections carried to and from the server. */
  readonly received: number;
  readonly sent: number;
  readonly room: string;
  readonly resume: string;
  readonly config: readonly number[];
}

function begin(kind: number): Writer {
  const w = new Writer();
  w.bits(kind, 8);
  return w;
}

export function readKind(r: Reader): number {
  return r.bit() ? Kind.Snapshot : r.bits(7) || unexpected();
}

export function unexpected(): never {
  return malformed("the message is of an unknown or unexpected kind");
}

/** Returns a Hello. It has configs only if the game has one. */
export function writeHello(
  hash: string,
  received: number,
  ticket: string,
  configs?: Configs,
): Uint8Array {
  const w = begin(Kind.Hello);
  w.bits(version, 8);
  for (const digit of hash) w.bits(Number.parseInt(digit, 16), 4);
  w.bits(0, 1); // this client does not predict
  w.number(received);
  w.text(ticket);
  if (configs) w.golomb(configs.size, 0);
  for (const id of configs?.keys() ?? []) w.bits(id, configIDBits);
  return w.bytes();
}

/** Reads a config, unless it is among those held, and adds it to them. */
function readConfig(r: Reader, layout: Layout, held: Configs): readonly number[] {
  const id = r.bits(configIDBits);
  const config = r.bit() ? (held.get(id) ?? unexpected()) : readValue(r, layout);
  held.delete(id);
  if (held.size === maxConfigs) held.delete([...held.keys()][0]);
  held.set(id, config);
  return config;
}

export function readWelcome(r: Reader, layouts: Layouts, configs: Configs): Welcome {
  const seat = r.bits(16);
  const resumed = !!r.bit();
  const sights = !!r.bit();
  const rate = r.bits(8);
  const interval = r.bits(8);
  const snapshot = r.bits(32);
  r.bits(32); // the origin's high half
  const origin = r.bits(32);
  r.bits(64); // the seed, which only a simulation needs
  const received = r.number();
  const sent = r.number();
  const room = r.text(maxRoom);
  const resume = r.text(maxToken);
  if (!seat || !interval) malformed("the seat or the send interval is zero");
  const config = layouts.config ? readConfig(r, layouts.config, configs) : [];
  r.end();
  const timing = { rate, interval, origin, seconds: rate && interval / rate };
  return { seat, resumed, sights, timing, snapshot, received, sent, room, resume, config };
}

/** Returns an Input message with an ack and one input. */
export function writeInput(
  layout: Layout,
  ack: number,
  number: number,
  row: readonly number[],
  sight: Sight | undefined,
): Uint8Array {
  const w = begin(Kind.Input);
  w.bits(ack, sequenceBits);
  w.golomb(1, 0);
  w.bits(number, inputBits);
  writeValue(w, layout, exact, row);
  if (sight) {
    w.bits(sight.from, snapshotBits);
    w.golomb(Math.min(sight.to - sight.from, maxSightSpan), 1);
    w.golomb(2 * Math.min(sight.fraction, maxSightSpan * sightScale), 10); // folded
  }
  return w.bytes();
}

/** Returns an Input message with only an ack. */
export function writeAck(ack: number): Uint8Array {
  const w = begin(Kind.Input);
  w.bits(ack, sequenceBits);
  w.golomb(0, 0);
  return w.bytes();
}

/** The body of a Ping or a Pong. */
export interface Heartbeat {
  readonly number: number;
  /** How many milliseconds the Ping waited to be answered. */
  readonly held: number;
  readonly received: number;
}

/** Returns a Ping or a Pong. This client answers at once, so it holds none. */
export function writeHeartbeat(kind: number, number: number, received: number): Uint8Array {
  const w = begin(kind);
  w.bits(number, 8);
  w.number(0);
  w.number(received);
  return w.bytes();
}

export function readHeartbeat(r: Reader): Heartbeat {
  const beat = { number: r.bits(8), held: r.number() * heldUnit, received: r.number() };
  r.end();
  return beat;
}

/** Checks a command or message, and returns it as a whole message of a kind. */
export function writeMail(
  layouts: Layouts,
  kind: Kind.Command | Kind.Message,
  name: string,
  value: unknown,
): Uint8Array {
  const sort = kind === Kind.Command ? "commands" : "messages";
  const layout = layouts[sort].find((type) => type.name === name);
  if (!layout) throw new RangeError(`tickwire: ${name} is not one of this game's ${sort}`);
  const w = begin(kind);
  w.golomb(layout.index, 0);
  writeValue(w, layout, coarse, pack(layout, value));
  return w.bytes();
}

/** An event or a message. */
export interface Typed {
  readonly name: string;
  readonly value: object;
}

export function readTyped(r: Reader, types: readonly Layout[]): Typed {
  const index = r.golomb(0); // not a place in the list, which leaves out the server's commands
  const layout = types.find((t) => t.index === index) ?? malformed("the schema has no such type");
  return { name: layout.name, value: unpack(layout, readValue(r, layout)) };
}

/** An event, and the tick on which it happened. */
export interface Timed extends Typed {
  readonly tick: number;
}

/** Reads the rest of an Events message, given the newest snapshot. */
export function readEvents(r: Reader, layouts: Layouts, newest: number, timing: Timing): Timed[] {
  const spare = 32 - snapshotBits;
  const snapshot = (newest + (((r.bits(snapshotBits) - newest) << spare) >> spare)) >>> 0;
  const last = snapshot * timing.interval;
  const events: Timed[] = [];
  while (r.bit()) events.push({ tick: last - r.count(last), ...readTyped(r, layouts.events) });
  r.end();
  return events;
}
