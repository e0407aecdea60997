package game

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

// elbowRoom is how far a bot stays behind a puck that is nearer to the coin.
const elbowRoom = 80 * fixed.One

func bot(b *tickwire.Bot) func(*World) Input {
	return func(w *World) Input {
		me := w.Pucks.Get(b.Seat.ID())
		if me == nil {
			return Input{}
		}
		way := w.Coin.Sub(me.Pos)
		for _, other := range w.Pucks.All() {
			if other.Pos.Dist(me.Pos) < elbowRoom && other.Pos.Dist(w.Coin) < me.Pos.Dist(w.Coin) {
				way = me.Pos.Sub(other.Pos) // pucks do not collide, so bots would all end up in one place
			}
		}
		return Input{Move: way.Normalize().Scale(fixed.Half)} // so that people can win
	}
}
