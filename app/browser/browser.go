// Package browser is a game's entry point as WebAssembly, for the full browser client.
//
// The tickwire tool generates the call to [Register], so few games import this package. One that is
// built by other means needs a main package such as the example's, and this command:
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -ldflags="-s -w" -o game.wasm
//
// Add -tags=tickwire_nolink to leave out the link simulator.
package browser

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/clients/bridge"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// Register makes a game the one that this module plays. Call it from an init function, as main never
// runs in a library. It panics if the game is not valid.
func Register[W, I any](game tickwire.Game[W, I]) {
	bridge.Exported = bridge.New(sim.MustCompile(game))
}
