// Package game is the rules of swarm, the same as those of bench/peers/swarm/world.mjs.
//
// Each client owns ten fish that swim toward its target, among food that keeps being replaced. It
// sees everything in the 1024 × 1024 box around its first fish. The simulation keeps fine precision,
// and clients get it to 1/16 of a unit.
package game

import (
	"math"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

//go:generate go tool tickwire gen --ts ../../start/pages/schema.gen.ts

// The workload, for a room of 200 seats. With more, the area and the food grow in proportion.
const (
	seats     = 200
	side      = 4096
	food      = 4000
	churn     = 40 // food replaced on each tick
	school    = 10
	speed     = 80  // units a second
	turn      = 0.3 // radians a tick
	rate      = 10
	reach     = 512 // of the view, and of a bot's targets around its home
	retarget  = 2 * rate
	scatter   = 64 // of a new school around its home
	precision = 1.0 / 16

	// maxSide is the side for 12,800 seats. Larger rooms grow no further.
	maxSide = 32767
)

// World is the whole room.
type World struct {
	Side    uint16                 `net:"range=0..maxSide"`
	Schools tickwire.Table[School] `net:"private"`
	Fish    tickwire.Table[Fish]
	Food    tickwire.Table[Food]

	Eaten []tickwire.ID `net:"-"`
}

// A Point is a place or a velocity.
type Point struct{ X, Y float64 }

// A School is a player, under the seat's own ID.
type School struct {
	Owner  tickwire.Seat `net:"owner"`
	Home   Point         `net:"step=1/16,range=0..maxSide"`
	Leader tickwire.ID   `net:"server"`
}

// A Fish swims toward its owner's target.
type Fish struct {
	Pos     Point `net:"position,wire=1/16,range=0..maxSide,velocity=Vel"`
	Vel     Point `net:"wire=1/16,range=-80..80"`
	Kind    uint8
	Owner   tickwire.Seat `net:"owner"`
	HP      uint8
	Heading float64 `net:"server,wire=1/1024,range=-4..4"`
}

// Food lies still.
type Food struct {
	Pos Point `net:"position,step=1/16,range=0..maxSide"`
}

// Input is where a player's fish should go.
type Input struct {
	Target  Point `net:"step=1/16,range=0..maxSide"`
	Buttons uint8
}

// Size makes the world for a number of seats.
type Size struct {
	tickwire.ServerCommand
	Seats uint16
}

// Game is swarm. A room needs [Hooks] too.
var Game = tickwire.Game[World, Input]{Schema: schema, Rate: rate, Seats: seats, Step: step, View: view, Bot: bot}

type frame = tickwire.Frame[World, Input]

func step(w *World, f *frame) {
	random := f.Rand(0)
	for _, command := range f.Commands() {
		if size, ok := command.(Size); ok {
			w.Side = uint16(min(math.Round(side*math.Sqrt(float64(size.Seats)/seats)), maxSide))
			for range food * int(size.Seats) / seats {
				w.Food.Add(f.NewID(tickwire.Nobody), Food{w.anywhere(&random)})
			}
		}
	}
	for _, p := range f.Players() {
		if p.Joined {
			w.join(f, p.Seat)
		} else if p.Left {
			w.Schools.Remove(p.Seat.ID())
		}
	}
	for id, fish := range w.Fish.All() {
		if s := w.Schools.Get(fish.Owner.ID()); s == nil {
			w.Fish.Remove(id)
		} else if target := f.Input(fish.Owner).Target; target != (Point{}) {
			w.swim(fish, target)
		} else {
			w.swim(fish, s.Home)
		}
	}
	w.replaceFood(f, &random)
}

func (w *World) join(f *frame, seat tickwire.Seat) {
	random := f.Rand(seat.ID())
	s := w.Schools.Add(seat.ID(), School{Owner: seat, Home: w.anywhere(&random)})
	for i := range school {
		id := f.NewID(tickwire.Nobody)
		w.Fish.Add(id, Fish{
			Pos: w.around(s.Home, scatter, &random), Kind: 1, Owner: seat, HP: 100,
			Heading: between(-math.Pi, math.Pi, &random),
		})
		if i == 0 {
			s.Leader = id
		}
	}
}

func (w *World) swim(fish *Fish, target Point) {
	off := wrap(math.Atan2(target.Y-fish.Pos.Y, target.X-fish.Pos.X) - fish.Heading)
	fish.Heading = wrap(fish.Heading + min(max(off, -turn), turn))
	sin, cos := math.Sincos(fish.Heading)
	fish.Vel = Point{speed * cos, speed * sin}
	fish.Pos = w.clamp(Point{fish.Pos.X + fish.Vel.X/rate, fish.Pos.Y + fish.Vel.Y/rate})
}

// wrap brings an angle within half a turn of zero.
func wrap(angle float64) float64 { return angle - 2*math.Pi*math.Round(angle/(2*math.Pi)) }

// replaceFood takes one item at random from each hundred, and puts a new one somewhere else.
func (w *World) replaceFood(f *frame, random *tickwire.Rand) {
	const stratum = food / churn
	w.Eaten = w.Eaten[:0]
	i, pick := 0, 0
	for id := range w.Food.All() {
		if i%stratum == 0 {
			pick = i + random.Int(stratum)
		}
		if i == pick {
			w.Eaten = append(w.Eaten, id)
		}
		i++
	}
	for _, id := range w.Eaten {
		w.Food.Remove(id)
		w.Food.Add(f.NewID(tickwire.Nobody), Food{w.anywhere(random)})
	}
}

func between(lo, hi float64, random *tickwire.Rand) float64 {
	return lo + (hi-lo)*random.Between(0, fixed.One).Float()
}

func (w *World) anywhere(random *tickwire.Rand) Point {
	return w.clamp(Point{between(0, float64(w.Side), random), between(0, float64(w.Side), random)})
}

func (w *World) around(p Point, within float64, random *tickwire.Rand) Point {
	return w.clamp(Point{p.X + between(-within, within, random), p.Y + between(-within, within, random)})
}

func (w *World) clamp(p Point) Point {
	edge := float64(w.Side) - precision
	return Point{min(max(p.X, 0), edge), min(max(p.Y, 0), edge)}
}

// sent rounds a point as clients get it.
func sent(p Point) fixed.Vec2 {
	round := func(v float64) fixed.Num { return fixed.FromFloat(math.Floor(v/precision+0.5) * precision) }
	return fixed.Vec2{X: round(p.X), Y: round(p.Y)}
}

func view(w *World, seat tickwire.Seat) tickwire.View {
	v := tickwire.View{Reach: fixed.V2(reach, reach)}
	if s := w.Schools.Get(seat.ID()); s != nil {
		v.Center = sent(w.Fish.Get(s.Leader).Pos)
	}
	return v
}

func bot(b *tickwire.Bot) func(*World) Input {
	var input Input
	return func(w *World) Input {
		if s := w.Schools.Get(b.Seat.ID()); s != nil && (input.Target == Point{} || b.Rand.Int(retarget) == 0) {
			input.Target = w.around(s.Home, reach, &b.Rand)
		}
		return input
	}
}
