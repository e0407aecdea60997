package game

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

// Swung is the start of a swing. The hero's own client predicts it.
type Swung struct {
	tickwire.Event
	By  tickwire.Seat
	Pos fixed.Vec2 `net:"position,step=1/16,range=0..Size"`
}

// Chopped is a blow to a thing.
type Chopped struct {
	tickwire.Event
	Pos    fixed.Vec2 `net:"position,step=1/16,range=0..Size"`
	Thing  Thing
	Felled bool
}

// Built is a new wall, bridge, gate or lamp.
type Built struct {
	tickwire.Event
	Pos fixed.Vec2 `net:"position,step=1/16,range=0..Size"`
}

// Struck is a blow to a monster.
type Struck struct {
	tickwire.Event
	Pos     fixed.Vec2 `net:"position,step=1/16,range=0..Size"`
	Species Species
	Damage  uint8
	Slain   bool
}

// Wounded is a blow to a hero.
type Wounded struct {
	tickwire.Event
	Pos    fixed.Vec2 `net:"position,step=1/16,range=0..Size"`
	Hero   tickwire.Seat
	Damage uint8
}

// Ate is a hero eating berries.
type Ate struct {
	tickwire.Event
	Pos fixed.Vec2 `net:"position,step=1/16,range=0..Size"`
}

// Levelled is a hero reaching a level.
type Levelled struct {
	tickwire.Event
	Pos   fixed.Vec2 `net:"position,step=1/16,range=0..Size"`
	Hero  tickwire.Seat
	Level uint8
}

// Gained is a stack going into a bag.
type Gained struct {
	tickwire.Event
	To    tickwire.Seat `net:"to"`
	Stack Stack
}

// Told is a notice for one player. Their page has the words.
type Told struct {
	tickwire.Event
	To     tickwire.Seat `net:"to"`
	Notice Notice
}

// A Notice is something to tell a player.
type Notice uint8

// The notices.
const (
	CannotBuild Notice = iota
	CannotCraft
	Traded
	TradeFailed
	DoorStuck
	YouFell
)

func (a actor) tell(f *Frame, n Notice) { tickwire.Emit(f, Told{To: a.seat, Notice: n}) }

// LineLength is the longest line of chat as a text box counts, and MaxLine the bytes that this can take.
const (
	LineLength = 200
	MaxLine    = 3 * LineLength
)

// Say is a player's line of chat. It goes to the server's hooks, and never reaches the step.
type Say struct {
	tickwire.Message
	Text string `net:"max=MaxLine"`
}

// Said is that line on its way to everyone.
type Said struct {
	tickwire.Message
	Seat tickwire.Seat // in the speaker's own room
	Name string        `net:"max=MaxName"`
	Hue  uint8
	Text string `net:"max=MaxLine"`
}
