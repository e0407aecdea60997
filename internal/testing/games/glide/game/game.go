// Package game is the rules of glide: the least that takes each path through the full browser client.
package game

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

//go:generate go tool tickwire gen --ts ../web/schema.gen.ts

// Game is glide.
var Game = tickwire.Game[World, Input]{Schema: schema, Rate: 30, Spectators: 1, Config: Rink{Start: 100}, Step: step}

// World has a glider for each player, under the seat's ID.
type World struct {
	Rink    *Rink                  `net:"config"`
	Gliders tickwire.Table[Glider] `net:"predict=owned"`
	Motes   tickwire.Table[Mote]
}

// Rink is the config.
type Rink struct {
	Start uint8 // where gliders appear
}

// A Glider moves as its owner says.
type Glider struct {
	Owner   tickwire.Seat `net:"owner"`
	Visits  uint32        `net:"server"` // a lane that pages never see, among those that they do
	Pos     fixed.Vec2    `net:"position,step=1/16,range=0..65536"`
	Name    string        `net:"max=16"`
	Honking bool
	Badge   uint64 `net:"bigint"` // as the input has it
}

// A Mote is bulk, to make a client's memory grow.
type Mote struct {
	Number uint16
	Text   string `net:"max=200"`
}

// Input is a player's controls.
type Input struct {
	Move  fixed.Vec2 `net:"step=1/4,range=-1..1"`
	Badge uint64     `net:"bigint"`
	Honk  bool
	Crash bool // makes the step function panic, but only in a client
}

// Rename names the sender's glider.
type Rename struct {
	tickwire.Command
	Name string `net:"max=16"`
}

// Scatter adds motes.
type Scatter struct {
	tickwire.Command
	Count uint16 `net:"range=0..4000"`
}

// Finish ends the match, with a Chat as its result.
type Finish struct{ tickwire.Command }

// Honked is a press of Input.Honk.
type Honked struct {
	tickwire.Event
	By tickwire.Seat
}

// Chat is a message, which the server sends back.
type Chat struct {
	tickwire.Message
	Lines []Line `net:"max=4"`
}

// A Line is part of a Chat.
type Line struct {
	Text string `net:"max=32"`
}

func step(w *World, f *tickwire.Frame[World, Input]) {
	for _, p := range f.Players() {
		id := tickwire.ID(p.Seat)
		if start := fixed.Num(w.Rink.Start) * fixed.One; p.Joined {
			w.Gliders.Add(id, Glider{Owner: p.Seat, Pos: fixed.Vec2{X: start, Y: start}})
		}
		if p.Left {
			w.Gliders.Remove(id)
		}
		if g := w.Gliders.Get(id); g != nil {
			steer(g, p.Input, f)
		}
	}
	for seat, command := range f.Commands() {
		switch c := command.(type) {
		case Rename:
			w.Gliders.Get(tickwire.ID(seat)).Name = c.Name
		case Scatter:
			for i := range c.Count {
				w.Motes.Add(f.NewID(0), Mote{Number: i})
			}
		case Finish:
			f.End(Chat{Lines: []Line{{"well played"}}})
		}
	}
}

func steer(g *Glider, input Input, f *tickwire.Frame[World, Input]) {
	if input.Crash && !f.Complete() {
		panic("the glider fell apart")
	}
	if input.Honk && !g.Honking {
		tickwire.Emit(f, Honked{By: g.Owner})
	}
	g.Pos, g.Honking, g.Badge = g.Pos.Add(input.Move), input.Honk, input.Badge
	g.Visits++
}
