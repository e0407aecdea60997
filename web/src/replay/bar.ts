import type { Playback } from "./client.ts";
import { layer, pageWith } from "./layer.ts";
import { type Change, changesOf, type Stay, stayAt } from "./players.ts";

const speeds = [0.25, 0.5, 1, 2, 4, 8];
/** Milliseconds between updates of what the bar shows. */
const period = 100;
/** How many joins and leaves are marked. */
const maxChanges = 200;
/** The CSS property in which a page finds the bar's height. */
const heightProperty = "--tickwire-replay-height";

// The bar is opaque and reaches the edges, so nothing of the page's shows through or beside it.
// A page's rules for all elements reach the host, and outweigh any of its own but important ones.
const style = `
  :host { inset: auto 0 0; display: flex; flex-wrap: wrap; justify-content: center; align-items: center;
    gap: 6px 10px; padding: 8px 12px max(8px, env(safe-area-inset-bottom)) !important;
    background: #141824; border-top: 1px solid #2a3040 !important }
  div { display: flex; align-items: center; gap: 10px; min-width: 0 }
  #moving { flex: 1 1 420px }
  #toggle { flex: none; width: 60px }
  #track { position: relative; flex: 1 }
  #seek { width: 100%; height: 32px; margin: 0; cursor: pointer }
  #marks { position: absolute; inset: 0 8px; pointer-events: none }
  #marks i { position: absolute; top: 0; width: 3px; height: 9px; translate: -50%; background: #7ee787 }
  #marks .leave { top: auto; bottom: 0; background: #ff8a7a }
  #marks .bot { opacity: 0.4 }
  #time { font-variant-numeric: tabular-nums; white-space: nowrap }
  #speed { flex: none; padding: 0 2px }
  #changes { flex-shrink: 9 }
  #seat, #changes { min-width: 0; max-width: 12em; text-overflow: ellipsis }
  #status { color: #a9b2c6 }
  #status.bad { color: #ffb4a8 }`;

const markup = `
  <div id="moving">
    <button id="toggle" type="button"></button>
    <div id="track">
      <input id="seek" type="range" aria-label="Position">
      <span id="marks"></span>
    </div>
    <span id="time"></span>
  </div>
  <div>
    <select id="speed" aria-label="Speed"></select>
    <select id="seat" aria-label="Seat to watch from"></select>
    <select id="changes" aria-label="Go to a join or a leave"></select>
  </div>
  <div>
    <span id="status" role="status"></span>
    <a id="close">Close</a>
  </div>`;

/** Shows a replay's controls, as a `tickwire-replay` element, and returns what removes them. */
export function showBar(replay: Playback): () => void {
  const { host, part } = layer("tickwire-replay", style, markup);
  const seek = part<HTMLInputElement>("seek");
  const speed = part<HTMLSelectElement>("speed");
  const seat = part<HTMLSelectElement>("seat");
  const jump = part<HTMLSelectElement>("changes");
  seek.min = String(replay.first);
  seek.max = String(replay.last);
  part<HTMLAnchorElement>("close").href = pageWith("replay");

  const changes = changesOf(replay.stays, replay.first, maxChanges);
  part("marks").append(...changes.map((change) => mark(change, replay)));
  jump.hidden = changes.length === 0;

  /** The names that have been seen. Those that a game keeps are known only while their players are there. */
  const names = new Map<Stay, string>();
  const who = (stay: Stay) => names.get(stay) || stay.name || (stay.bot ? "Bot" : "Player");
  const say = (id: string, text: string) => {
    if (part(id).textContent !== text) part(id).textContent = text;
  };
  const clock = (tick: number) => {
    const seconds = Math.floor((tick - replay.first) / replay.rate);
    return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  };
  const describe = ({ tick, joins, stay }: Change) =>
    `${clock(tick)} ${who(stay)} ${joins ? "joins" : "leaves"} (seat ${stay.seat})`;
  const seats = () => {
    const labels = new Map([[replay.seat, `${replay.seat}: Nobody`]]);
    for (const [n, name] of replay.names()) {
      const stay = stayAt(replay.stays, n, Math.ceil(replay.tick));
      if (stay && name) names.set(stay, name);
      labels.set(n, `${n}: ${stay ? who(stay) : name || "Player"}`);
    }
    return labels;
  };
  const refresh = () => {
    seek.valueAsNumber = replay.tick;
    offer(speed, new Map([...speeds, replay.speed].map((n) => [n, `${n}×`])), replay.speed);
    offer(seat, seats(), replay.seat);
    offer(jump, new Map([[-1, "Joins and leaves"], ...changes.map(describe).entries()]), -1);
    say("toggle", replay.paused ? "Play" : "Pause");
    say("time", `${clock(replay.tick)} / ${clock(replay.last)}`);
    say("status", replay.problem || standing(replay));
    part("status").classList.toggle("bad", replay.problem !== "" || !replay.verified);
  };

  part("toggle").addEventListener("click", () => {
    if (replay.paused && replay.tick === replay.last) replay.seek(replay.first);
    replay.paused = !replay.paused;
    refresh();
  });
  seek.addEventListener("input", () => replay.seek(seek.valueAsNumber));
  speed.addEventListener("change", () => {
    replay.speed = Number(speed.value);
  });
  seat.addEventListener("change", () => {
    replay.seat = Number(seat.value);
  });
  jump.addEventListener("change", () => {
    replay.seek(changes[Number(jump.value)].tick);
    jump.value = "-1";
  });
  part("close").addEventListener("click", () => {
    window.opener = null; // or an inspector would hand the same file over again
  });

  refresh();
  const timer = setInterval(refresh, period);
  const { style: page } = document.documentElement;
  const size = new ResizeObserver(() => page.setProperty(heightProperty, `${host.offsetHeight}px`));
  size.observe(host);
  return () => {
    clearInterval(timer);
    size.disconnect();
    page.removeProperty(heightProperty);
    host.remove();
  };
}

/** Returns a notch for the slider: above it for a join, and below for a leave. */
function mark({ tick, joins, stay }: Change, { first, last }: Playback): HTMLElement {
  const notch = document.createElement("i");
  notch.classList.add(joins ? "join" : "leave", stay.bot ? "bot" : "person");
  notch.style.left = `${(100 * (tick - first)) / (last - first)}%`;
  return notch;
}

function standing({ verified, cut }: Playback): string {
  return (verified ? "Verified" : "Unverified: from another build") + (cut ? ", cut short" : "");
}

/** Fills a menu, and touches it only for a change, which would close it under the pointer. */
function offer(menu: HTMLSelectElement, labels: Map<number, string>, chosen: number): void {
  const all = [...labels].sort(([a], [b]) => a - b);
  const key = JSON.stringify([all, chosen]);
  if (menu.dataset.key === key) return;
  menu.dataset.key = key;
  menu.replaceChildren(...all.map(([n, text]) => new Option(text, String(n), false, n === chosen)));
}
