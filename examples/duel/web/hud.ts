import { type Client, characterOf, element, make, setText } from "./game.ts";
import { type Fighter, Phase, rate, type World } from "./schema.gen.ts";
import { chime } from "./sound.ts";

const banner = element("banner", HTMLElement);
const clock = element("clock", HTMLElement);
const trouble = element("trouble", HTMLElement);
const cards = element("cards", HTMLElement);
const figures = element("figures", HTMLElement);

/** The milliseconds between updates of the figures, which would otherwise be a blur. */
const figuresEvery = 500;
const transports = {
  ws: "WebSocket",
  webtransport: "WebTransport",
  none: "a replay",
};

let shownCards = "";
let figuresAt = 0;
let connected = true;

export function followConnection(client: Client): void {
  connected = true;
  client.onConnection((now) => {
    connected = now;
  });
}

export function drawHud(client: Client, world: World, now: number): void {
  announce(headline(world, client));
  setText(trouble, troubleOf(client));
  const seconds = Math.ceil(world.clock / rate);
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  setText(clock, world.phase === Phase.Fighting && seconds > 0 ? time : "");

  const fighters = [...world.fighters.values()].sort((a, b) => a.seat - b.seat);
  const summary = `${client.seat} ${fighters.map((f) => [f.seat, f.damage, f.stocks, f.away])}`;
  if (summary !== shownCards) cards.replaceChildren(...fighters.map((f) => card(f, client.seat)));
  shownCards = summary;

  if (now - figuresAt < figuresEvery) return;
  figuresAt = now;
  setText(figures, describe(client));
}

function troubleOf(client: Client): string {
  if (connected) return "";
  return "members" in client ? "Waiting for a rival's connection…" : "Reconnecting…";
}

function result(winner: number, seat: number): string {
  if (!winner) return "A draw";
  if (!seat) return `${characterOf(winner).name} wins`;
  return winner === seat ? "You win!" : "You lose";
}

function headline({ phase, clock, winner, config }: World, client: Client): string {
  const pausedBy = "pausedBy" in client && client.pausedBy();
  if (pausedBy) return `Paused by ${pausedBy === client.seat ? "you" : characterOf(pausedBy).name}`;
  if (phase === Phase.Waiting) return "Waiting for a rival";
  if (phase === Phase.Countdown) return String(Math.ceil(clock / rate));
  if (phase === Phase.Over) return result(winner, client.seat);
  return clock > (config.seconds - 0.7) * rate ? "Fight!" : "";
}

function announce(text: string): void {
  if (banner.textContent === text) return;
  banner.replaceChildren(make("span", text)); // a new element starts its animation afresh
  const isCount = text.length === 1;
  if (text) chime(isCount ? 440 : 660, isCount ? 0.3 : 1.2);
}

function card({ seat, damage, stocks, away }: Fighter, ownSeat: number): HTMLElement {
  const { name, color } = characterOf(seat);
  const note = seat === ownSeat ? " (you)" : away ? " (away)" : "";
  const title = make("b", name + note);
  const card = make("li", title, make("output", `${damage}%`), make("i", "●".repeat(stocks)));
  card.style.setProperty("--color", color);
  card.style.setProperty("--heat", `${Math.min(damage / 1.5, 100)}%`);
  card.classList.toggle("out", stocks === 0 || away);
  return card;
}

function describe(client: Client): string {
  const { transport, rtt, inputDelay, rollbacks } = client.stats();
  const ways =
    "members" in client
      ? client
          .members()
          .flatMap(({ seat, direct }) =>
            seat ? `${characterOf(seat).name} by ${direct ? "WebRTC" : "relay"}` : [],
          )
      : [transports[transport]];
  const delays = `ping ${rtt.toFixed()} ms · input delay ${inputDelay.toFixed()} ms`;
  return `${ways.join(" · ") || "no other people"}\n${delays} · ${rollbacks} rollbacks`;
}
