// The inspector: it polls the server, and hands the answers to the panels.

/** @import { Listed, Pause, Report } from "./api.js" */
import { explain, getPaused, getReport, getRooms, getState, post } from "./api.js";
import { showBytes } from "./bytes.js";
import { choice, choose, choosing } from "./choice.js";
import { order, showControls, tell } from "./controls.js";
import { byId, list, make, setText } from "./dom.js";
import { showEntities } from "./entities.js";
import { count, figure } from "./format.js";
import { resetMap, showMap } from "./map.js";
import { showPlayers } from "./players.js";
import { showPlots, span } from "./plots.js";
import { showPastReplays, showReplay } from "./replays.js";

/** The pauses between requests of each sort, in milliseconds. */
const pauses = { rooms: 1000, report: 500, state: 125 };

/** How many reports a player's bandwidth is taken over. */
const recent = 6;

const [empty, offline] = [byId("empty", HTMLElement), byId("offline", HTMLElement)];
const [filter, pause] = [byId("filter", HTMLInputElement), byId("pause", HTMLButtonElement)];
const panels = byId("room", HTMLElement);

/** The chosen room's reports of the last minute, oldest first. @type {Report[]} */
let reports = [];
let paused = false;
/** The server's copy of the paused moment, or 0 if it has none. */
let still = 0;

/** Whether the user has yet to see a state of this room, and so to choose a table. */
let fresh = true;

const showRooms = list(
  byId("rooms", HTMLElement),
  (/** @type {Listed} */ room) => room.id,
  ({ id }) => {
    const note = make("span", "note");
    const button = make("button", "room", make("b", "", id), note);
    button.addEventListener("click", () => enter(id));
    return [
      button,
      ({ summary: s }) => {
        button.ariaCurrent = String(id === choice.room);
        setText(
          note,
          s ? `${count(s.people, "person", "people")}, ${count(s.bots, "bot")}` : "busy",
        );
      },
    ];
  },
);

/** @param {string} room */
function enter(room) {
  reports = [];
  fresh = true;
  setPaused(false);
  resetMap();
  choose({ room, seat: 0, table: 0, offset: 0, id: 0 });
}

/** @param {boolean} on */
function setPaused(on) {
  paused = on;
  pause.classList.toggle("on", on);
  setText(pause, on ? "Resume" : "Pause");
  if (still) post("resume", { still }).catch(explain); // the copy goes by itself in the end
  still = 0;
}

/** Has the server keep this moment, so that every panel and view can still be asked about it. */
async function holdStill() {
  const { room } = choice;
  if (reports.at(-1)?.peers) return;
  /** @type {Pause | undefined} */
  const answer = await (await order("pause"))?.json();
  if (!answer || !paused || room !== choice.room) return;
  still = answer.still;
  addReport(answer.report);
  await refreshState();
}

async function refreshRooms() {
  const text = filter.value;
  const answer = await getRooms(text);
  const { rooms, total } = answer;
  const complete = text === "" && rooms.length === total;
  const gone = complete && !rooms.some(({ id }) => id === choice.room);
  if ((gone || !choice.room) && !paused) enter(rooms.at(0)?.id ?? "");
  showRooms(rooms);
  showPastReplays(answer);
  offline.hidden = true;
  const some = rooms.length < total ? `The first ${rooms.length} of ` : "";
  setText(byId("room-count", HTMLElement), some + count(total, "room"));
  panels.hidden = !choice.room;
  empty.hidden = !panels.hidden;
}

async function refreshReport() {
  if (!choice.room || paused) return;
  const report = await getReport(choice.room);
  if (report.room === choice.room && !paused) addReport(report);
}

/** @param {Report} report */
function addReport(report) {
  const last = reports.at(-1);
  // The room has been opened anew, perhaps by a new build.
  if (last && (last.serial !== report.serial || last.tick > report.tick)) enter(choice.room);
  reports = [...reports.filter((old) => report.at_ms - old.at_ms <= span), report];
  showReports();
}

function showReports() {
  const now = reports.at(-1);
  if (!now) return;
  const pace = now.rate
    ? `${now.rate} ticks and ${figure(now.rate / now.interval)} snapshots a second`
    : "turn-based";
  const lost = now.time_lost_ns ? [`${figure(now.time_lost_ns / 1e9)} s behind`] : [];
  const running = [pace, `tick ${figure(now.tick)}`, ...lost];
  const facts = [
    now.game,
    ...(now.peers ? ["between peers: only what is relayed shows"] : running),
  ];
  panels.classList.toggle("peers", now.peers);
  setText(byId("room-name", HTMLElement), now.room);
  setText(byId("room-facts", HTMLElement), facts.join(" · "));
  showControls(now);
  showReplay(now);
  showPlots(reports);
  showBytes(reports);
  showPlayers(now, reports.at(-recent) ?? reports[0]);
}

async function refreshState() {
  if (reports.length === 0 || reports[0].peers || (paused && !still)) return;
  const question = () => JSON.stringify([choice, paused, still]);
  const asked = question();
  const state = await (paused ? getPaused({ ...choice, still }) : getState(choice));
  if (asked !== question()) return;
  const firstTable = fresh && state.tables.length > 1;
  fresh = false;
  if (firstTable) return choose({ table: 1 });
  showMap(state);
  showEntities(state);
}

/** @param {() => Promise<void> | undefined} refresh */
async function attempt(refresh) {
  try {
    await refresh();
  } catch (error) {
    setText(offline, `${explain(error)} Trying again…`);
    offline.hidden = false;
  }
}

/**
 * Asks again a while after each answer, so a slow server is asked less. A hidden page asks nothing.
 * @param {() => Promise<void> | undefined} refresh
 * @param {number} wait
 */
async function poll(refresh, wait) {
  for (;;) {
    if (!document.hidden) await attempt(refresh);
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}

pause.addEventListener("click", () => {
  setPaused(!paused);
  if (paused) attempt(holdStill);
});
byId("bytes-panel", HTMLElement).addEventListener("input", showReports);
choosing.addEventListener("change", () => {
  showReports();
  refreshState().catch((error) => tell(explain(error)));
});

poll(refreshRooms, pauses.rooms);
poll(refreshReport, pauses.report);
poll(() => (paused ? undefined : refreshState()), pauses.state);
