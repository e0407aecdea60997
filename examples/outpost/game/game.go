// Package game is the rules of outpost, a first-person shooter for two teams.
//
// It has no collision code and no netcode. The level is an artist's glTF file, package physics moves the soldiers,
// the doors and the grenades, and Frame.SeenBy lets a shot hit what its shooter saw.
package game

import (
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/physics"
)

//go:generate go run ../blueprint ../web/outpost.gltf
//go:generate go tool tickwire level ../web/outpost.gltf -o outpost.level
//go:generate go tool tickwire gen --ts ../web/schema.gen.ts

// Rate is the number of ticks in a second.
const Rate = 60

// Game is outpost.
var Game = tickwire.Game[World, Input]{
	Schema:     schema,
	Rate:       Rate,
	SendRate:   20,
	Seats:      10,
	Spectators: 10,
	Rewind:     500 * time.Millisecond,
	Init:       start,
	Step:       step,
	Visible:    visible,
	Bot:        newBot,
}

// A Frame is one tick of outpost.
type Frame = tickwire.Frame[World, Input]

// World is the state of a match. Soldiers and Scores have a row for each player, under the seat's ID.
type World struct {
	Match    Match
	Soldiers tickwire.Table[Soldier] `net:"predict=owned"`
	Grenades tickwire.Table[Grenade]
	// Every client predicts what a soldier can stand on or push.
	Lifts  tickwire.Table[Lift] `net:"predict=all"`
	Doors  tickwire.Table[Door] `net:"predict=all"`
	Scores tickwire.Table[Score]

	Space   physics.Space  `net:"-"`
	Targets []physics.Body `net:"-"` // the soldiers, as a shot meets them
}

// AimSteps is how many directions the input has in a turn. A page turns its camera by the same steps, so that a shot
// goes exactly through the middle of the screen.
const AimSteps = 16384

// Input is a player's controls.
type Input struct {
	// Move has X to the right and Y forward.
	Move fixed.Vec2 `net:"step=1/8,range=-1..1"`
	// Yaw is to the left of -Z, and Pitch is up.
	Yaw, Pitch fixed.Angle `net:"step=1/AimSteps"`

	Fire, Throw, Reload, Jump, Crouch bool
}

// A Team is a side.
type Team uint8

// The teams.
const (
	Red Team = iota
	Blue
)

// A Soldier is a player's body.
type Soldier struct {
	Owner tickwire.Seat `net:"owner"`
	Team  Team
	Body  physics.Character
	// Yaw and Pitch are for others to draw. Shots follow the input, which is finer.
	Yaw, Pitch fixed.Angle `net:"step=1/128"`
	Alive      bool
	// Life counts respawns. When it changes the soldier jumps, where it would otherwise glide.
	Life uint8 `net:"teleport"`
	// Falling is true from a soldier's death until its player's screen shows that.
	Falling bool `net:"private"`
	// SpawnYaw is the way to face at the start of this life.
	SpawnYaw fixed.Angle `net:"private,snap,step=1/128"`

	Health   uint8 `net:"private,range=0..MaxHealth"`
	Ammo     uint8 `net:"private,range=0..Magazine"`
	Grenades uint8 `net:"private,range=0..MaxGrenades"`
	// Shots counts the rifle's shots, to tell their events apart.
	Shots uint8 `net:"private,range=0..15"`
	// Busy is the number of ticks until it can shoot again, and Throwing until it can throw.
	Busy     uint8 `net:"private,range=0..ReloadTicks"`
	Throwing uint8 `net:"private,range=0..ThrowTicks"`

	RespawnAt uint64 `net:"server"` // the room's age
}

// A Grenade bounces until its fuse runs out. No client predicts it: one bounce off a door that somebody else has
// pushed would take it metres from where its thrower had it.
type Grenade struct {
	Owner tickwire.Seat `net:"owner"`
	Body  physics.Body  `net:"wire=1/32"`
	Fuse  uint8         `net:"server"`
}

// A Lift goes up and down by the clock.
type Lift struct {
	// Node counts among the level's nodes named Lift.
	Node uint8
	Body physics.Body
}

// A Door swings either way when it is pushed, and closes by itself.
type Door struct {
	// Node counts among the level's nodes named Door.
	Node  uint8
	Body  physics.Body
	Hinge physics.Joint
}

// A Score is a player's tally. Unlike the Soldier it is never hidden.
type Score struct {
	Team                     Team
	Kills, HeadShots, Deaths uint16
	// Ready is true once the player has asked for a rematch.
	Ready bool
}

// Rematch is a vote to play again.
type Rematch struct{ tickwire.Command }

// Shot is a rifle's shot, for those who can see the shooter.
type Shot struct {
	tickwire.Event
	Shooter tickwire.ID `net:"about=Soldiers"`
	Count   uint8       `net:"range=0..15"`
	To      fixed.Vec3  `net:"step=1/16,range=-128..128"`
}

// Struck tells a shooter of a hit. It is apart from the Shot, which a rollback that changed the victim would
// otherwise show twice.
type Struck struct {
	tickwire.Event
	Shooter tickwire.Seat `net:"to"`
	Count   uint8         `net:"range=0..15"`
	Victim  tickwire.Seat
	Head    bool
}

// Hurt tells a victim where damage came from, as a yaw.
type Hurt struct {
	tickwire.Event
	Victim tickwire.Seat `net:"to"`
	From   fixed.Angle   `net:"step=1/16"`
}

// Blast is a grenade going off.
type Blast struct {
	tickwire.Event
	Grenade tickwire.ID
	Pos     fixed.Vec3 `net:"step=1/8,range=-128..128"`
}

// Killed is a soldier's death.
type Killed struct {
	tickwire.Event
	Killer, Victim tickwire.Seat
	By             Cause
}

// A Cause is what did damage.
type Cause uint8

// The causes.
const (
	BodyShot Cause = iota
	HeadShot
	Explosion
)
