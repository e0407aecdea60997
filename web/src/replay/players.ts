// Who played in a replay, and when they came and went.

/** One player's time in a seat. Moments are in ticks. */
export interface Stay {
  readonly seat: number;
  /** When they joined, or the file's first moment. */
  readonly from: number;
  /** When they left, or `Infinity`. */
  readonly to: number;
  readonly bot: boolean;
  /** The claim `name` of their identity, or "". */
  readonly name: string;
}

/** A join or a leave. */
export interface Change {
  readonly tick: number;
  readonly joins: boolean;
  readonly stay: Stay;
}

/** Returns the stay that has a seat at a moment. */
export function stayAt(stays: readonly Stay[], seat: number, tick: number): Stay | undefined {
  return stays.findLast((stay) => stay.seat === seat && stay.from <= tick && tick < stay.to);
}

/**
 * Returns the joins and leaves in order, without the bots that were there from the start. If there
 * are more than `most`, the people's come first.
 */
export function changesOf(stays: readonly Stay[], first: number, most: number): Change[] {
  const all: Change[] = [];
  for (const stay of stays) {
    const { from, to, bot } = stay;
    if (from > first + Number(bot)) all.push({ tick: from, joins: true, stay });
    if (to !== Infinity) all.push({ tick: to, joins: false, stay });
  }
  all.sort((a, b) => Number(a.stay.bot) - Number(b.stay.bot));
  return all.slice(0, most).sort((a, b) => a.tick - b.tick);
}
