// What a page tells its player about the connection: in plain sentences, and with a way back in.

import type { Client } from "./client.ts";
import type { GameTypes } from "./schema.ts";
import { Code, Reason } from "./transport/connection.ts";

const unreachable = "The game's server cannot be reached.";
const faulty = "Something went wrong with the connection.";

/** A code that gets no sentence here does not compile. */
const sentences: Record<(typeof Code)[keyof typeof Code], string> = {
  [Code.Lost]: unreachable,
  [Code.Left]: "You have left the game.",
  [Code.Timeout]: unreachable,
  [Code.Malformed]: faulty,
  [Code.TooLarge]: faulty,
  [Code.TooFast]: "The server has had too many requests from you. Wait a moment.",
  [Code.TooSlow]: "Your connection could not keep up with the game.",
  [Code.Mismatch]: "This page and the server have different versions of the game.",
  [Code.Unauthorized]: "The server did not let you in.",
  [Code.RoomFull]: "That room is full.",
  [Code.ServerFull]: "The server is full. Try again in a while.",
  [Code.SeatLost]: "Your place in the game is gone.",
  [Code.Replaced]: "You are playing in another window.",
  [Code.Kicked]: "You were removed from the game.",
  [Code.Ended]: "The match is over.",
  [Code.Crashed]: "The game ran into an error, and had to stop.",
  [Code.Shutdown]: "The game's server has stopped.",
  [Code.NotFound]: "There is no such room.",
  [Code.Locked]: "That room is closed to new players.",
  [Code.Transferred]: "You have been moved to another room.",
};

/**
 * Returns a sentence for a player, given what a join rejected with or `onClose` reported. It leaves
 * out the error's own message, which is written for the game's author.
 */
export function explain(error: unknown): string {
  if (!(error instanceof Reason)) return "The game could not start.";
  return sentences[error.code as keyof typeof sentences] ?? faulty;
}

/** What notices say, for a game with a voice or a language of its own. */
export interface Words {
  /** Shown until the join has ended. */
  joining?: string;
  /** Shown while the client tries to get its seat back. */
  reconnecting?: string;
  /** The label of the button that joins again. */
  again?: string;
  /** Takes the place of {@link explain}. */
  explain?: (error: unknown) => string;
}

/**
 * Keeps the player informed, from a join to the end of its client. When either fails it covers the
 * page with a sentence and a button that joins again, and logs the error to the console.
 *
 * It resolves with the client. After a failed join it never settles, so the code that awaits it
 * needs no `catch`.
 */
export async function withNotices<C extends Pick<Client<GameTypes>, "onConnection" | "onClose">>(
  joining: Promise<C>,
  words: Words = {},
): Promise<C> {
  const notice = new Notice(words);
  notice.say(words.joining ?? "Joining…");
  const client = await joining.catch((error: unknown) => {
    notice.fail(error);
    return new Promise<never>(() => {});
  });
  notice.say("");
  client.onConnection((connected) => {
    notice.say(connected ? "" : (words.reconnecting ?? "Reconnecting…"));
  });
  client.onClose((reason) => notice.fail(reason));
  return client;
}

// Only the engine's own tools lie higher, such as the replay viewer and the errors of `dev`.
const style = `
  .tickwire-notice { position: fixed; inset: 0; z-index: 2147483646; display: grid; place-items: center;
    outline: 0; color: #f2f4f8; font: 500 17px/1.4 system-ui, sans-serif; text-align: center;
    pointer-events: none }
  .tickwire-notice[hidden] { display: none }
  .tickwire-notice.final { background: #000a; pointer-events: auto }
  .tickwire-notice div { max-width: 22em; margin: 1em; padding: 1em 1.5em; border-radius: 12px;
    background: #151b29; box-shadow: 0 0 0 1px #fff3 }
  .tickwire-notice p { margin: 0 }
  .tickwire-notice button { margin-top: 1em; padding: 0.6em 1.4em; border: 0; border-radius: 8px;
    background: #7cc4ff; color: #0d1018; font: inherit; cursor: pointer }`;

/** How many milliseconds the page's server gets to show that it is back. */
const patience = 5000;

/** The element in the middle of the page. */
class Notice {
  readonly #words: Words;
  readonly #cover = document.body.appendChild(document.createElement("div"));
  readonly #card = this.#cover.appendChild(document.createElement("div"));
  readonly #text = this.#card.appendChild(document.createElement("p"));

  constructor(words: Words) {
    this.#words = words;
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(style);
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
    this.#cover.className = "tickwire-notice";
    this.#text.role = "alert";
  }

  /** Shows a line that leaves the game in reach. An empty one hides the notice. */
  say(text: string): void {
    this.#cover.hidden = text === "";
    this.#text.textContent = text;
  }

  /** Covers the game for good. */
  fail(error: unknown): void {
    console.warn(error);
    this.#explain(error);
    const button = this.#card.appendChild(document.createElement("button"));
    button.textContent = this.#words.again ?? "Join again";
    button.onclick = () => this.#reload(button);

    // Each of these would keep the player from the button.
    document.exitPointerLock?.();
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    this.#cover.onkeydown = (event) => event.stopPropagation();
    // The button is one Tab away. With the focus itself, a key meant for the game would press it.
    this.#cover.classList.add("final");
    this.#cover.tabIndex = -1;
    this.#cover.focus();
  }

  #explain(error: unknown): void {
    this.say((this.#words.explain ?? explain)(error));
  }

  /** Reloads only a page that is there, or the browser's error page would take the button away. */
  async #reload(button: HTMLButtonElement): Promise<void> {
    this.say(this.#words.joining ?? "Joining…");
    button.disabled = true;
    const signal = AbortSignal.timeout(patience);
    const page = await fetch(location.href, { cache: "no-store", signal }).catch(() => undefined);
    button.disabled = false;
    if (page?.ok) location.reload();
    else this.#explain(new Reason(Code.Lost));
  }
}
