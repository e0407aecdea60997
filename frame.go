package tickwire

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/internal/state/core"
	"github.com/tickwire/tickwire/internal/state/opaque"
	"github.com/tickwire/tickwire/internal/state/schema"
)

// A Frame is all that a step function may know of the outside. It does not tell whether the step
// runs on a server or a client, for the first time or again, or on a guessed input.
type Frame[W, I any] opaque.Box[core.Typed[Player[I]]]

// A Player is one player on one tick.
type Player[I any] struct {
	Seat   Seat
	Joined bool // this is the player's first tick
	Left   bool // this is the player's last tick, and never also the first
	Input  I    // zero while the player is disconnected

	// The rest is known only where [Frame.Complete] is true: on a server, and between peers.

	// FirstVisit is true on the first tick of a player who has nothing saved, so their saved rows are new.
	FirstVisit bool
	// Disconnected is true while the seat waits for a player whose connection broke.
	Disconnected bool
	// Transferred is true on the first tick of a player whom another room sent here, and on the last tick
	// of one who is going to another. See [Frame.Transfer].
	Transferred bool
	// TransferErr is set for one tick when a transfer has failed and the player stays: to [ErrRoomFull],
	// [ErrLocked], [ErrUnauthorized] or another of this package's errors.
	TransferErr error
}

func (f *Frame[W, I]) core() *core.Typed[Player[I]] {
	return opaque.Open((*opaque.Box[core.Typed[Player[I]]])(f))
}

// Tick returns the number of this tick. The first step is tick 1. After 2³² ticks, which is over
// two years at 60 a second, it wraps around to 0: the difference of two ticks stays right, but their
// order does not. A room that may get that old keeps its deadlines by [Frame.Age].
func (f *Frame[W, I]) Tick() uint32 { return uint32(f.core().Age()) }

// Age is [Frame.Tick] in 64 bits, so it never wraps around.
func (f *Frame[W, I]) Age() uint64 { return f.core().Age() }

// Dt returns the length of a tick in seconds, which is zero in a turn-based game.
func (f *Frame[W, I]) Dt() fixed.Num {
	if rate := f.core().Rate; rate > 0 {
		return fixed.One / fixed.Num(rate)
	}
	return 0
}

// Players returns the players in seat order, for reading. A client that predicts only what it owns
// knows only its own player.
func (f *Frame[W, I]) Players() []Player[I] { return f.core().Players }

// Input returns a seat's input, which is zero if the seat is empty or not among [Frame.Players].
func (f *Frame[W, I]) Input(seat Seat) (input I) {
	players := f.Players()
	if i := int(seat) - 1; i >= 0 && i < len(players) && players[i].Seat == seat { // as in a room with no gaps
		return players[i].Input
	}
	if i, ok := slices.BinarySearchFunc(players, seat, func(p Player[I], s Seat) int { return cmp.Compare(p.Seat, s) }); ok {
		input = players[i].Input
	}
	return input
}

// Commands visits this tick's commands in the order they were given, each with its sender. Tell them
// apart with a type switch on the struct types.
func (f *Frame[W, I]) Commands() iter.Seq2[Seat, any] {
	return func(yield func(Seat, any) bool) {
		for _, c := range f.core().Commands {
			if !yield(Seat(c.Seat), c.Value) {
				return
			}
		}
	}
}

// NewID returns an ID that has never been used in this room. The creator is the player whose action
// makes the entity, so that their client can predict it, or else [Nobody].
//
// Nobody and each of the first 255 seats can make 8.8 trillion IDs, and any other seat 68 billion. Past
// that NewID panics.
func (f *Frame[W, I]) NewID(creator Seat) ID { return ID(f.core().NewID(uint16(creator))) }

// Rand returns this tick's random numbers for an entity, or for the world if id is zero. Asking
// again starts the same stream again. Each entity has its own, so a client that holds part of the
// world draws the same numbers as the server; for the same reason, players can foresee them.
func (f *Frame[W, I]) Rand(id ID) Rand {
	c := f.core()
	seed := NewRand(schema.Mix(schema.Mix(c.Seed, c.Age()), uint64(id)))
	return NewRand(seed.Uint64())
}

// Secret returns random numbers that no client can foresee, for shuffles and loot. Only the server
// has the key, so use it where [Frame.Complete] is true.
func (f *Frame[W, I]) Secret() Rand { return Rand{secret: f.core().Secret()} }

// Simulates reports whether this machine advances an entity. A server advances all of them, and a
// client those it predicts.
func (f *Frame[W, I]) Simulates(id ID) bool {
	partial := f.core().Partial
	return partial == nil || partial(uint64(id))
}

// Complete reports whether the world is whole and this step has the last word. It is false on a
// predicting client, so it guards rules such as damage, scoring and spawning waves.
func (f *Frame[W, I]) Complete() bool { return f.core().Partial == nil }

// SeenBy returns the world as a player had it on screen when they gave this tick's input, at most
// [Game.Rewind] ago: the entities that they drew, their own too, where they drew them. Aim instant-hit
// weapons in it, and apply what they do to the real world. It is for reading, and valid until the next call or tick.
func (f *Frame[W, I]) SeenBy(seat Seat) *W { return f.core().SeenBy(uint16(seat)).(*W) }

// HandOver gives a seat's present or next holder all that the world addresses to the seat. Without it, a
// newcomer is not sent what was private to the player before, or was theirs by an owner or to= field. Call
// it when the one has left or the other has joined. To hand over one entity, [Table.Add] it again.
func (f *Frame[W, I]) HandOver(seat Seat) {
	f.core().HandedOver = append(f.core().HandedOver, uint16(seat))
}

// SetTimer asks for a tick after d, in place of any asked for before; zero asks for none. It is how
// a turn-based game limits a turn. A real-time game counts ticks instead.
func (f *Frame[W, I]) SetTimer(d time.Duration) { f.core().Timer, f.core().TimerSet = d, true }

// TimerFired reports whether the time given to [Frame.SetTimer] has just run out.
func (f *Frame[W, I]) TimerFired() bool { return f.core().TimerFired }

// End ends the match after this tick. The result, a [Message] or nil, goes to every player and to
// the room's End hook. On a predicting client End does nothing.
func (f *Frame[W, I]) End(result any) { f.core().Ended, f.core().Result = true, result }

// Emit announces an [Event] or a [ServerEvent]. Values outside their ranges are clamped, as in the world.
func Emit[W, I any, E interface{ event() }](f *Frame[W, I], event E) {
	events := &f.core().Events
	for i, scratch := range events.Scratch {
		if p, ok := scratch.(*E); ok {
			*p = event
			events.Add(i)
			return
		}
	}
	panic("tickwire: Emit was given a pointer, or an event that the schema lacks: run tickwire gen")
}
