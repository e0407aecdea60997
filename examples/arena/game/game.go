// Package game is the rules of arena, a top-down shooter.
//
// None of it is netcode. The tags on World say what a client predicts, Frame.Complete marks what only
// the server decides, and Frame.SeenBy lets a shot hit what its shooter saw.
package game

import (
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

//go:generate go tool tickwire gen --ts ../web/schema.gen.ts

// Rate is the number of ticks in a second.
const Rate = 60

// Game is arena.
var Game = tickwire.Game[World, Input]{
	Schema: schema,
	Rate:   Rate,
	Seats:  12,
	Config: Foundry(),
	Rewind: 500 * time.Millisecond,
	Init:   stockCrates,
	Step:   step,
	Bot:    newBot,
}

// A Frame is one tick of arena.
type Frame = tickwire.Frame[World, Input]

// World is the state of a match. Fighters and Scores have a row for each player, under the seat's ID.
type World struct {
	Level    *Level                  `net:"config"`
	Fighters tickwire.Table[Fighter] `net:"predict=owned"`
	Bolts    tickwire.Table[Bolt]    `net:"predict=owned"`
	Crates   tickwire.Table[Crate]
	Scores   tickwire.Table[Score]
}

// Input is a player's controls.
type Input struct {
	Move fixed.Vec2  `net:"step=1/32,range=-1..1"`
	Aim  fixed.Angle `net:"step=1/4096"`
	Bolt bool        // fire projectiles
	Rail bool        // fire the instant-hit weapon
}

// A Fighter is a player's body.
type Fighter struct {
	Owner  tickwire.Seat `net:"owner"`
	Pos    fixed.Vec2    `net:"position,step=1/256,wire=1/8,range=0..MaxSize,velocity=Vel"`
	Vel    fixed.Vec2    `net:"step=1/16,wire=2,range=-512..512"`
	Aim    fixed.Angle   `net:"step=1/4096,wire=1/256,smooth=none"`
	Health uint8         `net:"range=0..MaxHealth"` // zero while waiting to respawn
	// Life counts deaths and respawns. When it changes the fighter jumps, where it would otherwise glide.
	Life uint8 `net:"teleport"`

	Ammo   uint8 `net:"private,range=0..MaxAmmo"`
	Reload uint8 `net:"private,range=0..RailReload"` // ticks until it can fire again
	// Hot is true while the reload is the rail's. The rail does not wait for a bolt's, which would swallow a tap.
	Hot bool `net:"private"`
	// Falling is true from a fighter's death until its player's screen shows that.
	Falling   bool   `net:"private"`
	RespawnAt uint64 `net:"server"` // the room's age
}

// A Bolt is a projectile. Its owner's client predicts it from the moment it is fired.
type Bolt struct {
	Owner tickwire.Seat `net:"owner"`
	Pos   fixed.Vec2    `net:"position,step=1/256,wire=1/4,range=0..MaxSize,velocity=Vel"`
	Vel   fixed.Vec2    `net:"step=1,range=-1024..1024"`
}

// A Crate is ammunition and first aid, for whoever reaches it first.
type Crate struct {
	Pos     fixed.Vec2 `net:"position,step=1,range=0..MaxSize"`
	Stocked bool
	StockAt uint64 `net:"server"` // the room's age
}

// A Score is a player's tally. It is apart from the Fighter because no client can predict it.
type Score struct {
	Kills, Deaths uint16
}

// Fired is a bolt leaving a gun.
type Fired struct {
	tickwire.Event
	Bolt    tickwire.ID
	Shooter tickwire.Seat
	Pos     fixed.Vec2 `net:"step=1,range=0..MaxSize"`
}

// Burst is a shot striking a fighter, or a wall if there is no victim. The rail's has no Bolt.
type Burst struct {
	tickwire.Event
	Bolt            tickwire.ID
	Shooter, Victim tickwire.Seat
	Pos             fixed.Vec2 `net:"step=1,range=0..MaxSize"`
}

// Railed is a shot of the instant-hit weapon. Its victim is in a Burst: if that were here, a rollback that
// changed the victim would make this another event, and the beam would be shown twice.
type Railed struct {
	tickwire.Event
	Shooter  tickwire.Seat
	From, To fixed.Vec2  `net:"step=1/256,range=0..MaxSize"`
	Aim      fixed.Angle `net:"step=1/4096"`
}

// Killed is a fighter's death.
type Killed struct {
	tickwire.Event
	Killer, Victim tickwire.Seat
	Pos            fixed.Vec2 `net:"step=1,range=0..MaxSize"`
}

// Supplied is a fighter taking a crate.
type Supplied struct {
	tickwire.Event
	Taker tickwire.Seat
	Pos   fixed.Vec2 `net:"step=1,range=0..MaxSize"`
}
