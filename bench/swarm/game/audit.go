package game

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

// An Audit asks the room what the sender should be seeing, and comes back filled in.
type Audit struct {
	tickwire.Message
	Tick   uint32
	Digest uint32
}

// DigestFor returns the Digest that a seat's client should have, given the server's world.
func (w *World) DigestFor(seat tickwire.Seat) uint32 {
	v := view(w, seat)
	return w.digest(func(p Point, owner tickwire.Seat) bool {
		d := sent(p).Sub(v.Center)
		return owner == seat || d.X.Abs() <= v.Reach.X && d.Y.Abs() <= v.Reach.Y
	})
}

// Digest sums up every fish and every item of food in a client's world.
func (w *World) Digest() uint32 { return w.digest(func(Point, tickwire.Seat) bool { return true }) }

func (w *World) digest(seen func(Point, tickwire.Seat) bool) uint32 {
	var sum uint64
	add := func(values ...fixed.Num) {
		for _, v := range values {
			mixer := tickwire.NewRand(sum ^ uint64(v))
			sum = mixer.Uint64()
		}
	}
	for id, f := range w.Fish.All() {
		if seen(f.Pos, f.Owner) {
			pos, vel := sent(f.Pos), sent(f.Vel)
			add(fixed.Num(id), pos.X, pos.Y, vel.X, vel.Y, fixed.Num(f.Kind), fixed.Num(f.Owner), fixed.Num(f.HP))
		}
	}
	for id, f := range w.Food.All() {
		if pos := sent(f.Pos); seen(f.Pos, tickwire.Nobody) {
			add(fixed.Num(id), pos.X, pos.Y)
		}
	}
	return uint32(sum)
}
