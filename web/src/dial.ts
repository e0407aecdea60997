// The HTTP join, resume tokens, and getting back in after a connection breaks.

import type { Options } from "./client.ts";
import { type OtherPage, reload, upToDate } from "./deploy.ts";
import { baseURL, postJSON, tokenOf, unreachable } from "./http.ts";
import { stored } from "./storage.ts";
import { claimTab, ownTokens, withGuest } from "./tab.ts";
import { Code, type Connection, Reason } from "./transport/connection.ts";

/** Attempts to resume start this many milliseconds apart, and back off to `lastRetry`. */
const firstRetry = 100;
const lastRetry = 2000;
/** How many milliseconds one attempt may take. */
const attemptTime = 10_000;
/** How many a node gets to answer while there are others to ask, and as many again in each round. */
const nodeTimeout = 2000;
/** How many lie between asking a cluster which nodes it has. */
const refreshEvery = 300_000;
/** How many milliseconds a client keeps trying to get its seat back. */
const resumeFor = 60_000;
/** How often a first join is tried again when a cluster says to. */
const joinRetries = 5;

/** A new connection, and the ticket to present on it. */
export interface Dialed {
  readonly connection: Connection;
  readonly ticket: string;
}

/** The ways that a server offers. WebTransport is on the WebSocket's host, or its own. */
export interface Offer {
  webSocket: string;
  webTransport: Answer["webTransport"];
}

/** Opens a connection by one of the ways that the server offers. */
export type Opener = (offer: Offer, signal: AbortSignal) => Promise<Connection>;

/** The body of an answer to a join, whether it admits or refuses. */
interface Answer extends OtherPage {
  ticket?: string;
  webTransport?: { host?: string; port: number; hashes?: string[] };
  /** In a cluster: the node to connect to, and others to ask if this one goes. */
  node?: string;
  nodes?: string[];
  /** The player is a guest whom the game saves. */
  guest?: boolean;
  code?: number;
  error?: string;
}

/** Makes a client's connections. Its promises reject with a {@link Reason}. */
export class Dialer {
  /** The game's URL, ending in a slash. */
  readonly base: URL;
  /** The client's build, by which a cluster picks its node. */
  build: string | undefined;
  open: Opener;
  readonly #options: Options;
  /** Whether tokens are kept in the browser's storage. */
  readonly #keeps: boolean;
  #leaveTab: (() => void) | undefined;
  readonly #key: string;
  #resume: string | undefined;
  #attempt: AbortController | undefined;
  /** A cluster names other nodes to ask. Each attempt that fails moves on by one, from the base. */
  #nodes: string[] = [];
  #tried = 0;
  #refresh: ReturnType<typeof setInterval> | undefined;
  #otherPage: OtherPage = {};
  #pause = firstRetry;
  #stopped = false;
  #guest: boolean | undefined;
  /** When the last attempt to resume began, and the time spent on all since the last Welcome. */
  #triedAt: number | undefined;
  #spent = 0;

  constructor(options: Options, open: Opener) {
    this.base = baseURL(options.url);
    this.#options = options;
    this.#keeps = options.resume !== false;
    this.open = open;
    this.#key = `tickwire ${this.base} ${options.room ?? ""}`;
  }

