//go:build unix

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/tool/bundle"
)

// valeProbe lets the test read the page's client, and steer with a thumb on the screen.
const valeProbe = `
joined.then((client) => {
  const world = () => client.latest();
  const touch = (type, x, y) => document.getElementById("view").dispatchEvent(
    new PointerEvent(type, { pointerType: "touch", pointerId: 7, clientX: x, clientY: y, bubbles: true }));
  let goal, last = performance.now(), gap = 0;
  requestAnimationFrame(function steer(now) {
    requestAnimationFrame(steer);
    [gap, last] = [Math.max(now - last, 0.9 * gap), now];
    const gain = Math.min(Math.max(4000 / gap, 5), 30); // on a slow machine it goes gently, so as not to overshoot
    const me = client.world().walkers.get(client.seat);
    if (goal?.room !== client.room || !me) return touch("pointerup", 0, 0);
    touch("pointerdown", 0, 0);
    touch("pointermove", gain * (goal.x - me.pos.x), gain * (goal.y - me.pos.y));
  });
  Object.assign(globalThis, {
    client, world,
    hero: () => world().heroes.get(client.seat),
    goods: () => hero().bag.filter((s) => s.count).map((s) => s.item + "x" + s.count).join(),
    thingAt: (x, y) => world().chunks.get(keyAt(x >> 4, y >> 4)).tiles[(y % 16) * 16 + (x % 16)].thing,
    reach(x, y) {
      const { pos } = world().walkers.get(client.seat);
      goal = { x, y, room: client.room };
      if (Math.hypot(pos.x - x, pos.y - y) < 0.4) return true;
      throw new Error(JSON.stringify({ pos, gap, notice: document.querySelector(".tickwire-notice").innerText, ...client.stats() }));
    },
    halt: () => (goal = undefined),
  });
});
import { keyAt } from "tickwire";
`

// copyVale makes a game of one's own out of the example.
func copyVale(t *testing.T) shell {
	game := fromClone(t).newGame("vale")
	for _, starter := range []string{"game", "web"} {
		must(t, os.RemoveAll(filepath.Join(game.dir, starter)))
	}
	example := shell{TB: t, dir: filepath.Join(checkout, "examples", "vale")}
	must(t, fs.WalkDir(os.DirFS(example.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(name, "_test.go") {
			game.write(name, strings.ReplaceAll(example.read(name), enginePath+"/examples/vale", "example.com/vale"))
		}
		return err
	}))
	game.write("web/main.ts", game.read("web/main.ts")+valeProbe)
	return game
}

// A hero is a player of vale, in a browser of their own.
type hero struct{ *browsertest.Page }

func newHero(t *testing.T, url, name string) hero {
	h := hero{browsertest.Start(t, "--mute-audio").Open("about:blank")}
	h.Viewport(660, 420)
	h.Navigate(url)
	h.DrawEvery(100 * time.Millisecond)
	h.Click("#new-name")
	h.Type(name + "\n")
	h.WaitFor(fmt.Sprintf("hero().name === %q", name))
	return h
}

func (h hero) walkTo(x, y float64) {
	h.WaitFor(fmt.Sprintf("reach(%v, %v)", x, y))
	h.Do("halt()")
}

func TestValeKeepsEverythingThroughATradeADoorACrashAndALargerBag(t *testing.T) {
	t.Parallel()
	game := copyVale(t)
	build := func() string {
		game.run(game.tool, "gen", "--ts", "web/schema.gen.ts", "game")
		out := t.TempDir()
		must(t, bundle.Page(t.Context(), bundle.Options{Dir: game.dir, Out: out}))
		program, err := bundle.DraftServer(t.Context(), game.dir, out)
		must(t, err)
		return program
	}
	// The second build's own map lacks this tree and its stump, so only the stored one can have that.
	const plaza, wooded = `"  .......  ",`, `"  .......  ", "           ", "  o        ",`
	game.edit("game/terrain.go", plaza, wooded)
	game.edit("game/terrain.go", "'#': {", "'o': {Grass, Oak}, '#': {")
	game.edit("game/terrain.go", "f.Age()%Rate != 0", "true") // nor does it grow again
	first := build()
	game.edit("game/terrain.go", wooded, plaza)
	game.edit("game/bag.go", "BagSize = 10", "BagSize = 16")
	second := build()

	srv := game.keep(first)
	ann, bob := newHero(t, srv.url, "Ann"), newHero(t, srv.url, "<b>Bob")
	const stump, annHas, bobHas = "thingAt(125, 134) === 3", `goods() === "3x4,1x2"`, `goods() === "3x2,1x1"` // berries and wood

	ann.walkTo(125.5, 126.5)
	ann.walkTo(125.5, 133.5)
	ann.MouseDown(330, 270) // below her
	ann.WaitFor(stump + ` && goods() === "3x3,1x3"`)
	ann.MouseUp(330, 270)

	bob.walkTo(126.5, 126.5)
	bob.walkTo(126.5, 131.5)
	ann.Click("#invite")
	bob.Click("#invite.calling")
	for h, slot := range map[hero]int{ann: 2, bob: 1} {
		h.WaitFor(`!document.getElementById("trade").hidden`)
		h.Click(fmt.Sprintf("#bag > :nth-child(%d)", slot))
	}
	for _, h := range []hero{ann, bob} {
		h.WaitFor(`document.querySelector("#theirs img") && document.querySelector("#mine img") && !agree.inert`)
		h.Click("#agree")
	}
	ann.WaitFor(annHas)
	bob.WaitFor(bobHas)

	// Ann stands on the porch, and so goes with Bob through the door.
	for _, h := range []hero{ann, bob} {
		h.walkTo(126.5, 126.5)
		h.walkTo(128.5, 124)
	}
	bob.WaitFor("world().zone.crypt || reach(128.5, 121.5)")
	ann.WaitFor("world().zone.crypt && world().walkers.size === 2")
	bob.Click("#open-chat")
	bob.Type("<i>dark</i>\n")
	ann.WaitFor(`document.getElementById("lines").textContent === "<b>Bob <i>dark</i>"`)
	crypt := browsertest.Eval[string](ann.Page, "client.room")

	srv.awaitCheckpoint(crypt, func() {})
	srv.program = second
	srv.restart(syscall.SIGKILL)
	for h, has := range map[hero]string{ann: annHas, bob: bobHas} {
		h.WaitFor(fmt.Sprintf(`document.querySelectorAll("#bag button").length === 16 && %s && client.room === %q`, has, crypt))
		h.DrawEvery(100 * time.Millisecond)
	}

	ann.walkTo(24.5, 41.5)
	ann.WaitFor("!world().zone.crypt || reach(24.5, 38.5)")
	ann.WaitFor(stump + " && " + annHas + ` && hero().name === "Ann"`)
	ann.Click("#open-board")
	ann.WaitFor(`document.querySelector("#places .me").textContent === "1Ann1"`)
}
