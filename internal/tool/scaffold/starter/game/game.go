// Package game is the rules: skate to the coin first. Each coin makes you heavier.
package game

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

//go:generate go tool tickwire gen --ts ../web/schema.gen.ts

// Game runs on the server, and in each browser to predict its player.
var Game = tickwire.Game[World, Input]{Schema: schema, Rate: 60, Seats: 8, Step: step, Bot: bot}

// World is the whole state. Its tags say how it is sent, and what is predicted.
type World struct {
	Pucks tickwire.Table[Puck] `net:"predict=owned"`
	Coin  fixed.Vec2           `net:"step=1,range=-300..300,snap"`
}

// A Puck is a player.
type Puck struct {
	Owner tickwire.Seat `net:"owner"`
	Pos   fixed.Vec2    `net:"position,step=1/64,range=-300..300,velocity=Vel"`
	Vel   fixed.Vec2    `net:"step=1/16,range=-1000..1000"`
	Score uint16
}

// Input is what a player sends on every tick.
type Input struct {
	Move fixed.Vec2 `net:"step=1/32,range=-1..1"`
}

const rink, reach, glide = 280 * fixed.One, 30 * fixed.One, fixed.One * 97 / 100

// grip is speed that the ice takes on every tick. A glide alone would never quite end.
const grip = fixed.One / 4

func step(w *World, f *tickwire.Frame[World, Input]) {
	for _, p := range f.Players() {
		if id := p.Seat.ID(); p.Joined {
			w.Pucks.Add(id, Puck{Owner: p.Seat, Pos: fixed.V2(30*int(p.Seat)-135, 200)})
		} else if p.Left {
			w.Pucks.Remove(id)
		} else if me := w.Pucks.Get(id); me != nil {
			push := p.Input.Move.ClampLen(fixed.One).Scale(fixed.Ratio(400, 20+min(me.Score, 30)))
			me.Vel = me.Vel.Sub(me.Vel.ClampLen(grip))
			me.Vel = me.Vel.Add(push).Scale(glide)
			me.Pos = me.Pos.Add(me.Vel.Scale(f.Dt())).ClampLen(rink)
			if f.Complete() && me.Pos.Dist(w.Coin) < reach { // only the server knows who was first
				dice := f.Rand(id)
				w.Coin, me.Score = fixed.V2(60+dice.Int(200), 0).Rotate(dice.Angle()), me.Score+1
			}
		}
	}
}
