// Leaderboards. They are read over HTTP, so a page needs no seat to show one.

import type { Name, Options } from "./client.ts";
import { baseURL, postJSON, tokenOf, unreachable } from "./http.ts";
import type { GameTypes, Schema } from "./schema.ts";
import { ownTokens, withGuest } from "./tab.ts";
import { Code, Reason } from "./transport/connection.ts";

export { Code, Reason };

/** Which players to show. With none of it, that is the top ten and the player's own place. */
export interface Query extends Pick<Options, "url" | "token"> {
  /** How many to show from the top, up to 100. The default is 10. */
  top?: number | undefined;
  /** How many of those to skip first, up to 10,000. */
  offset?: number | undefined;
  /** How many to show on each side of the player, up to 50. */
  around?: number | undefined;
}

/** One player on a leaderboard. */
export interface Rank<Row> {
  /** From 1. Players with equal values share one. */
  place: number;
  value: number;
  /** Whether this is the player who asked. */
  me: boolean;
  /** The fields tagged `listed`. Players may have written them: show them as text, never as HTML. */
  row: Row;
}

/** Part of the ranking of all saved players by one field. */
export interface Leaderboard<Row> {
  /** How many players are ranked. */
  total: number;
  top: Rank<Row>[];
  /** The player who asked, between their neighbours. It is empty if they are not ranked. */
  around: Rank<Row>[];
}

/** How many milliseconds the server has to answer. */
const timeout = 15_000;

/**
 * Reads the leaderboard of a field tagged `rank`, by a name such as `"heroes.gold"`. The player is
 * whoever the token says, or else this browser's guest. A refusal, or a server that cannot be
 * reached, rejects with a {@link Reason}.
 */
export async function leaderboard<
  G extends GameTypes & { leaderboards: object },
  K extends Name<G["leaderboards"]>,
>(_schema: Schema<G>, board: K, query: Query = {}): Promise<Leaderboard<G["leaderboards"][K]>> {
  const { top, offset, around } = query;
  const base = baseURL(query.url);
  const url = new URL("tickwire/leaderboard", base);
  const signal = AbortSignal.timeout(timeout);
  const token = await tokenOf(query.token, signal);
  await ownTokens();
  const guest = withGuest(base, (storage, key) => storage.getItem(key)) ?? undefined;
  const request = { board, top, offset, around, token, guest };
  const response = await postJSON(url, request, signal).catch((error) => {
    throw unreachable(url, error);
  });
  type Answer = Leaderboard<G["leaderboards"][K]> & { code?: number; error?: string };
  const answer: Answer | null = await response.json().catch(() => null);
  if (Array.isArray(answer?.top)) return answer;
  if (typeof answer?.code === "number") throw new Reason(answer.code, answer.error);
  const text = `${url} answered ${response.status}, and not as a Tickwire server does`;
  throw new Reason(Code.Lost, text);
}
