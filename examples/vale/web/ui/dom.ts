import { items } from "../art/items.ts";
import { cached } from "../art/pixels.ts";
import type { Item, Stack } from "../schema.gen.ts";

export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Makes an element. Strings among its children stay text, whoever wrote them. */
export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const iconURL = cached((item: Item) => items[item].sprite.toDataURL());

/** Shows a stack as its picture and its count. */
export function stackView({ item, count }: Stack): HTMLElement {
  const view = make("span", { className: "stack" });
  const { name, sprite } = items[item];
  if (count > 0)
    view.append(make("img", { src: iconURL(item), alt: name, width: 3 * sprite.width }));
  if (count > 1) view.append(make("b", {}, `${count}`));
  return view;
}

export const nameOf = (hero: { name: string } | undefined): string => hero?.name || "Stranger";

/** Returns a text box with a limit. A key that was already down when it took the focus types nothing. */
export function textBox(id: string, maxLength: number): HTMLInputElement {
  const box = Object.assign(element<HTMLInputElement>(id), { maxLength });
  let pressedHere: string | undefined;
  box.addEventListener("focus", () => {
    pressedHere = undefined;
  });
  box.addEventListener("keydown", (event) => {
    if (!event.repeat) pressedHere = event.code;
    else if (event.code !== pressedHere) event.preventDefault();
  });
  return box;
}

/** Reports the keys that are meant for the game, and not for a text box or the browser. */
export function onKey(handler: (event: KeyboardEvent) => void): void {
  addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.closest("form");
    if (!typing && !event.ctrlKey && !event.metaKey && !event.altKey) handler(event);
  });
}

/** Makes a key press a button, while that is shown. */
export function shortcut(code: string, button: HTMLElement): void {
  onKey(
    (event) => event.code === code && !event.repeat && button.checkVisibility() && button.click(),
  );
}

/** Makes a button and a key open one of the side panels, and close the other. */
export function panel(id: string, code: string, onOpen?: () => void): void {
  const button = element(`open-${id}`);
  shortcut(code, button);
  button.onclick = () => {
    for (const other of document.querySelectorAll<HTMLElement>(".side")) {
      other.hidden = other.id !== id || !other.hidden;
    }
    if (!element(id).hidden) onOpen?.();
  };
}

export function announce(text: string): void {
  element("notice").textContent = text;
  element("notice").animate({ opacity: [1, 1, 1, 1, 0] }, 3000);
}
