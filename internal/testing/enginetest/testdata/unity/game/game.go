// Package game has names that C#, Unity or the binding has too.
package game

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

var game = tickwire.Game[World, Input]{Schema: schema, Config: &Config{}, Step: func(*World, *tickwire.Frame[World, Input]) {}}

// Constants that are hard to spell.
const (
	Motto    = "\"\\\x00\u2028🎈\U000e0001"
	Vast     = 1e30
	Large    = 1 << 40
	ToString = true
	Vec2     = 2
)

// World has <angle brackets> & an ampersand in its comment.
type World struct {
	World   uint8
	Equals  tickwire.Table[Object] `net:"predict=owned"`
	Table   tickwire.Table[Table]
	Schema  Schema
	Wide    Pair
	Narrow  Pair    `net:"range=-3..3"`
	Codecs  *Config `net:"config"`
	class   Kind
	__x     struct{}
	Forests [2]tickwire.List[[2]List, [2][2]List]
}

type (
	Config struct{ Config bool }
	Input  struct{ Input, Value bool }
	Object struct {
		Owner   tickwire.Seat `net:"owner"`
		Object  Vector2
		Object2 fixed.Vec2
		Vec2    fixed.Vec3
		GetType fixed.Quat
	}
	Vector2 struct{ A, B uint8 }
	Table   struct{ Seats Seats }
	Seats   struct{ Seats tickwire.Seats }
	Schema  struct{ Reader Reader }
	Reader  struct {
		string string `net:"max=4"`
	}
	List  struct{ Sheet Sheet }
	Sheet struct{ N uint8 }
	Pair  struct{ A, B int64 }
	Kind  uint8
)

const (
	null Kind = iota
	GetHashCode
)

type (
	GameEvents struct{ tickwire.Event }
	Event      struct {
		tickwire.Event
		Of Kind
	}
	Client struct {
		tickwire.Command
		Wide   Pair
		Narrow Pair `net:"range=-3..3"`
	}
	Result struct {
		tickwire.Message
		Rows [][2]Kind `net:"max=2"`
	}
)
