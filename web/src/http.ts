// The HTTP that joining, matchmaking and loading share.

import type { Options } from "./client.ts";
import { Code, Reason } from "./transport/connection.ts";

/** Returns a game's URL, ending in a slash. The default is the page's folder. */
export function baseURL(url: string | URL | undefined): URL {
  const page = globalThis.location?.href;
  if (!url && !page) throw new TypeError("tickwire: outside a page, a client needs a url");
  const base = new URL(url || ".", page);
  base.pathname = base.pathname.replace(/\/?$/, "/");
  return base;
}

/** Returns the token to send now. If its function fails, or outlasts the signal, the code is `Lost`. */
export async function tokenOf(
  token: Options["token"],
  signal?: AbortSignal,
): Promise<string | undefined> {
  if (typeof token !== "function") return token;
  try {
    return await new Promise((resolve, reject) => {
      signal?.addEventListener("abort", () => reject(signal.reason));
      Promise.resolve(token()).then(resolve, reject);
    });
  } catch (cause) {
    throw new Reason(Code.Lost, "could not get a token", { cause });
  }
}

export function postJSON(url: URL, request: object, signal: AbortSignal): Promise<Response> {
  const headers = { "Content-Type": "application/json" };
  return fetch(url, { method: "POST", headers, body: JSON.stringify(request), signal });
}

/** Returns the reason for a request that got no answer. */
export function unreachable({ host, origin }: URL, cause: unknown): Reason {
  // A browser reports a refused origin as it does a dead server, so name that cause too.
  const page = globalThis.location?.origin ?? origin;
  const advice = page === origin ? "" : `; if it is running, give it --origins ${page}`;
  return new Reason(Code.Lost, `could not reach ${host}${advice}`, { cause });
}

/** Fetches a file and reads it, or rejects with a {@link Reason}. A refusal is its `cause`. */
export async function download<T>(
  url: string | URL,
  read: (response: Response) => Promise<T>,
  request?: RequestInit,
): Promise<T> {
  const fail = (why: string, cause: unknown): never => {
    throw new Reason(Code.Lost, `could not load ${url}: ${why}`, { cause });
  };
  const response = await fetch(url, request).catch((cause) =>
    fail("the server did not answer", cause),
  );
  if (!response.ok) fail(`the server answered ${response.status}`, response);
  return read(response).catch((cause) => fail("it was cut short, or cannot be used", cause));
}

/** Returns the build of the cluster's node that served this page, which says so in a header. */
export function pageBuild(): string | undefined {
  const [load] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return load?.serverTiming?.find(({ name }) => name === "tickwire-build")?.description;
}
