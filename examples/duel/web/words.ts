// The sentences that tell a player how a match went, or why they are not in one.

import { Code, Reason } from "tickwire/match";
import { explain } from "tickwire/notice";
import { characterOf } from "./game.ts";

/** An error whose message is written for the player. */
export class Refusal extends Error {}

export const outOfStep = "The players' games no longer agree, so the match has stopped.";

/** Between peers, these say nothing of the server. */
const cutOff: Code[] = [Code.Lost, Code.Timeout, Code.Kicked];

export function sentenceFor(error: unknown, amongPeers = false): string {
  if (error instanceof Refusal) return error.message;
  if (amongPeers && error instanceof Reason && cutOff.includes(error.code)) {
    return "You lost touch with the other players.";
  }
  console.warn(error); // which has the details
  return explain(error);
}

/** A spectator's seat is zero, as is the winner of a draw. */
export function verdict(winner: number, seat: number): string {
  const { name } = characterOf(winner);
  if (!winner) return "A draw.";
  if (winner === seat) return `You won as ${name}.`;
  return seat ? `You lost: ${name} wins.` : `${name} wins.`;
}
