package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/suite"
)

// withOfflineNPM lets a new Vite game install its packages with no network. The engine's lock file names
// those that are in npm's cache.
func (s shell) withOfflineNPM() shell {
	suite.Program(s, "npm")
	suite.Program(s, filepath.Join(checkout, "node_modules", ".bin", "vite"))
	s.write("web/package-lock.json", shell{TB: s.TB, dir: checkout}.read("package-lock.json"))
	return s.with("npm_config_offline=true", "npm_config_update_notifier=false")
}

// hotModule is how docs/guides/vite.md has a module replaced while the game goes on.
const hotModule = `
import { colour } from "./colour.ts";
Object.assign(globalThis, { colour });
import.meta.hot?.accept("./colour.ts", (next) => Object.assign(globalThis, { colour: next?.colour }));
`

func TestDevRunsViteBehindItsOwnAddress(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	game := fromClone(t).newGame("a café", "--vite").withOfflineNPM()
	game.expose()
	game.write("web/colour.ts", `export const colour = "red";`)
	game.write("web/main.ts", game.read("web/main.ts")+hotModule)
	dev := game.dev()
	if lock := game.read("web/package-lock.json"); strings.Contains(lock, `"resolved"`) || strings.Contains(lock, "biome") {
		t.Errorf("the lock file is not the game's own, or names a registry:\n%s", lock)
	}
	game.run(suite.Program(t, filepath.Join(checkout, "node_modules", ".bin", "tsc")), "-p", "web")
	page := browser.Open(dev.url)
	skate(page)

	t.Log("a style, and a module that is accepted, change in place")
	page.Do("globalThis.same = true")
	game.write("web/style.css", game.read("web/style.css")+"body { opacity: 0.5 }")
	page.WaitFor(`getComputedStyle(document.body).opacity === "0.5"`)
	dev.await(`after a change to web.style.css`)
	game.write("web/colour.ts", `export const colour = "blue";`)
	dev.await(`after a change to web.colour.ts`)
	page.WaitFor(`colour === "blue" && same`)

	t.Log("any other script reloads the page, which keeps its seat")
	reloads(page, func() { game.write("web/main.ts", game.read("web/main.ts")+"console.debug(1);\n") })
	page.WaitFor("client.resumed")

	t.Log("a new schema waits for its server")
	page.Do("globalThis.same = true")
	game.edit("main.go", "app.Main(game.Game)", "app.Main(game.Game); missing()")
	game.edit("game/game.go", "Score uint16", "Score uint16\nHat bool")
	dev.await("undefined: missing")
	awaitProblem(page, "undefined: missing")
	page.WaitFor("same")
	reloads(page, func() {
		game.edit("main.go", "; missing()", "")
		dev.await("after a change to main.go")
	})
	page.WaitFor(myPuck + ".hat === false")

	for path, want := range map[string]int{"/healthz": http.StatusOK, "/absent": http.StatusNotFound} {
		if response, body := get(t, dev.url+path); response.StatusCode != want || strings.Contains(body, "<canvas") {
			t.Errorf("%s answers %d: %s", path, response.StatusCode, body)
		}
	}
	page.Close()
}
