// The replays of the chosen room and of those that have ended: to save, or to watch in the game's page.

/** @import { Ended, Report, RoomList } from "./api.js" */
import { order, tell } from "./controls.js";
import { byId, list, make } from "./dom.js";
import { figure } from "./format.js";

/** @typedef {() => Promise<Response | undefined>} Source */

/** How long a download's bytes stay in memory, and a page has to ask for its file, in milliseconds. */
const [downloadTime, patience] = [60_000, 20_000];

/** What the viewer sends to the window that opened it. See web/src/replay/opener.ts. */
const wish = "tickwire-replay";

const [download, watchNow] = [byId("replay", HTMLButtonElement), byId("watch", HTMLButtonElement)];

/** The address of the game's page, or "" if the server does not know it. */
let gamePage = "";

/** The rooms that have ended. @type {Ended[]} */
let ended = [];

/** @type {(source: Source, name: string) => Promise<void>} */
async function save(source, name) {
  const file = await (await source())?.blob();
  if (!file) return;
  const link = make("a");
  link.href = URL.createObjectURL(file);
  link.download = `${name}.replay`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), downloadTime);
}

/**
 * Opens the game's page, and hands it the file whenever it asks. A replay holds what is hidden from
 * players, so the game's own address never serves one.
 * @param {Source} source
 */
async function watch(source) {
  const address = new URL("?replay", gamePage);
  const viewer = open(address); // at once, while the click still allows it
  if (!viewer) return tell("The browser did not open the game's page. Allow pop-ups here.");
  const file = source().then((response) => response?.blob());
  const silence = setTimeout(tell, patience, "The game's page does not seem to show replays.");
  addEventListener("message", async function answer({ source, origin, data }) {
    if (viewer.closed) removeEventListener("message", answer);
    if (source !== viewer || origin !== address.origin || data !== wish) return;
    clearTimeout(silence);
    viewer.postMessage(await file, origin);
  });
  if (await file) return;
  clearTimeout(silence);
  viewer.close();
}

const showEnded = list(
  byId("ended", HTMLElement),
  (/** @type {Ended} */ room) => `${room.serial} ${room.at_ms}`,
  ({ id, serial, tick, at_ms }) => {
    const source = () => order("ended", { serial });
    const [watchIt, saveIt] = [
      make("button", "watch", "Watch"),
      make("button", "save", "Download"),
    ];
    watchIt.addEventListener("click", () => watch(source));
    saveIt.addEventListener("click", () => save(source, `${id}-${tick}`));
    const when = make("span", "note", `at ${new Date(at_ms).toLocaleTimeString()}`);
    const buttons = make("div", "joined", watchIt, saveIt);
    return [make("div", "past", make("b", "", id), when, buttons), () => {}];
  },
);

/** @param {RoomList} rooms */
export function showPastReplays(rooms) {
  gamePage = rooms.page;
  ended = rooms.ended ?? [];
  document.body.classList.toggle("pageless", gamePage === "");
  byId("ended-title", HTMLElement).hidden = ended.length === 0;
  showEnded(ended);
}

/** @param {Report} report */
export function showReplay({ room, serial, tick, replay_from }) {
  // A paused page may outlast its room.
  const source = () =>
    ended.some((past) => past.serial === serial) ? order("ended", { serial }) : order("replay");
  download.title = watchNow.title = `From tick ${figure(replay_from)} until now`;
  download.onclick = () => save(source, `${room}-${tick}`);
  watchNow.onclick = () => watch(source);
}
