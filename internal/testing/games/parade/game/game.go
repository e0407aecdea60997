// Package game is parade, for testing clients in other engines: predicted walkers, and a crowd to draw.
package game

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

//go:generate go tool tickwire gen --ts ../web/schema.gen.ts

// Game is parade. It can be played on a server or between peers.
var Game = tickwire.Game[World, Input]{
	Schema: schema, Rate: 60, SendRate: 20, Seats: 4, Spectators: 2, Config: &Config{Title: "Парад"}, Init: gather, Step: step,
}

// Street is the length of the street.
const Street = 4096

// World is the street.
type World struct {
	Walkers tickwire.Table[Walker] `net:"predict=owned"`
	Crowd   tickwire.Table[Marcher]
	Config  *Config `net:"config"`
}

// Config is a room's settings.
type Config struct {
	Title string `net:"max=16"`
	Crowd uint16
}

// Input is what a player does.
type Input struct {
	Move fixed.Vec2 `net:"step=1/32,range=-1..1"`
	Wave bool
}

// A Walker is a player.
type Walker struct {
	Owner  tickwire.Seat `net:"owner"`
	Pos    fixed.Vec2    `net:"position,step=1/32,range=-Street..Street"`
	Waving bool
}

// A Marcher goes round in a circle.
type Marcher struct {
	Pos     fixed.Vec2  `net:"position,step=1/16,range=-Street..Street"`
	Heading fixed.Angle `net:"step=1/1024"`
	Rank    uint8
	Health  uint16
	Drummer bool
}

// Travel takes the player to another room.
type Travel struct {
	tickwire.Command
	Room string `net:"max=32"`
}

// Disperse removes the crowd.
type Disperse struct{ tickwire.Command }

// Finish ends the match, with a Chat as its result.
type Finish struct{ tickwire.Command }

// Waved is predicted, when a player starts to wave.
type Waved struct {
	tickwire.Event
	By tickwire.Seat
}

// Chat is a message.
type Chat struct {
	tickwire.Message
	Text string `net:"max=64"`
}

type frame = tickwire.Frame[World, Input]

func gather(w *World, f *frame) {
	for i := range int(w.Config.Crowd) {
		w.Crowd.Add(f.NewID(tickwire.Nobody), Marcher{
			Pos: fixed.V2(i%32*8, i/32*8), Heading: fixed.Degrees(i), Rank: uint8(i), Health: 100, Drummer: i%8 == 0,
		})
	}
}

func step(w *World, f *frame) {
	for _, p := range f.Players() {
		if id := p.Seat.ID(); p.Joined {
			w.Walkers.Add(id, Walker{Owner: p.Seat})
		} else if p.Left {
			w.Walkers.Remove(id)
		} else if me := w.Walkers.Get(id); me != nil {
			me.Pos = me.Pos.Add(p.Input.Move).ClampLen(fixed.Int(Street - 1))
			if p.Input.Wave && !me.Waving {
				tickwire.Emit(f, Waved{By: p.Seat})
			}
			me.Waving = p.Input.Wave
		}
	}
	if f.Complete() { // a client only interpolates the crowd
		march(w)
	}
	for seat, command := range f.Commands() {
		obey(w, f, seat, command)
	}
}

func march(w *World) {
	for _, m := range w.Crowd.All() {
		m.Heading += fixed.Degrees(2)
		m.Pos = m.Pos.Add(fixed.V2(1, 0).Rotate(m.Heading)).ClampLen(fixed.Int(Street - 1))
	}
}

func obey(w *World, f *frame, seat tickwire.Seat, command any) {
	switch command := command.(type) {
	case Travel:
		f.Transfer(tickwire.Destination{Room: command.Room}, seat)
	case Disperse:
		for id := range w.Crowd.All() {
			w.Crowd.Remove(id)
		}
	case Finish:
		if f.Complete() {
			f.End(Chat{Text: "終わり"})
		}
	}
}

// Banner returns what only a server knows.
func Banner() string { return banner }
