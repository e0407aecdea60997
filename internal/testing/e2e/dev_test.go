package e2e

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
)

const problem = `document.getElementById("tickwire-problem")`

// awaitProblem waits for the page to show some text in the panel for problems.
func awaitProblem(page *browsertest.Page, text string) {
	page.WaitFor(fmt.Sprintf("%s.textContent.includes(%q)", problem, text))
}

// reloads waits for an edit to bring up a new page that has joined.
func reloads(page *browsertest.Page, edit func()) {
	page.Do("globalThis.old = true")
	edit()
	page.WaitFor("!globalThis.old && " + myPuck + " && !" + problem)
}

func TestDevFollowsEachSave(t *testing.T) {
	t.Parallel()
	browser, temp := browsertest.Start(t), t.TempDir()
	game := fromClone(t).newGame("a café").with("TMPDIR=" + temp)
	game.expose()
	game.plantPanics()
	// This is how Notepad used to save.
	for _, name := range []string{"main.go", "game/game.go", "web/main.ts", "web/index.html", "web/style.css", "web/tsconfig.json"} {
		game.write(name, "\ufeff"+strings.ReplaceAll(game.read(name), "\n", "\r\n"))
	}
	game.write("go.mod", strings.ReplaceAll(game.read("go.mod"), "\n", "\r\n"))
	dev := game.dev()
	inspector := dev.await(`Inspector at (\S+)\n`)
	page := browser.Open(dev.url)
	page.WaitFor(`client.latest().pucks.size === 2`)

	t.Log("mistakes show as text, and the game goes on")
	game.edit("game/game.go", "Score uint16", "Score uint16 `net:\"<b>\"`")
	dev.await(`game.go:\d+:\d+: Score: unknown tag`)
	awaitProblem(page, `unknown tag "<b>"`)
	game.edit("game/game.go", "Score uint16 `net:\"<b>\"`", "Score uint16\r\nHat bool")
	game.edit("main.go", "app.Main(game.Game)", "app.Main(game.Game); missing()")
	dev.await(`main.go:\d+:\d+: undefined: missing`)
	awaitProblem(page, "undefined: missing")
	game.edit("main.go", "app.Main(game.Game); missing()", `panic("no start"); app.Main(game.Game)`)
	dev.await("did not start")
	awaitProblem(page, "panic: no start")
	skate(page)

	t.Log("a change to the rules reaches the page, at the same address")
	reloads(page, func() {
		game.edit("main.go", `panic("no start"); `, "")
		dev.await("Rebuilt in")
	})
	page.WaitFor(myPuck + ".hat === false")
	if response, body := get(t, inspector+"/stats"); response.StatusCode != http.StatusOK || !strings.Contains(body, "rooms") {
		t.Errorf("the inspector's address answers %d: %s", response.StatusCode, body)
	}

	t.Log("a change to the page keeps the seat")
	game.edit("web/main.ts", "const pen =", "const pen = =")
	awaitProblem(page, "web/main.ts:")
	reloads(page, func() { game.edit("web/main.ts", "const pen = =", "const pen =") })
	page.WaitFor("client.resumed")

	t.Log("WebTransport works beside the front")
	reloads(page, func() { game.edit("web/main.ts", "join(schema)", `join(schema, { transport: "webtransport" })`) })
	skate(page)

	t.Log("the inspector opens a replay in the game's page")
	watchReplay(t, browser, inspector)

	t.Log("a panic in the step shows its stack")
	panicsShow(game, dev, page)

	page.Close()
	dev.stop()
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("these were left behind: %v", left)
	}
}

// BenchmarkSaveToBrowser is the time from saving a file until the reloaded page has joined.
func BenchmarkSaveToBrowser(b *testing.B) { timeSaves(b) }

// BenchmarkSaveToBrowserWithState also has each build take the saved room over from the last.
func BenchmarkSaveToBrowserWithState(b *testing.B) { timeSaves(b, "--serve=--state=state") }

func timeSaves(b *testing.B, flags ...string) {
	game := fromClone(b).newGame("timed")
	game.expose()
	page := browsertest.Open(b, game.dev(flags...).url)
	page.WaitFor(myPuck)
	for file, line := range map[string]string{"game/game.go": "const _ = %d\n", "web/main.ts": "console.debug(%d);\n"} {
		b.Run(file, func(b *testing.B) {
			for n := os.Getpid() << 16; b.Loop(); n++ { // a number that the build cache has not seen
				reloads(page, func() { game.write(file, game.read(file)+fmt.Sprintf(line, n)) })
			}
		})
	}
}
