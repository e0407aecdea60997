// Glide serves a small predicted game, for the tests of the full browser client.
package main

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/app"
	"github.com/tickwire/tickwire/internal/testing/games/glide/game"
	"github.com/tickwire/tickwire/server"
)

func main() {
	var options app.Options[game.World, game.Input]
	options.Server.Hooks.Message = echo
	options.Server.Peers = server.Peers{Enabled: true, StartAfter: -1}
	app.Main(game.Game, options)
}

func echo(r *server.Room[game.World, game.Input], from tickwire.Seat, message any) {
	_ = r.Send(from, message) // it has come within the same limits
}
