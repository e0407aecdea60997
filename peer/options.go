package peer

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/session"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
)

// Options configures a peer. The zero value works.
type Options struct {
	client.Handlers
	// OnSeat tells when a player gets a seat or comes back to one, and OnDrop when and why a player has gone.
	// After [tickwire.ErrLost] or [tickwire.ErrTimeout] the seat is held for the resume window.
	OnSeat func(seat tickwire.Seat)
	OnDrop func(seat tickwire.Seat, why error)
	// OnDesync is told once of each desync, whether the match then stops or is repaired.
	OnDesync func(*Desync)
	// OnTooLarge is told whenever this peer cannot send another the state, because of its size. Nobody can then
	// join or come back. The error is a [tickwire.ErrTooLarge] that gives the size and the limit.
	OnTooLarge func(error)

	// Room is the ID of a room to [Join], from a [client.Matchmaker] or [client.Client.Room]. Code is a private
	// room's code instead. With neither, Join makes a quick match.
	Room, Code string
	// Quick is the settings for that. Its Mode defaults to rollback.
	Quick tickwire.Settings
	// Token is for the server's Auth hook. On a LAN it is a password: all must give the host's.
	Token string
	// TokenFunc, if set, renews the token for a server, as in [client.Options].
	TokenFunc func(context.Context) (string, error)
	// Resume is a [client.Client.ResumeToken]. If that seat has been taken since, the player gets another.
	Resume string
	// Load is a match from [Peer.Save], to go on with. If several players bring one, the first to come decides.
	// On a server the room must be private.
	Load []byte
	// Seat is the seat to take in a match that is loaded, whoever brings the save. The default is that of the
	// player who saved Load, and otherwise any that is left.
	Seat tickwire.Seat
	// Spectate watches the match, and takes no seat.
	Spectate bool

	// AllowHidden accepts a game that hides state from some players, though every peer holds all of it.
	AllowHidden bool
	// RelayOnly makes no direct paths, and so keeps this player's address from the others.
	RelayOnly bool
	// Timeout is how long another player may be silent before this one votes to drop them. The default
	// is 3 seconds.
	Timeout time.Duration
	// Record, if set, is written a replay of the match.
	Record io.Writer

	// Transport and HTTP say how Join reaches the server, as in [client.Options].
	Transport client.Transport
	HTTP      *http.Client
	// Link, if set, makes each of this peer's paths as bad as a profile such as "far" or "home,loss=10%".
	Link string
	// Bot lets the game's bot play.
	Bot bool
}

// play returns what the options ask of the mesh.
func (o *Options) play(hasBot bool) (mesh.Options, error) {
	play := mesh.Options{Handlers: session.Handlers(o.Handlers), AllowHidden: o.AllowHidden, Timeout: o.Timeout, Record: o.Record}
	if o.OnSeat != nil {
		play.OnSeat = func(s mesh.Seating) { o.OnSeat(tickwire.Seat(s.Seat)) }
	}
	if o.OnDrop != nil {
		play.OnDrop = func(s mesh.Seating, why closing.Reason) { o.OnDrop(tickwire.Seat(s.Seat), why) }
	}
	if o.OnTooLarge != nil {
		play.OnTooLarge = func(why closing.Reason) { o.OnTooLarge(why) }
	}
	play.SavedSeat = uint16(o.Seat)
	if o.Spectate {
		play.Role = mesh.Spectator
	}
	switch {
	case o.Timeout < 0:
		return play, errors.New("tickwire: the timeout cannot be negative")
	case o.Bot && !hasBot:
		return play, errors.New("tickwire: no bot can play, as Game.Bot is not set")
	case o.Bot:
		play.Bot = rand.Uint64() | 1
	}
	return play, nil
}
