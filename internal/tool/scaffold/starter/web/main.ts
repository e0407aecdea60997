import { join } from "tickwire/full";
import { withNotices } from "tickwire/notice";
import { schema } from "./schema.gen.ts";

const pen = document.querySelector("canvas")?.getContext("2d") as CanvasRenderingContext2D;
const say = (text: string) => document.querySelector("output")?.replaceChildren(text);
const client = await withNotices(join(schema));
say("Skate to the coin with the arrow keys, or press beside the rink's centre.");

let keys: Record<string, boolean> = {};
const move = (x: number, y: number) => client.setInput({ move: { x, y } });
function hold(now: typeof keys) {
  keys = { ArrowLeft: false, ArrowRight: false, ArrowUp: false, ArrowDown: false, ...now };
  move(+keys.ArrowRight - +keys.ArrowLeft, +keys.ArrowDown - +keys.ArrowUp);
}
window.onkeydown = window.onkeyup = (e) => hold({ ...keys, [e.code]: e.type === "keydown" });
window.onblur = window.oncontextmenu = window.onpointerup = () => hold({}); // no keyup may follow
window.onpointerdown = window.onpointermove = ({ buttons, x, y }) => {
  if (buttons) move((x - innerWidth / 2) / 80, (y - innerHeight / 2) / 80);
};

Object.assign(pen, { font: "bold 18px system-ui", textAlign: "center", textBaseline: "middle" });
function disc({ x, y }: { x: number; y: number }, radius: number, colour: string, label = "") {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(300 + x, 300 + y, radius, 0, 2 * Math.PI);
  pen.fill();
  pen.fillStyle = "#102030";
  pen.fillText(label, 300 + x, 300 + y);
}

requestAnimationFrame(function draw() {
  const { coin, pucks } = client.world(); // your puck is predicted, and the others interpolated
  pen.clearRect(0, 0, 600, 600);
  disc(coin, 10, "gold");
  for (const { owner, pos, score } of pucks.values()) {
    disc(pos, 20, owner === client.seat ? "white" : `hsl(${owner * 137} 80% 65%)`, `${score}`);
  }
  requestAnimationFrame(draw);
});
