package mesh

import (
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/predict"
	"github.com/tickwire/tickwire/internal/netcode/session"
	"github.com/tickwire/tickwire/internal/save/savegame"
	"github.com/tickwire/tickwire/internal/state/core"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/transport"
)

// Limits of a match.
const (
	MaxPlayers = 8  // seats, bots included
	MaxMembers = 64 // the others that one member knows at a time
	MaxWindow  = 60 // ticks
	MaxDelay   = 60 // ticks
)

// HoldBits holds the longest Terms.Hold, which outlasts any match.
const HoldBits = 31

// DefaultTimeout is how long a player may be silent before the others drop them.
const DefaultTimeout = 3 * time.Second

// Limits suits both ends of a connection between members. Any that carries 16 KiB messages will do.
var Limits = transport.Limits{Send: 16 << 10, Receive: 16 << 10, Queue: 2 << 20}

// An ID names one member for one stay, and is not zero. Whoever introduces the members hands them
// out. A player who rejoins takes a new one.
type ID uint16

// A Role is what a member has come for.
type Role uint8

// The roles.
const (
	Player    Role = iota // watches until there is a seat
	Spectator             // shows only ticks that every player has confirmed
	Referee               // a spectator that keeps to its own simulation, whatever the players say
)

// Terms is what the founder decides for everyone. Start from [Lockstep] or [Rollback].
type Terms struct {
	Seed   uint64
	Config any // nil is the game's default

	// Seats is the most players, bots included. Zero is as many as the game has, up to [MaxPlayers].
	Seats int
	// Players is how many people to wait for, the founder included. Zero waits for [Mesh.Start].
	Players int
	// Bots is how many of the seats left over the game's bot takes. One gives way to a latecomer.
	Bots int

	// Window is how many ticks a peer may run on guesses. Zero is lockstep.
	Window int
	// InputDelay is how many ticks each input is held back. If MaxInputDelay is greater, each peer
	// adapts its delay between the two.
	InputDelay, MaxInputDelay int

	// Repair makes peers that desync take the state of the largest group that agrees. The default
	// is to stop.
	Repair bool
	// Hold is for how many ticks a player who has gone without leaving keeps the seat.
	Hold uint32

	// Saved, if set, is the match to go on with. Its seed, config and bots replace those above.
	Saved *savegame.Match
}

// Rollback returns terms with the game's own input delay, and a window of a fifth of a second.
func Rollback(rules *sim.Rules) Terms {
	return Terms{Window: max(2, rules.Rate/5), InputDelay: rules.InputDelay, MaxInputDelay: rules.MaxInputDelay}
}

// Lockstep returns terms with no guessing, and an input delay that adapts up to half a second.
func Lockstep(rules *sim.Rules) Terms {
	return Terms{InputDelay: max(1, rules.InputDelay), MaxInputDelay: min(max(2, rules.Rate/2), MaxDelay)}
}

func (t *Terms) check(seats int) error {
	problem := ""
	if t.Seats > 0 {
		seats = min(seats, t.Seats)
	}
	t.Seats = seats
	t.MaxInputDelay = max(t.InputDelay, t.MaxInputDelay)
	switch {
	case t.Players < 0 || t.Players > seats || t.Bots < 0:
		problem = "from 1 to " + strconv.Itoa(seats) + " players, and no fewer than 0 bots"
	case t.Saved != nil && t.Saved.LastSeat() > seats:
		problem = "a save of at most " + strconv.Itoa(seats) + " seats"
	case t.Window < 0 || t.Window > MaxWindow:
		problem = "a window of 0 to " + strconv.Itoa(MaxWindow) + " ticks"
	case t.InputDelay < 0 || t.MaxInputDelay > MaxDelay:
		problem = "an input delay of 0 to " + strconv.Itoa(MaxDelay) + " ticks"
	default:
		return nil
	}
	return errors.New("tickwire: a match of this game between peers takes " + problem)
}

// Options configures one member. Handlers are called from within Update, and any may be nil.
type Options struct {
	// Handlers are as for a client. OnConnection says whether every player is being heard.
	session.Handlers

	ID   ID
	Role Role
	// Terms makes this member the founder, which must be a player.
	Terms *Terms
	// Seat, if not zero, is the seat that a latecomer waits for: its old one, to rejoin.
	Seat uint16
	// SavedSeat, if not zero, is the seat to take in a match that starts from a save, if it is still free.
	SavedSeat uint16
	// Bot lets the game's bot play this member's seat, with this seed if it is not zero.
	Bot uint64
	// AllowHidden accepts a game that hides state, though every peer will hold all of it.
	AllowHidden bool
	// MayPlay, if set, says whether a member was admitted as a player. Any other that greets as one is
	// dropped.
	MayPlay func(ID) bool
	// CutOff, if set, says whether it is this member's own network that has failed. After an even split it then
	// ends with ErrPartitioned, and leaves the match to the other half.
	CutOff func() bool
	// Timeout replaces DefaultTimeout.
	Timeout time.Duration
	// Record, if set, is written a replay of the confirmed ticks. See [Mesh.RecordErr].
	Record io.Writer

	// OnRawEvent gets every event as lanes, in place of the handlers and without allocating.
	OnRawEvent func(t *schema.Type, lanes []int64, status predict.Status)
	// OnSeat is told of each player's seat when it is agreed, and OnDrop when the player has gone.
	OnSeat func(seating Seating)
	OnDrop func(seating Seating, why closing.Reason)
	// OnTooLarge is told whenever this member cannot send the state, for its size.
	OnTooLarge func(closing.Reason)
	// OnDesync is told once of each desync.
	OnDesync func(*Desync)
	// OnTick sees each tick as it is confirmed. Its arguments are valid during the call.
	OnTick func(tick uint32, turn *sim.Turn, image schema.Image)
	// OnServerEvents gets a tick's events for server code as it is confirmed, if it has any.
	OnServerEvents func(tick uint32, events []core.Event)
}

// checkGame returns why a game cannot be played between peers, or nil.
func checkGame(rules *sim.Rules, allowHidden bool) error {
	if rules.Rate == 0 {
		return errors.New("tickwire: a turn-based game needs a server: set Game.Rate to play between peers")
	}
	if err := rules.Portable(); err != nil { // first, since no option helps
		return err
	}
	if hidden := Hidden(rules); hidden != "" && !allowHidden {
		return errors.New("tickwire: " + hidden + " is hidden from some players, but every peer holds the whole world: " +
			"play on a server, or set AllowHidden")
	}
	return nil
}

// Hidden names the first thing that a game keeps from some players, or returns "".
func Hidden(rules *sim.Rules) string {
	for _, t := range rules.Types.Tables[:rules.Types.Roster()] {
		if t.Private || t.Server {
			return t.Name
		}
		if name := t.FirstHidden(); name != "" {
			return t.Name + "." + name
		}
	}
	if t := rules.Types.Config; t != nil {
		if name := t.FirstHidden(); name != "" {
			return t.Name + "." + name
		}
	}
	if rules.Sees != nil {
		return "what Game.Sees refuses"
	}
	return ""
}
