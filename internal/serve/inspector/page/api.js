// What the server answers. The Go types of the same names say what each field means.

/**
 * @typedef {{ people: number, bots: number, seats: number }} Summary
 * @typedef {{ id: string, summary: Summary | null }} Listed
 * @typedef {{ id: string, serial: number, tick: number, at_ms: number }} Ended
 * @typedef {{ rooms: Listed[], total: number, ended?: Ended[], page: string }} RoomList
 * @typedef {{ messages: number, bytes: number }} Volume
 * @typedef {{ median: number, worst: number }} Spread
 * @typedef {{ name: string, bytes: number, fields: Record<string, number> }} TableStats
 */

/**
 * @typedef {object} Player
 * @property {number} seat
 * @property {string} user
 * @property {boolean} bot
 * @property {boolean} connected
 * @property {boolean} datagrams
 * @property {string} link
 * @property {number} rtt_ns
 * @property {number} loss
 * @property {number} inputs_on_time
 * @property {number} inputs_late
 * @property {number} snapshot_bytes
 */

/**
 * @typedef {object} Figures
 * @property {string} room
 * @property {string} game
 * @property {number} serial
 * @property {number} at_ms
 * @property {number} tick
 * @property {number} rate
 * @property {number} interval
 * @property {boolean} has_bot
 * @property {boolean} peers
 * @property {number} replay_from
 * @property {number} time_lost_ns
 * @property {{ p50_ns: number, max_ns: number }} tick_time
 * @property {Player[]} players
 * @property {number} connected
 * @property {Spread} rtt_ms
 * @property {Spread} loss
 * @property {Record<string, Volume>} sent
 * @property {Record<string, Volume>} received
 * @property {TableStats[] | null} tables
 *
 * @typedef {Summary & Figures} Report
 * @typedef {{ report: Report, still: number }} Pause
 */

/**
 * @typedef {[id: number, x: number, y: number, owner: number, holding: number]} Dot
 * @typedef {{ name: string, count: number, held: number, dots: Dot[] }} Table
 * @typedef {{ text: string, withheld: boolean }} Cell
 * @typedef {{ id: number, label: string, holding: number, cells: Cell[] }} Row
 * @typedef {[x: number, y: number, reachX: number, reachY: number]} Box
 */

/**
 * @typedef {object} State
 * @property {number} tick
 * @property {Table[]} tables
 * @property {Box | null} view
 * @property {string[]} columns
 * @property {number} offset
 * @property {number} page
 * @property {Row[]} rows
 */

/** @typedef {Record<string, string | number>} Query */

/** What the chosen client has of an entity. */
export const Holding = { unseen: 0, awaited: 1, held: 2 };

/** The server's reason for saying no. */
export class Refusal extends Error {}

/** Returns a sentence for a request that failed, and throws any other error. @param {unknown} error */
export function explain(error) {
  if (error instanceof Refusal)
    return error.message.replace(/^./, (c) => c.toUpperCase()).replace(/\.?$/, ".");
  if (error instanceof TypeError) return "The server does not answer."; // which is how fetch fails
  throw error;
}

/**
 * @param {"GET" | "POST"} method
 * @param {string} path
 * @param {Query} query
 */
async function request(method, path, query) {
  const pairs = Object.entries(query).map(([name, value]) => [name, String(value)]);
  const response = await fetch(`api/${path}?${new URLSearchParams(pairs)}`, { method });
  if (!response.ok) throw new Refusal((await response.text()).replace(/^tickwire: /, "").trim());
  return response;
}

/** @type {(filter: string) => Promise<RoomList>} */
export const getRooms = async (filter) => (await request("GET", "rooms", { filter })).json();

/** @type {(room: string) => Promise<Report>} */
export const getReport = async (room) => (await request("GET", "room", { room })).json();

/** @type {(query: Query) => Promise<State>} */
export const getState = async (query) => (await request("GET", "state", query)).json();

/** @type {(query: Query) => Promise<State>} */
export const getPaused = async (query) => (await request("GET", "paused", query)).json();

/** @typedef {"bots" | "link" | "kick" | "replay" | "ended" | "pause" | "resume"} Control */

/** @type {(control: Control, query: Query) => Promise<Response>} */
export const post = (control, query) => request("POST", control, query);
