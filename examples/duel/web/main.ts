import { Code, Reason, type RoomInfo } from "tickwire/match";
import { overlay } from "tickwire/overlay";
import type { Waiting } from "tickwire/peer";
import { Controls } from "./controls.ts";
import { enter, watchReplay } from "./enter.ts";
import { type Client, element } from "./game.ts";
import { drawHud, followConnection } from "./hud.ts";
import {
  closeMenu,
  modeNames,
  offerRejoin,
  openMenu,
  quickMatch,
  type Search,
  setUpMenu,
  showWait,
} from "./menu.ts";
import { drawPrompt, promptFor } from "./prompt.ts";
import { Scene } from "./scene.ts";
import { outOfStep, Refusal, sentenceFor, verdict } from "./words.ts";

/** Where the room is kept, so that a reload goes back to it. */
const roomKey = "duel room";
/** After these the room may still be there, and holding the seat. */
const passingTroubles: Code[] = [Code.Lost, Code.Timeout, Code.TooSlow, Code.Kicked, Code.SeatLost];

const query = new URLSearchParams(location.search);
const scene = new Scene();
const controls = new Controls((input) => client?.setInput(input));
let client: Client | undefined;
let attempt = new AbortController();

/** The style sheet shows what belongs to each state. */
function setState(state: "idle" | "waiting" | "playing"): void {
  document.body.dataset.state = state;
}

/** Leaves the match, if there is one. */
function leave(): void {
  const leaving = client;
  client = undefined;
  leaving?.close();
  sessionStorage.removeItem(roomKey);
  offerRejoin();
}

/** Goes back to the menu. After a trouble that may pass, that has a way back into the room. */
function stop(message = "", error?: unknown, room?: RoomInfo): void {
  leave();
  setState("idle");
  openMenu(message);
  if (room && error instanceof Reason && passingTroubles.includes(error.code)) {
    sessionStorage.setItem(roomKey, JSON.stringify(room));
    offerRejoin(() => start(async () => room));
  }
}

function cancel(): void {
  attempt.abort();
  stop();
}

/** Leaves the fight for whichever room a search finds. */
function start(search: Search): Promise<void> {
  leave();
  return visit(search);
}

/** Goes to a room that the player has picked. The fight goes on until that has let the player in. */
async function visit(search: Search): Promise<void> {
  attempt.abort();
  attempt = new AbortController();
  const { signal } = attempt;
  if (!client) setState("waiting");
  showWait("Finding a match…");
  let room: RoomInfo | undefined;
  try {
    const found = await search(signal);
    signal.throwIfAborted();
    if (client && found.id === client.room) throw new Refusal("You are in that room already.");
    room = found;
    const entered = await enter(found, signal, (waiting) => signal.aborted || wait(found, waiting));
    if (signal.aborted) entered.close();
    else play(entered, found);
  } catch (error) {
    if (signal.aborted) return;
    if (client) openMenu(sentenceFor(error));
    else stop(sentenceFor(error), error, room);
  }
}

function moveTo(room: RoomInfo): void {
  leave();
  sessionStorage.setItem(roomKey, JSON.stringify(room));
  element("room", HTMLElement).textContent = modeNames[room.mode] + invitation(room);
}

function invitation({ code }: RoomInfo): string {
  return code ? ` · code ${code}` : "";
}

function wait(room: RoomInfo, { players, seats, canStart, start }: Waiting): void {
  moveTo(room);
  setState("waiting");
  const whoStarts = canStart ? "" : "\nWhoever came first can start the fight.";
  const begin = canStart && players > 1 ? start : undefined;
  showWait(`${players} of ${seats} fighters${invitation(room)}${whoStarts}`, begin);
}

/** A replay has no room. */
function play(entered: Client, room?: RoomInfo): void {
  if (room) moveTo(room);
  client = entered;
  Object.assign(globalThis, { client }); // to try in the console
  scene.follow(entered);
  followConnection(entered);
  promptFor(entered, room);
  if (query.has("overlay")) entered.onClose(overlay(entered));
  let outcome = "";
  entered.onEnd((result) => {
    outcome = verdict(result?.winner ?? 0, entered.seat);
  });
  if ("onDesync" in entered) {
    entered.onDesync(({ tick, difference }) => {
      console.warn(`Out of step on tick ${tick}: ${difference}`);
      outcome = outOfStep;
      openMenu(outcome); // the client stays a little longer, for the others to find out too
    });
  }
  entered.onClose((reason) => {
    if (client !== entered) return;
    if (outcome) stop(outcome);
    else stop(sentenceFor(reason, "members" in entered), reason, room);
  });
  setState("playing");
  closeMenu();
}

function frame(now: number): void {
  requestAnimationFrame(frame);
  controls.poll();
  const world = client?.world();
  scene.draw(now, world, client?.seat);
  if (!client || !world) return;
  drawHud(client, world, now);
  drawPrompt(client, world);
}

setUpMenu({ start, visit, cancel });
requestAnimationFrame(frame);

const lastRoom: RoomInfo | null = JSON.parse(sessionStorage.getItem(roomKey) ?? "null");
if (query.has("replay")) play(await watchReplay());
else if (lastRoom) await start(async () => lastRoom);
else if (query.has("menu")) stop();
else await start(quickMatch);
