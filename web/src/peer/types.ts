// What the client for peers adds to the API.

import type { Client, Unsubscribe } from "../client.ts";
import type { FullClient } from "../full/client.ts";
import type { FullOptions } from "../full/prepare.ts";
import type { GameTypes } from "../schema.ts";
import type { Reason } from "../transport/connection.ts";

/** How to join a match between peers. */
export interface PeerOptions extends Omit<FullOptions, "replay" | "follow"> {
  /** The `id` of a room that matchmaking has made with the mode "lockstep" or "rollback". */
  room: string;
  /** True keeps to the server's relay, so that the others never learn this player's address. */
  relayOnly?: boolean | undefined;
  /** True accepts a game with hidden state, though every peer will hold all of it. */
  allowHidden?: boolean | undefined;
  /** How many milliseconds a player may be silent before being dropped. The default is 3,000. */
  timeout?: number | undefined;
  /**
   * A match from `save()`, to go on with in a private room. If several players bring one, the first to
   * come decides. One that cannot be loaded rejects with `Code.Malformed`.
   */
  load?: Uint8Array | undefined;
  /**
   * The seat to take in a match that is loaded, whoever brings the save. The default is that of the
   * player who saved `load`, and otherwise any that is left.
   */
  seat?: number | undefined;
  /** Gives up the wait for the match to start. The promise then rejects with `Code.Left`. */
  signal?: AbortSignal | undefined;
  /** Called on entering the room, and as others come and go, until the match starts. */
  onWaiting?: ((waiting: Waiting) => void) | undefined;
}

/** A room whose match has yet to start. */
export interface Waiting {
  /** Those who have come to play, this player included. */
  players: number;
  seats: number;
  /** Whether this player has been there longest, without which `start` does nothing. */
  canStart: boolean;
  /** Starts with those who are there. */
  start(): void;
}

/** Another member of the match. */
export interface Member {
  /** Never used again in the room. */
  id: number;
  /** Zero if it has none. */
  seat: number;
  spectator: boolean;
  /** Whether packets now go straight to it, over WebRTC, and not through the relay. */
  direct: boolean;
}

/** A confirmed tick on which this peer's state differs from another's. */
export interface Desync {
  /** The first. */
  tick: number;
  /** The other's {@link Member.id}. */
  member: number;
  /** The first entity and field that differ: "Ships[1:4].Ammo: 7 against 8", with ours first. */
  difference: string;
  /** A replay file of the last few seconds, as they went here. */
  replay: Uint8Array<ArrayBuffer>;
}

/** One member's part in a match between peers. */
export interface PeerClient<G extends GameTypes> extends Client<G>, Pick<FullClient<G>, "setLink"> {
  /** Returns the other members. */
  members(): Member[];
  /** Returns the tick of `latest()`, which is the last one once the match has ended. */
  latestTick(): number;
  /** Returns a hash of the state after that tick: 16 hexadecimal digits, the same on every peer. */
  hash(): string;
  /**
   * Stops the match for everyone, or lets it go on. Any player may do either, and all stop on one
   * tick. Throws a {@link Reason} if this member has no seat.
   */
  setPaused(paused: boolean): void;
  /** Returns the seat of the player who paused the match, once it has stopped, and otherwise zero. */
  pausedBy(): number;
  /**
   * Returns the match as of `latestTick()`, for the option `load`. Throws a {@link Reason} before the
   * first tick, and once the match is over.
   */
  save(): Uint8Array<ArrayBuffer>;
  /** Reports each time that this peer cannot send another the state, because of its size. */
  onTooLarge(handler: (reason: Reason) => void): Unsubscribe;
  /** Reports each desync. Unless the room repairs them, `onClose` follows with `Code.Crashed`. */
  onDesync(handler: (desync: Desync) => void): Unsubscribe;
  /**
   * Reports each player who leaves or is dropped, and why. After `Code.Lost` or `Code.Timeout` the seat
   * is held for a while.
   */
  onDrop(handler: (seat: number, reason: Reason) => void): Unsubscribe;
}
