// Duel is a platform fighter that plays between peers, in lockstep or with rollback, or on a server.
package main

import (
	"fmt"
	"strconv"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/app"
	"github.com/tickwire/tickwire/examples/duel/game"
	"github.com/tickwire/tickwire/server"
)

// maxStocks is the most that a room may ask for, which is as many as the page has room to show.
const maxStocks = 5

// rematchSeconds is long enough to catch one's breath, and short enough not to keep a room open for nobody.
const rematchSeconds = 15

var options = server.Options[game.World, game.Input]{
	Peers:  server.Peers{Enabled: true},
	Config: configFor,
}

// configFor turns what a player chose for a room into the rules' settings.
func configFor(room tickwire.RoomInfo) (any, error) {
	config := *game.Game.Config.(*game.Config)
	config.RematchSeconds = rematchSeconds
	// A server seats its bots at once, and they are not the friend whom a private room was made for.
	if room.Private && room.Mode == tickwire.ModeServer {
		config.Fighters = uint8(min(room.Bots+2, room.Seats))
	}
	if text, ok := room.Properties["stocks"]; ok {
		stocks, err := strconv.Atoi(text)
		if err != nil || stocks < 1 || stocks > maxStocks {
			return nil, fmt.Errorf("stocks must be a number from 1 to %d", maxStocks)
		}
		config.Stocks = uint8(stocks)
	}
	return &config, nil
}

func main() { app.Main(game.Game, app.Options[game.World, game.Input]{Server: options}) }
