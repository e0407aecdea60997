import { cloak } from "../art/figures.ts";
import { lineLength } from "../schema.gen.ts";
import type { Vale } from "../types.ts";
import { element, make, nameOf, onKey, textBox } from "./dom.ts";

const keptLines = 6;

export function showChat(client: Vale): void {
  const [lines, form, box] = [element("lines"), element("say"), textBox("line", lineLength)];
  const open = () => {
    form.hidden = false;
    box.focus();
  };
  element("open-chat").onclick = open;
  onKey((event) => {
    if (event.key !== "Enter" || (event.target as Element).matches("button:focus-visible")) return;
    event.preventDefault();
    open();
  });
  box.onkeydown = ({ key }) => {
    if (key === "Escape") box.blur();
  };
  box.onblur = () => {
    form.hidden = true;
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    if (box.value.trim()) client.send("Say", { text: box.value });
    box.value = "";
    box.blur();
  };

  client.onMessage("Said", (said) => {
    const name = make("bdi", {}, nameOf(said));
    name.style.color = cloak(said.hue, 78);
    lines.append(make("li", {}, name, " ", said.text));
    if (lines.children.length > keptLines) lines.firstChild?.remove();
  });
}
