// The page does nothing by itself: tests drive it through these globals.

import { type Client, Code, type FullOptions, join, type Reason } from "tickwire/full";
import { Matchmaker } from "tickwire/match";
import { overlay } from "tickwire/overlay";
import { join as joinPeers } from "tickwire/peer";
import { type Game, schema } from "./schema.gen.ts";

/** What the client has reported, in order. */
const log: string[] = [];
/** What has been written to the console as an error. */
const errors: string[] = [];
console.error = (text) => errors.push(text);

const frame = () => new Promise(requestAnimationFrame);

/** Joins, and returns a client whose reports go to the log, once it has handed over. */
async function play(options: FullOptions) {
  const client = await join(schema, { link: "none", ...options }); // so the build has the simulator
  record(client);
  const failure = await client.handover;
  if (failure) log.push(`no handover: ${failure.message}`);
  return client;
}

/** Is `play` for a room of peers, who wait long for one another. */
async function playPeer(room: string) {
  const client = await joinPeers(schema, { room, allowHidden: true, timeout: 30_000 });
  record(client);
  return client;
}

/** Makes a client the global one. */
const keep = (client: Client<Game>) => Object.assign(globalThis, { client }).client;

function record(client: Client<Game>): void {
  client.onEvent("Honked", ({ by }, predicted) => log.push(`honk ${by} predicted ${predicted}`));
  client.onConfirm("Honked", ({ by }) => log.push(`confirm ${by}`));
  client.onCancel("Honked", ({ by }) => log.push(`cancel ${by}`));
  client.onMessage("Chat", ({ lines }) => log.push(`chat ${lines.map((line) => line.text)}`));
  client.onEnter("gliders", (id) => log.push(`enter ${id}`));
  client.onLeave("gliders", (id) => log.push(`leave ${id}`));
  client.onPress((field) => log.push(`press ${field}`));
  client.onConnection((connected) => log.push(`connection ${connected}`));
  client.onEnd((result) => log.push(`end ${result?.lines[0]?.text}`));
  client.onClose((reason) => log.push(`close ${reason.message}`));
}

/** Resolves with the message with which a join fails, or its handover. */
function refusal(options: FullOptions, hash = schema.hash): Promise<string> {
  return join({ ...schema, hash }, { ...options, reload: false }).then(
    async (client) => {
      const failure = await client.handover;
      client.close();
      return `joined, but ${failure?.message}`;
    },
    (reason: Reason) => reason.message,
  );
}

const idle = { move: { x: 0, y: 0 }, badge: 0n, honk: false, crash: false };

Object.assign(globalThis, {
  Code,
  errors,
  frame,
  idle,
  keep,
  log,
  Matchmaker,
  overlay,
  play,
  playPeer,
  refusal,
});
