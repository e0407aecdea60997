// The page plays one rollback match against whoever comes, and leaves what became of it in a global.

import { Matchmaker } from "tickwire/match";
import { join } from "tickwire/peer";
import { schema } from "./schema.gen.ts";

const room = await new Matchmaker().quick({ mode: "rollback", seats: 2 });
const client = await join(schema, {
  room: room.id,
  timeout: 60_000, // the machine may be busy
  onWaiting: () => Object.assign(globalThis, { waiting: true }),
});

let turns = 0;
setInterval(() => client.setInput({ move: { x: turns++ % 3 ? 1 : -1, y: 0.5 }, wave: false }), 100);
client.onEnd((result) => {
  const outcome = [`end ${result?.text}`, `tick=${client.latestTick()} hash=${client.hash()}`];
  Object.assign(globalThis, { outcome });
});
