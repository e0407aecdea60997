// Swarm is the crowded .io room of the benchmarks, as a game binary.
//
//	go run ./bench/swarm serve [--seats N]
//	go run ./bench/swarm bots -n 200 --json
//
// bench/compare runs it beside Colyseus.
package main

import (
	"os"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/app"
	"github.com/tickwire/tickwire/bench/internal/rig"
	"github.com/tickwire/tickwire/bench/swarm/game"
	"github.com/tickwire/tickwire/server"
)

var swarm = game.Game

func main() {
	if os.Getenv(rig.TickClockVariable) != "" {
		swarm.Step = func(w *game.World, f *tickwire.Frame[game.World, game.Input]) {
			rig.TellTick()
			game.Game.Step(w, f)
		}
	}
	app.Main(swarm, app.Options[game.World, game.Input]{
		Server: server.Options[game.World, game.Input]{Hooks: game.Hooks},
	})
}
