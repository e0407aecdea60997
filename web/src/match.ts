// Matchmaking. Every way gives a room, whose `id` any client then joins: `join(schema, { room: id })`.

import type { Options } from "./client.ts";
import { baseURL, pageBuild, postJSON, tokenOf, unreachable } from "./http.ts";
import { Code, Reason } from "./transport/connection.ts";

export { Code, Reason };

/** Who runs a room's simulation: the server, or its players as peers. */
export type Mode = "server" | "lockstep" | "rollback";

/** What a room is made with. With none of it, that is the server's usual room. */
export interface Settings {
  mode?: Mode | undefined;
  /** At most the server's, which is the default. Between peers, from 2 to 8. */
  seats?: number | undefined;
  /** The number of the game's bots, as far as people leave seats free. */
  bots?: number | undefined;
  /** What the game tells rooms apart by, such as a map or a title: at most 16, in 1,024 bytes. */
  properties?: Record<string, string> | undefined;
}

/** A room at one moment. */
export interface RoomInfo {
  /** What to join. If a seat was reserved, it ends in that seat's key, and is not to share. */
  id: string;
  mode: Mode;
  seats: number;
  bots: number;
  /** Players wrote these: show them with `textContent`, never as HTML. */
  properties: Record<string, string>;
  /** What to share to invite others to a private room. */
  code?: string;
  /** The people in the room, and those with a seat reserved. */
  players: number;
  private: boolean;
  locked: boolean;
  /** Whether the queue made the room. */
  queued: boolean;
}

/** Which public rooms to list. */
export interface Filter {
  mode?: Mode | undefined;
  /** These must all be among a room's. */
  properties?: Record<string, string> | undefined;
  /** The fewest free seats. A locked room has none. */
  free?: number | undefined;
  /** The most rooms in the page, up to 100. The default is 20. */
  limit?: number | undefined;
  /** The `next` of the page before. */
  after?: string | undefined;
}

export interface Page {
  rooms: RoomInfo[];
  /** The filter's `after` for the next page, unless this is the last. */
  next?: string;
}

/** A wish for a match. Here `bots` is the most seats that bots may fill after a wait. */
export interface Ticket extends Settings {
  /** A rating. A server may take it from the player's claims instead. */
  skill?: number | undefined;
  /** A secret that friends share. Each queues with it and their number, and all get one room. */
  party?: string | undefined;
  partySize?: number | undefined;
}

/** How a ticket is doing. */
export interface Progress {
  secondsLeft: number;
  /** How far from its own skill it now looks. */
  range: number;
  /** The members of its party who have yet to queue. */
  missing: number;
}

export interface QueueOptions {
  /** Cancels the ticket. The promise then rejects with `Code.Left`. */
  signal?: AbortSignal | undefined;
  /** Called once the ticket is in the queue, and then each second. */
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** One line of a reply. */
interface Answer {
  room?: RoomInfo;
  page?: Page;
  progress?: Progress;
  code?: number;
  error?: string;
}

/** How many milliseconds the server may be silent. A queue hears from it every second. */
const silenceTimeout = 15_000;

/**
 * Finds rooms on a server. A seat that a method reserves waits for 30 seconds. A refusal, or a server
 * that cannot be reached, rejects with a {@link Reason}.
 */
export class Matchmaker {
  readonly #base: URL;
  readonly #token: Options["token"];

  constructor({ url, token }: Pick<Options, "url" | "token"> = {}) {
    this.#base = baseURL(url);
    this.#token = token;
  }

  /** Reserves a seat in a public room with these settings, which is made if need be. */
  async quick(settings: Settings = {}): Promise<RoomInfo> {
    return complete(await this.#ask("quick", settings, "room"));
  }

  /** Makes a room that the list and quick match lead to, and reserves a seat in it. */
  async createPublic(settings: Settings = {}): Promise<RoomInfo> {
    return complete(await this.#ask("create", settings, "room"));
  }

  /** Makes a room with a `code` to share, and reserves a seat in it. */
  async createPrivate(settings: Settings = {}): Promise<RoomInfo & { code: string }> {
    const room = await this.#ask("create", { ...settings, private: true }, "room");
    return complete(room) as RoomInfo & { code: string };
  }

  /** Returns the room with a code, as a person typed it, or rejects with `Code.NotFound`. */
  async find(code: string): Promise<RoomInfo> {
    return complete(await this.#ask("find", { code }, "room"));
  }

  /** Returns a page of the public rooms. */
  async list(filter: Filter = {}): Promise<Page> {
    const page = await this.#ask("list", filter, "page");
    return { ...page, rooms: page.rooms.map(complete) };
  }

  /**
   * Waits for players of similar skill, and reserves a seat with them. A ticket that expires rejects
   * with `Code.Timeout`. Closing the page cancels it.
   */
  async queue(ticket: Ticket = {}, options: QueueOptions = {}): Promise<RoomInfo> {
    return complete(await this.#ask("queue", ticket, "room", options));
  }

  async #ask<K extends "room" | "page">(
    route: string,
    request: object,
    wanted: K,
    { signal, onProgress }: QueueOptions = {},
  ): Promise<NonNullable<Answer[K]>> {
    const url = new URL(`tickwire/match/${route}`, this.#base);
    const build = pageBuild();
    if (build) url.searchParams.set("build", build);
    const token = await tokenOf(this.#token);
    for await (const answer of post(url, { ...request, token }, signal)) {
      const result = answer?.[wanted];
      if (result) return result;
      if (typeof answer?.error === "string")
        throw new Reason(answer.code ?? Code.Lost, answer.error);
      if (!answer?.progress) break;
      onProgress?.(answer.progress);
    }
    throw new Reason(Code.Lost, `${url} did not answer as a Tickwire server does`);
  }
}

/** Fills in what the server leaves out when it is empty. */
function complete(room: RoomInfo): RoomInfo {
  return { ...room, properties: room.properties ?? {} };
}

/** Yields the lines of a reply as they come. Leaving the loop hangs up. */
async function* post(url: URL, request: object, cancel: AbortSignal | undefined) {
  const call = new AbortController();
  const hangUp = () => call.abort();
  let timer = setTimeout(hangUp, silenceTimeout);
  cancel?.addEventListener("abort", hangUp);
  try {
    cancel?.throwIfAborted();
    const response = await postJSON(url, request, call.signal);
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = ""; reader; ) {
      const { value, done } = await reader.read();
      if (done) return;
      clearTimeout(timer);
      timer = setTimeout(hangUp, silenceTimeout);
      const lines = (rest + value).split("\n");
      rest = lines.pop() ?? "";
      yield* lines.map(parse);
    }
  } catch (error) {
    if (cancel?.aborted) throw new Reason(Code.Left, "the ticket was cancelled");
    throw unreachable(url, error);
  } finally {
    clearTimeout(timer);
    cancel?.removeEventListener("abort", hangUp);
    hangUp();
  }
}

function parse(line: string): Answer | null {
  try {
    return JSON.parse(line);
  } catch {
    return null; // perhaps a proxy's error page
  }
}
