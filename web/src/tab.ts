// Tells a tab that was reloaded from a copy of one that is still playing.
//
// A duplicated tab, and one from window.open, start with a copy of sessionStorage. With the resume tokens
// in it, they would throw the first tab out. So while a page plays it leaves a mark there, which it removes
// when it is unloaded. A page that starts with the mark is a copy, unless the page that left it has crashed.
// That page also holds a lock, which the browser frees however it ends.

import { stored } from "./storage.ts";

const markKey = "tickwire-playing";
const copyKey = "tickwire-copy";

let isCopy = false;
/** How many of this page's clients are playing. */
let clients = 0;
let unlock: (() => void) | undefined;

// As the page loads, and not when it joins: by then the first tab may have been reloaded, and hold another lock.
const sorted = sort();

/** Resolves once the tokens in storage are this tab's own to use. */
export function ownTokens(): Promise<void> {
  return sorted;
}

async function sort(): Promise<void> {
  const mark = stored((storage) => storage.getItem(markKey));
  const copied = mark && (await isHeld(mark));
  stored((storage) => {
    storage.removeItem(markKey);
    if (copied) {
      for (const key of Object.keys(storage)) {
        if (/^tickwire(-guest)? /.test(key)) storage.removeItem(key);
      }
      storage.setItem(copyKey, "1");
    }
    isCopy = !!storage.getItem(copyKey);
    addEventListener("pagehide", unmark);
    addEventListener("pageshow", () => clients && setMark()); // from the back/forward cache
  });
}

/** Browsers keep locks for HTTPS and localhost. Elsewhere the mark alone has to do. */
async function isHeld(name: string): Promise<boolean> {
  const locks = await navigator.locks?.query().catch(() => undefined);
  return locks?.held?.some((lock) => lock.name === name) ?? true;
}

function setMark(): void {
  if (unlock) return;
  stored((storage) => {
    const name = `${markKey} ${Math.random()}`;
    storage.setItem(markKey, name);
    const unloaded = new Promise<void>((resolve) => {
      unlock = resolve;
    });
    navigator.locks?.request(name, () => unloaded).catch(() => {});
  });
}

function unmark(): void {
  if (unlock) stored((storage) => storage.removeItem(markKey));
  unlock?.();
  unlock = undefined;
}

/** Notes that a client plays in this page, until the function that it returns is called. */
export function claimTab(): () => void {
  clients++;
  setMark();
  return () => {
    if (--clients === 0) unmark();
  };
}

/**
 * Uses the token of a game's saved guest. That is the browser's, from one visit to the next. A copy of a tab
 * has a guest of its own, who must not take that one's place.
 */
export function withGuest<T>(base: URL, use: (storage: Storage, key: string) => T): T | undefined {
  return stored((storage) => use(storage, `tickwire-guest ${base}`), !isCopy);
}
