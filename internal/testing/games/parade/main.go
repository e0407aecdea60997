// Parade serves a small game, for the tests of the C library and its bindings.
package main

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/app"
	"github.com/tickwire/tickwire/internal/testing/games/parade/game"
	"github.com/tickwire/tickwire/server"
)

func main() {
	var options app.Options[game.World, game.Input]
	options.Server.Hooks.Message = echo
	app.Main(game.Game, options)
}

// password is the server's own, and must be in no client.
var password = "a secret that only the server has"

func echo(r *server.Room[game.World, game.Input], from tickwire.Seat, message any) {
	if message == (game.Chat{Text: password}) {
		r.Close("that is the password")
	}
	_ = r.Send(from, message) // it has come within the same limits
}
