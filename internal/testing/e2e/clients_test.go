package e2e

import (
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testing/suite"
	"github.com/tickwire/tickwire/internal/tool/bindings"
	"github.com/tickwire/tickwire/internal/tool/bundle"
)

// joinInLua prints a player's fate, through the binding that is in the LÖVE starter. Package enginetest runs the
// starters themselves.
const joinInLua = `
package.path = "./?.lua;./?/init.lua"
local tickwire = require("tickwire")
local client = tickwire.join({ url = os.getenv("TICKWIRE_URL") })
repeat tickwire.update() until client.world or client.closed
print(client.closed and client.closed.code or "playing")
tickwire.close()`

// withOtherEngines makes a game with a client in each engine, and follows it through a change to its rules.
func withOtherEngines(t *testing.T, s shell) {
	suite.Program(t, "gcc", "clang")
	luajit := suite.Program(t, "luajit")
	s.TB = t
	s.run(s.tool, "new", "engines", "--client", "LÖVE")
	s.run(s.tool, "new", "engines", "--client", "godot,csharp")
	game := s.in("engines")
	if out, err := s.command(t.Context(), s.tool, "new", "engines", "--client", "love").CombinedOutput(); err == nil || !strings.Contains(string(out), "not empty") {
		t.Errorf("adding a client again gives %v: %s", err, out)
	}
	game.run(s.tool, "gen", "--check")

	dev := game.dev()
	library := func(e *bindings.Engine) string {
		return game.read(bindings.Client{Engine: e, Dir: e.Name}.Library(bundle.Native.OS, bundle.Native.Arch))
	}
	before := library(bindings.Love)
	game.edit("game/game.go", "Score uint16", "Score uint16\n\tLives uint8")
	dev.await("Rebuilt in")
	if fate := game.in("love").with("TICKWIRE_URL="+dev.url).run(luajit, "-e", joinInLua); fate != "playing" {
		t.Errorf("after a change to the types, the client is %s", fate)
	}
	dev.stop()

	game.run(s.tool, "build", "--lib")
	built := game.read("bin/" + bindings.LibraryFile(bundle.Native.OS))
	if built == before || !strings.Contains(game.read("bin/"+bundle.HeaderFile), "tickwire_update") {
		t.Error("bin lacks the new library, or its header")
	}
	for _, engine := range bindings.All {
		if library(engine) != built {
			t.Errorf("the client in %s has another library", engine.Name)
		}
	}
}
