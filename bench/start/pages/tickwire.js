// Plays swarm on Tickwire, with the client that the bundler gives for "client".

import { join } from "client";
import { schema } from "./schema.gen.ts";

const client = await join(schema, { transport: "ws" }); // the link carries no UDP
const handedOver = client.handover?.then((failure) => {
  if (failure) throw failure;
  return performance.now();
});
const mine = () =>
  client
    .world()
    .fish.values()
    .some((fish) => fish.owner === client.seat);
do await new Promise(requestAnimationFrame);
while (!mine());
const play = performance.now();

requestAnimationFrame(function frame() {
  client.world();
  requestAnimationFrame(frame);
});
const full = await handedOver;
client.close();
globalThis.report({ play, full });
