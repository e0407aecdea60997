package game

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

// The longest name, as a text box counts it and as the schema does. What a box counts as one takes up to
// three bytes, so a name that can be typed is never cut.
const (
	MaxNameLength = 16
	MaxNameBytes  = 3 * MaxNameLength
)

// Edge bounds every coordinate. It leaves fish room to overshoot the sea's rim.
const Edge = 448

// World is one round sea. Distances are in units of which a fry is about two and a half long.
type World struct {
	// Players and Schools have a row for each seat, under the seat's own ID.
	Players tickwire.Table[Player] `net:"always"`
	Schools tickwire.Table[School] `net:"priority=4"`
	Fish    tickwire.Table[Fish]   `net:"priority=2"`
	Food    tickwire.Table[Food]
	Crabs   tickwire.Table[Crab]
	Jellies tickwire.Table[Jelly]

	// Radius is the distance from the middle of the sea to its rim.
	Radius fixed.Num `net:"step=1,range=0..Edge"`

	near index `net:"-"`
}

// A Player is a line of the top ten and a dot on the minimap. Everyone receives every player, so
// the public fields are coarse and change only every two seconds.
type Player struct {
	Seat tickwire.Seat `net:"owner"`
	Name string        `net:"max=MaxNameBytes"`
	// Score is zero while the player has no school.
	Score int32      `net:"range=0..MaxScore"`
	Spot  fixed.Vec2 `net:"step=8,range=-Edge..Edge"`

	// Watching is whose school the player's view follows: their own, while they have one.
	Watching tickwire.Seat `net:"private"`
	// Life is the present life, or else the last.
	Life Life `net:"private"`
	Tall bool `net:"server"`
}

// A Life is what the game-over screen tells.
type Life struct {
	Peak    int32 `net:"range=0..MaxScore"`
	Kills   uint16
	Seconds uint16
	// Killer is whose fish took the last bite, or nobody if it was a crab or a jellyfish.
	Killer tickwire.Seat
	// KillerName is kept, since the killer may leave, and another player take their seat.
	KillerName string `net:"max=MaxNameBytes"`
}

// A School is the point that a player steers, and that their fish keep station on.
type School struct {
	Owner   tickwire.Seat `net:"owner"`
	Pos     fixed.Vec2    `net:"position,step=1/256,wire=1/16,range=-Edge..Edge"`
	Heading fixed.Angle   `net:"wire=1/32"`
	// Radius is about how far the fish spread.
	Radius fixed.Num `net:"step=1/64,wire=1/2,range=0..128"`
	// Sight is how far the owner sees along their screen's longer side.
	Sight   fixed.Num `net:"step=1,range=0..Edge"`
	Dashing bool
	// Shielded schools are new, and can neither bite nor be hurt.
	Shielded bool

	// Score is the worth of the fish and of the food in their bellies.
	Score   int32     `net:"private,range=0..MaxScore"`
	Stamina fixed.Num `net:"private,step=1/1024,wire=1/32,range=0..1"`
	// Winded schools ran out of stamina, and cannot dash until some is back.
	Winded bool `net:"private"`

	Vel   fixed.Vec2 `net:"server"`
	Belly int32      `net:"server"` // food not yet hatched into fish
	Born  uint32     `net:"server"`
}

// A Fish is most of what is sent, so in a usual tick only its position changes. The page works out
// which way it faces from how it moves. Fish swerve so often that a velocity would save nothing.
type Fish struct {
	Owner  tickwire.Seat `net:"owner"`
	Pos    fixed.Vec2    `net:"position,step=1/256,wire=1/8,range=-Edge..Edge"`
	Level  uint8         `net:"range=0..MaxLevel"`
	Health fixed.Num     `net:"step=1/1024,wire=1/8,range=0..1"`

	Vel     fixed.Vec2  `net:"server"`
	Bearing fixed.Angle `net:"server"` // where its station is, around the school's middle
	BitesAt uint32      `net:"server"` // the first tick on which it may bite again
	HealsAt uint32      `net:"server"`
}

// Food never moves, so it costs nothing between coming into view and leaving it.
type Food struct {
	Pos   fixed.Vec2 `net:"position,step=1/2,range=-Edge..Edge"`
	Worth int32      `net:"range=1..MaxScore"`
	// Meat is what the dead leave. The rest is plankton.
	Meat bool
	Born uint32 `net:"server"`
}

// A Crab walks in straight lines, which clients follow for free.
type Crab struct {
	Pos    fixed.Vec2 `net:"position,step=1/256,wire=1/8,range=-Edge..Edge,velocity=Vel,within=1/2"`
	Vel    fixed.Vec2 `net:"step=1/4,range=-16..16"`
	Health fixed.Num  `net:"step=1/1024,wire=1/8,range=0..1"`
	// Angry crabs have a fish in sight.
	Angry bool

	Hoard     int32  `net:"server"` // what it drops when it dies
	PinchesAt uint32 `net:"server"`
}

// A Jelly drifts, and stings whatever touches it.
type Jelly struct {
	Pos    fixed.Vec2 `net:"position,step=1/256,wire=1/8,range=-Edge..Edge,velocity=Vel,within=1/2"`
	Vel    fixed.Vec2 `net:"step=1/4,range=-16..16"`
	Radius fixed.Num  `net:"step=1/2,range=0..8"`
}

// Input is what a player holds.
type Input struct {
	// Steer is the way to swim. Its length is the share of full speed.
	Steer fixed.Vec2 `net:"step=1/32,range=-1..1"`
	Dash  bool
	// Tall says that the screen is upright, so that the view should be too.
	Tall bool
}

// Spawn names the player and gives them a new school. It does nothing while they have one, which
// also limits how often a name, which goes to everyone, can change.
type Spawn struct {
	tickwire.Command
	Name string `net:"max=MaxNameBytes"`
}

// A Blow is a way to be hurt.
type Blow uint8

// The blows. A bite is named for the side of the victim that it lands on.
const (
	Head Blow = iota
	Flank
	Tail
	Pinch
	Sting
)

// Bite tells those nearby that a creature was hurt.
type Bite struct {
	tickwire.Event
	Pos   fixed.Vec2 `net:"position,step=1/2,range=-Edge..Edge"`
	Blow  Blow
	Fatal bool
	// By and Victim are nobody for crabs and jellyfish.
	By, Victim tickwire.Seat
}

// Merge tells those who see a fish that it has just absorbed its twin.
type Merge struct {
	tickwire.Event
	Fish tickwire.ID `net:"about"`
}
