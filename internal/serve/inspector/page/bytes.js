// Where the bytes go, and what they cost.

/** @import { Report, Volume } from "./api.js" */
import { byId, list, make, setText } from "./dom.js";
import { colors, dollars, figure, seriesColors, tableColor } from "./format.js";

/**
 * @typedef {object} Item
 * @property {string} name
 * @property {number} bytes
 * @property {string} color
 * @property {Item[]} parts
 *
 * @typedef {object} Line
 * @property {Item} item
 * @property {string} path
 * @property {number} depth
 * @property {number} share
 * @property {number} rate bytes a second for one player
 * @property {string} cost
 */

/** The gigabytes that one byte a second comes to in 1,000 hours. */
const gigabytes = (1000 * 3600) / 1e9;

const price = byId("price", HTMLInputElement);
const overhead = byId("overhead", HTMLSelectElement);
price.value = localStorage.getItem("price") ?? price.value;
price.addEventListener("input", () => localStorage.setItem("price", price.value));

const showLines = list(
  byId("bytes", HTMLElement),
  (/** @type {Line} */ line) => line.path,
  ({ item, path, depth }) => {
    const [bar, rate, cost] = [make("div"), make("td", "number"), make("td", "number")];
    const name = make("td", "name", item.name);
    const row = make("tr", `depth-${depth}`, name, make("td", "share", bar), rate, cost);
    row.dataset.path = path;
    bar.style.background = item.color;
    bar.style.opacity = depth === 3 ? "0.5" : "1";
    return [
      row,
      (line) => {
        bar.style.width = `${100 * line.share}%`;
        setText(rate, figure(line.rate));
        setText(cost, line.cost);
      },
    ];
  },
);

/** @type {(items: Item[]) => number} */
const sum = (items) => items.reduce((total, item) => total + item.bytes, 0);

/**
 * Returns an item. What its parts leave over becomes one more, with the name rest.
 * @type {(name: string, bytes: number, color: string, parts?: Item[], rest?: string) => Item}
 */
function item(name, bytes, color, parts = [], rest = "") {
  if (parts.length > 0) parts.push(item(rest, bytes - sum(parts), colors.dim));
  const used = parts.filter((part) => part.bytes > 0).sort((a, b) => b.bytes - a.bytes);
  return { name, bytes, color, parts: used };
}

/** @type {(now: Report, then: Report) => Item[]} */
function tables(now, then) {
  return (now.tables ?? []).map(({ name, bytes, fields }) => {
    const old = then.tables?.find((table) => table.name === name);
    const parts = Object.entries(fields).map(([field, n]) =>
      item(field, n - (old?.fields[field] ?? 0), tableColor(name)),
    );
    return item(name, bytes - (old?.bytes ?? 0), tableColor(name), parts, "(which entities)");
  });
}

/**
 * @param {string} name
 * @param {Record<string, Volume>} now
 * @param {Record<string, Volume | undefined>} then
 * @param {Item[]} inSnapshots
 */
function direction(name, now, then, inSnapshots) {
  let messages = 0;
  const kinds = Object.entries(now).map(([kind, volume]) => {
    messages += volume.messages - (then[kind]?.messages ?? 0);
    const parts = kind.toLowerCase() === "snapshot" ? inSnapshots : [];
    return item(kind, volume.bytes - (then[kind]?.bytes ?? 0), seriesColors[0], parts, "(headers)");
  });
  const bytes = sum(kinds) + messages * Number(overhead.value);
  return item(name, bytes, seriesColors[0], kinds, "(transport)");
}

/** @param {Report[]} history oldest first */
export function showBytes(history) {
  let playerSeconds = 0;
  for (let i = 1; i < history.length; i++) {
    const players = (history[i - 1].connected + history[i].connected) / 2;
    playerSeconds += (players * (history[i].at_ms - history[i - 1].at_ms)) / 1000;
  }
  const [cost, note] = [byId("cost", HTMLElement), byId("cost-note", HTMLElement)];
  if (playerSeconds === 0) {
    setText(cost, "–");
    setText(note, "until a person is connected: the room's own bots use no network");
    showLines([]);
    return;
  }
  const [then, now] = [history[0], history[history.length - 1]];
  const down = direction("Down", now.sent, then.sent, tables(now, then));
  const up = direction("Up", now.received, then.received, []);
  const perGB = Math.max(price.valueAsNumber || 0, 0);

  /** @type {(item: Item, path: string, depth: number, paid: boolean) => Line[]} */
  const lines = (item, path, depth, paid) => {
    const rate = item.bytes / playerSeconds;
    const share = item.bytes / Math.max(down.bytes, up.bytes, 1);
    return [
      { item, path, depth, share, rate, cost: paid ? dollars(rate * gigabytes * perGB) : "" },
      ...item.parts.flatMap((part) => lines(part, `${path}/${part.name}`, depth + 1, paid)),
    ];
  };
  showLines([...lines(down, "Down", 0, true), ...lines(up, "Up", 0, false)]);

  const volume = (down.bytes / playerSeconds) * gigabytes;
  const what = overhead.value === "0" ? "of payload" : "with the transport";
  const seconds = Math.round((now.at_ms - then.at_ms) / 1000);
  setText(cost, dollars(volume * perGB));
  setText(
    note,
    `per 1,000 player-hours: ${figure(volume)} GB down ${what}, going by the last ${seconds} s`,
  );
}
