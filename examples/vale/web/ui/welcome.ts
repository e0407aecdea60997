import { heroFrames } from "../art/figures.ts";
import { nameLength } from "../schema.gen.ts";
import type { Vale } from "../types.ts";
import { element, textBox } from "./dom.ts";

/** Asks a new hero for a name and a cloak. A click on the name asks again. */
export function showWelcome(client: Vale): void {
  const dialog = element<HTMLDialogElement>("welcome");
  const [name, hue] = [textBox("new-name", nameLength), element<HTMLInputElement>("hue")];
  const dress = () => {
    element<HTMLImageElement>("portrait").src = heroFrames(hue.valueAsNumber).front[0].toDataURL();
  };
  const open = () => {
    const hero = client.snapshot().heroes.get(client.seat);
    [name.value, hue.valueAsNumber] = [hero?.name ?? "", hero?.hue ?? 0];
    dress();
    dialog.showModal();
  };
  hue.oninput = dress;
  element("name").onclick = open;
  dialog.onsubmit = () => client.command("Rename", { name: name.value, hue: hue.valueAsNumber });
  client.onChange(
    (world) => world.heroes.get(client.seat)?.name,
    (now) => now === "" && open(),
  );
}
