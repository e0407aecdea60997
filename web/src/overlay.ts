// One line of network figures, over any game's page.

import type { Client, Stats } from "./client.ts";
import type { GameTypes } from "./schema.ts";

/** How often the line changes, in milliseconds: slowly enough to read. */
const period = 500;

const style = `position: fixed; left: 8px; bottom: calc(8px + var(--tickwire-replay-height, 0px));
  z-index: 2147483647; max-width: calc(100vw - 32px); padding: 3px 8px;
  border-radius: 5px; background: #000b; color: #dde5f0; pointer-events: none;
  font: 12px/1.4 ui-monospace, monospace`;

/**
 * Shows a client's ping, loss, lead, rollbacks and corrections in a corner of the page. The line is
 * the element with the class `tickwire-overlay`. It returns the function that takes it away.
 */
export function overlay(
  client: Pick<Client<GameTypes>, "stats" | "onConnection" | "onClose">,
): () => void {
  const line = document.createElement("div");
  line.className = "tickwire-overlay";
  line.style.cssText = style;
  document.body.append(line);

  let trouble = "";
  const show = () => {
    line.textContent = trouble || describe(client.stats());
  };
  const timer = setInterval(show, period);
  const stops = [
    client.onConnection((connected) => {
      trouble = connected ? "" : "reconnecting…";
    }),
    client.onClose(() => {
      clearInterval(timer);
      line.textContent = "disconnected";
    }),
  ];
  show();
  return () => {
    clearInterval(timer);
    for (const stop of stops) stop();
    line.remove();
  };
}

function describe({ rtt, loss, lead, rollbacks, corrections }: Stats): string {
  return [
    `ping ${Math.round(rtt)} ms`,
    `loss ${(100 * loss).toFixed(1)}%`,
    `lead ${Math.round(lead)} ms`,
    `rollbacks ${rollbacks}`,
    `corrections ${corrections}`,
  ].join(" · ");
}
