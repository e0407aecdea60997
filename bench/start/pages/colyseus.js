// Plays swarm on Colyseus.

import { Client } from "@colyseus/sdk";

const room = await new Client(location.origin).joinOrCreate("swarm", { number: 0 });
do await new Promise(requestAnimationFrame);
while (!room.state.fish?.size);
const play = performance.now();

await room.leave();
globalThis.report({ play });
