// Package clashes is a game whose names are those of Godot and GDScript.
package clashes

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

var Game = tickwire.Game[World3D, Input]{Step: func(*World3D, *tickwire.Frame[World3D, Input]) {}}

const (
	Pi  = 3
	OS  = "\"\\\n\x7f🎈"
	Two = 2 * fixed.One
)

type World3D struct {
	Tree   tickwire.Table[Node]
	Entity tickwire.Table[World]
	For    tickwire.Table[Vector2]
	Free   bool
	Var    *Resource `net:"config"`
}

type (
	Input    struct{}
	World    struct{ HitPoints, Hit_points uint8 }
	Vector2  struct{ Int, Float, Bool, Get, Set, New, True uint8 }
	Resource struct{ Name, Owner uint8 }
	Signal   struct{ Signal int64 }
	Key      uint8
)

const (
	Inf Key = iota
	Enter
)

type Node struct {
	Class  Key
	Script string `net:"max=4"`
	Range  uint8
	Grid   tickwire.List[[2]tickwire.List[uint8, [2]uint8], [2][2]tickwire.List[uint8, [2]uint8]]
	Teams  [2]tickwire.Seats
	Narrow Signal `net:"range=-3..3"`
	Wide   Signal
}

type Object struct {
	tickwire.Message
	Self Node
	In   []fixed.Vec3 `net:"max=2,step=1,range=-1..1"`
}

type Ready struct{ tickwire.Event }