  /**
   * Runs a first join. A cluster loses one if its room moves meanwhile or its node is cut off, and then
   * it is run again.
   */
  async join<T>(attempt: () => Promise<T>): Promise<T> {
    for (let left = joinRetries; ; left--) {
      try {
        return await attempt();
      } catch (reason) {
        // A client that never connected has not stopped the dialer, which is what reloads a stale page.
        if (!this.#stopped) this.stop(reason as Reason);
        if (!left || !this.#nodes[0] || (reason as Reason).code !== Code.Lost) throw reason;
      }
      await this.#backOff();
      this.#stopped = false;
    }
  }

  /** Makes the first connection: to the seat from before a reload, if it is still there. */
  async dial(): Promise<Dialed> {
    if (this.#keeps) {
      await ownTokens();
      this.#leaveTab ??= claimTab();
      this.#resume ??= stored((storage) => storage.getItem(this.#key)) ?? undefined;
    }
    return this.#connect(false);
  }

  /** Makes one attempt at a second connection to the seat, for a client of another sort. */
  dialBeside(open: Opener, build: string | undefined): Promise<Dialed> {
    return this.#connect(true, open, build);
  }

  /**
   * Tries for the same seat until it connects, the server refuses, or the dialer is stopped. Given
   * the token of a transfer, it tries at once for the seat that this leads to.
   */
  async redial(onward?: string): Promise<Dialed> {
    if (onward) this.remember(onward);
    for (let hurried = !!onward; this.#hasTime(); hurried = false) {
      if (!hurried) await this.#backOff();
      if (this.#stopped) break;
      try {
        return await this.#connect(true);
      } catch (reason) {
        if ((reason as Reason).code !== Code.Lost) throw reason;
      }
    }
    throw new Reason(Code.Lost, "the server could not be reached again");
  }

  /** Takes the resume token of each Welcome. */
  remember(resume: string): void {
    this.#resume = resume;
    this.#pause = firstRetry;
    this.#triedAt = undefined;
    this.#spent = 0;
    upToDate(this.#key);
    if (!this.#keeps) return;
    stored((storage) => storage.setItem(this.#key, resume));
    if (this.#guest) withGuest(this.base, (storage, key) => storage.setItem(key, resume));
  }

  /**
   * Takes whether the rules of a page that has a seat have proved to be the server's. If not, it reloads. These
   * reloads have a count of their own, since each leads to a seat again.
   */
  checkRules(same: boolean): void {
    if (same) upToDate(`${this.#key} rules`);
    else this.#reload(`${this.#key} rules`);
  }

  /** Ends any dialling, given why the client closed. */
  stop({ code }: Reason): void {
    this.#stopped = true;
    this.#attempt?.abort();
    clearInterval(this.#refresh);
    this.#leaveTab?.();
    this.#leaveTab = undefined;
    if (this.#keeps && (code === Code.Left || code === Code.Replaced)) {
      stored((storage) => storage.removeItem(this.#key));
    }
    if (code === Code.Mismatch) this.#reload(this.#key);
  }

  #reload(key: string): void {
    if (this.#options.reload !== false) reload(key, this.base, this.#otherPage);
  }

  /** A random wait keeps the players of a whole server from coming back at the same instant. */
  #backOff(): Promise<void> {
    const pause = this.#pause;
    this.#pause = Math.min(2 * pause, lastRetry);
    return new Promise((wake) => setTimeout(wake, (pause * (1 + Math.random())) / 2));
  }

  /**
   * Charges the last attempt, but no more than one can take. The rest is time in which the page did
   * not run: a hidden one may get a timer a minute, and a frozen one none.
   */
  #hasTime(): boolean {
    const now = performance.now();
    this.#spent += Math.min(now - (this.#triedAt ?? now), lastRetry + attemptTime);
    this.#triedAt = now;
    return this.#spent < resumeFor;
  }

  async #connect(mustResume: boolean, open = this.open, build = this.build): Promise<Dialed> {
    const attempt = new AbortController();
    const timer = setTimeout(() => attempt.abort(), attemptTime);
    this.#attempt = attempt;
    try {
      const answer = await this.#join(mustResume, build, attempt);
      const { ticket, webTransport, node, nodes = [] } = answer;
      this.#guest = answer.guest;
      this.#nodes = nodes;
      this.#tried = 0;
      const webSocket = new URL("tickwire/ws", node ?? this.base).href.replace("http", "ws");
      const connection = await open({ webSocket, webTransport }, attempt.signal);
      if (!this.#stopped) {
        clearInterval(this.#refresh);
        if (node) this.#refresh = setInterval(() => this.#learn(node), refreshEvery);
        return { connection, ticket };
      }
      connection.close(Code.Left);
      throw new Reason(Code.Left);
    } catch (error) {
      throw error instanceof Reason ? error : unreachable(this.base, error);
    } finally {
      clearTimeout(timer);
      this.#attempt = undefined;
    }
  }

  /** Asks a node for a newer list. If it does not say, the old one stays. */
  async #learn(node: string): Promise<void> {
    const answer: Answer | null = await fetch(`${node}tickwire/nodes`)
      .then((response) => response.json())
      .catch(() => null);
    this.#nodes = answer?.nodes ?? this.#nodes;
  }

  async #join(mustResume: boolean, build: string | undefined, attempt: AbortController) {
    const { room, spectate, follow } = this.#options;
    const token = await tokenOf(this.#options.token, attempt.signal);
    const nodes = [...new Set([this.base.href, ...this.#nodes])];
    const url = new URL("tickwire/join", nodes[this.#tried % nodes.length]);
    // A node that is frozen takes the connection, and says nothing.
    const round = Math.ceil(++this.#tried / nodes.length);
    const timer = setTimeout(() => attempt.abort(), nodes[1] ? round * nodeTimeout : attemptTime);
    const guest = this.#keeps && withGuest(this.base, (storage, key) => storage.getItem(key));
    const resume = this.#resume;
    const request = {
      room,
      token,
      spectate,
      follow,
      resume,
      guest: guest || undefined,
      mustResume,
      build,
    };
    const response = await postJSON(url, request, attempt.signal).finally(() =>
      clearTimeout(timer),
    );
    const answer: Answer | null = await response.json().catch(() => null);
    if (typeof answer?.ticket === "string") return answer as Answer & { ticket: string };
    if (typeof answer?.code === "number") {
      this.#otherPage = answer;
      if (!this.#nodes[0]) this.#nodes = answer.nodes ?? [];
      throw new Reason(answer.code, answer.error);
    }
    attempt.signal.throwIfAborted(); // it was the time that ran out
    const text = `${url} answered ${response.status}, and not as a Tickwire server does`;
    throw new Reason(Code.Lost, text);
  }
}
