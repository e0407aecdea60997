// Gives a thin session what it has none of: connections and a clock.

import type { Dialer } from "../dial.ts";
import type { GameTypes } from "../schema.ts";
import type { Reason } from "../transport/connection.ts";
import { fastestInput, type Host, type Session } from "./session.ts";

/** Makes a session and connects it. It resolves once the world has been seen. */
export function start<S extends Pick<Session<GameTypes>, "connect" | "end" | "update" | "reason">>(
  dialer: Dialer,
  make: (host: Host) => S,
): Promise<S> {
  return new Promise((resolve, reject) => {
    const connect = (dialing: ReturnType<Dialer["dial"]>) => {
      dialing.then((dialed) => session.connect(dialed)).catch((why: Reason) => session.end(why));
    };
    const session = make({
      now: () => performance.now(),
      welcomed: (resume) => dialer.remember(resume),
      ready: () => resolve(session),
      redial: (onward) => connect(dialer.redial(onward)),
      closed(reason) {
        dialer.stop(reason);
        reject(reason);
      },
    });
    const timer = setInterval(
      () => (session.reason ? clearInterval(timer) : session.update()),
      fastestInput,
    );
    connect(dialer.dial());
  });
}
