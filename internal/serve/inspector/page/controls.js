// The buttons that act on a room.

/** @import { Control, Query, Report } from "./api.js" */
import { explain, post } from "./api.js";
import { choice } from "./choice.js";
import { byId, setText } from "./dom.js";
import { count } from "./format.js";

/** How long a notice stays on the page, in milliseconds. */
const noticeTime = 6000;

const notice = byId("notice", HTMLElement);
const bots = byId("bots", HTMLFieldSetElement);
let noticeTimer = 0;

/** Shows a sentence for a while. An empty one takes the last away. @param {string} text */
export function tell(text) {
  clearTimeout(noticeTimer);
  setText(notice, text);
  notice.hidden = text === "";
  if (text) noticeTimer = setTimeout(tell, noticeTime, "");
}

/**
 * Works a control of the chosen room. If that fails it says why, and returns nothing.
 * @param {Control} control
 * @param {Query} query
 */
export async function order(control, query = {}) {
  tell("");
  try {
    return await post(control, { room: choice.room, ...query });
  } catch (error) {
    tell(explain(error));
    return undefined;
  }
}

for (const button of bots.querySelectorAll("button")) {
  button.addEventListener("click", () => order("bots", { add: Number(button.dataset.add) }));
}

/** @param {Report} report */
export function showControls(report) {
  setText(byId("bot-count", HTMLElement), count(report.bots, "bot"));
  bots.disabled = !report.has_bot;
  bots.title = report.has_bot ? "" : "Set Game.Bot to have bots";
}
