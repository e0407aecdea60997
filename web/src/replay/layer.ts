const shared = `
  :host { all: initial; position: fixed; z-index: 2147483647; color-scheme: dark;
    font: 14px/1.3 system-ui, sans-serif; color: #f2f4f8; accent-color: #7cc4ff }
  button, select { font: inherit; color: inherit; height: 32px; padding: 0 8px; cursor: pointer;
    background: #2a3040; border: 0; border-radius: 6px }
  a { color: #7cc4ff }
  .bad { color: #ffb4a8 }`;

/** What a game's own listeners would take for play. */
const kept = ["keydown", "keyup", "pointerdown", "mousedown", "touchstart", "click", "wheel"];

/** Lays fixed markup over the page, apart from its styles and listeners. */
export function layer(name: string, style: string, markup: string) {
  const host = document.body.appendChild(document.createElement(name));
  const root = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(shared + style);
  root.adoptedStyleSheets = [sheet];
  root.innerHTML = markup;
  for (const type of kept)
    host.addEventListener(type, (e) => e.stopPropagation(), { passive: true });
  return { host, part: <T extends HTMLElement>(id: string) => root.getElementById(id) as T };
}

/** Returns the page's address without what it says of a replay, and with a bare parameter if given one. */
export function pageWith(parameter?: string): string {
  const url = new URL(location.href);
  for (const name of ["replay", "seat"]) url.searchParams.delete(name);
  if (parameter) url.searchParams.set(parameter, "");
  return url.href;
}
