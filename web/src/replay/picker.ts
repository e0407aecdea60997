import type { Reason } from "../transport/connection.ts";
import { layer, pageWith } from "./layer.ts";
import { fromOpener } from "./opener.ts";

// The input covers the page unseen, so the browser itself handles both a click and a drop.
const style = `
  :host { inset: 0; display: grid; place-content: center; background: #0d1018; text-align: center }
  input { position: absolute; inset: 0; width: 100%; height: 100%; opacity: 0; cursor: pointer }
  label { max-width: 28em; margin: 1em; padding: 2em min(3em, 6vw); overflow-wrap: anywhere;
    border: 2px dashed #566078; border-radius: 12px }
  input:is(:hover, :focus-visible) + label { border-color: #7cc4ff }
  nav { position: relative; display: flex; justify-content: center; align-items: center; gap: 1.5em }`;

const markup = `
  <input id="file" type="file">
  <label for="file">
    <h1>Watch a replay</h1>
    <p id="hint"></p>
    <p id="problem" class="bad" role="alert"></p>
  </label>
  <nav>
    <button id="again" type="button" hidden>Try again</button>
    <a id="back">Back to the game</a>
  </nav>`;

const hint = "Drop a file here, or click to choose one. It stays on this device.";
const unreachable = "The game's server cannot be reached.";

/** The ways to a replay. Each rejects with a {@link Reason}. */
export interface Ways<T> {
  /** Downloads the file that the page's address names, if it names one. */
  linked: (() => Promise<Blob>) | undefined;
  open(file: Blob): Promise<T>;
}

/** Covers the page until a file opens: the one that is linked to, handed over or chosen. */
export function pick<T>({ linked, open }: Ways<T>): Promise<T> {
  const { host, part } = layer("tickwire-picker", style, markup);
  const input = part<HTMLInputElement>("file");
  part<HTMLAnchorElement>("back").href = pageWith();
  const show = (busy: boolean, problem = "") => {
    input.disabled = busy;
    part("hint").textContent = busy ? "Opening…" : hint;
    part("problem").textContent = problem;
    part("again").hidden = true;
  };
  show(false);

  return new Promise((resolve) => {
    const attempt = async (source: () => Promise<Blob> | Blob) => {
      if (input.disabled) return;
      show(true);
      let file: Blob | undefined;
      try {
        file = await source();
        resolve(await open(file));
        host.remove();
      } catch (error) {
        console.warn(error);
        show(false, sentence(error as Partial<Reason>, file));
        part("again").hidden = !(error as Error).cause;
        part("again").onclick = () => attempt(source);
        input.value = "";
      }
    };
    input.addEventListener("change", () => {
      const file = input.files?.[0];
      if (file) attempt(() => file);
    });
    if (linked) attempt(linked);
    else fromOpener().then((file) => attempt(() => file));
  });
}

/** Says what went wrong. A failure with a cause is a download's: of the file, or else of the viewer. */
function sentence({ text, cause }: Partial<Reason>, file: Blob | undefined): string {
  if (cause instanceof Response && cause.status === 404) {
    return file ? "This site has no replay viewer." : "There is no such replay.";
  }
  if (cause)
    return cause instanceof Response ? "The game's server ran into an error." : unreachable;
  const why = text ?? "the file cannot be read";
  return file instanceof File ? `${file.name}: ${why}.` : `${why[0].toUpperCase()}${why.slice(1)}.`;
}
