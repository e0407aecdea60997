import { join } from "tickwire";
import { withNotices } from "tickwire/notice";
import { overlay } from "tickwire/overlay";
import { replay } from "tickwire/replay";
import { play } from "./play.ts";
import { schema } from "./schema.gen.ts";
import type { Shoal } from "./types.ts";

async function start(): Promise<Shoal> {
  const query = new URLSearchParams(location.search);
  const client = query.has("replay")
    ? await replay(schema)
    : await join(schema, { room: query.get("room") ?? undefined });
  play(client);
  if (query.has("overlay")) overlay(client);
  return client;
}

/** The connection. To look at it from the console: `await (await import("./main.js")).joined`. */
export const joined = withNotices(start());
