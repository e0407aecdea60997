package room

import (
	"errors"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/netcode/replicate"
	"github.com/tickwire/tickwire/internal/transport"
)

// What follows is for the inspector and for recordings. The room's owner must be the caller.

var errAway = errors.New("tickwire: that player is not connected")

// A Line describes a player's present connection.
type Line struct {
	Lossy bool   // it is made of datagrams
	Link  string // from SetLink
	Bytes uint32 // of snapshots; it may wrap
	// Viewer knows what the client holds. It is for reading.
	Viewer *replicate.Viewer
}

// Line returns a player's connection, if they have one.
func (r *Room) Line(seat tickwire.Seat) (Line, bool) {
	p := r.players.at(seat)
	if p == nil || p.client == nil {
		return Line{}, false
	}
	c := p.client
	return Line{Lossy: c.codec.Lossy, Link: c.link, Bytes: c.total, Viewer: c.viewer}, true
}

// Label says who is in a seat, as far as those who watch a replay may know. A user's ID may be private, so the
// name is the claim of that name.
func (r *Room) Label(seat uint16) (name string, bot bool) {
	who := r.Identity(tickwire.Seat(seat))
	return who.Claims["name"], who.Bot
}

// SetLink replaces a player's present connection with what impair makes of it, and notes the name of
// the link. The room runs both ends of a bot's connection.
func (r *Room) SetLink(seat tickwire.Seat, name string, impair func(conn transport.Conn, bot bool) (transport.Conn, error)) error {
	p := r.players.at(seat)
	switch {
	case p == nil:
		return ErrNoPlayer
	case p.client == nil:
		return errAway
	}
	conn, err := impair(p.client.conn, p.bot != nil)
	if err != nil {
		return err
	}
	p.client.conn, p.client.link = conn, name
	return nil
}

// AddBots changes the number of bots that the room wants, by n from the number that it has seats for.
func (r *Room) AddBots(n int) error {
	if r.sim.Bot == nil {
		return errors.New("tickwire: there can be no bots, as Game.Bot is not set")
	}
	free := r.Seats
	for _, who := range r.Players() {
		if !who.Bot {
			free--
		}
	}
	if n > 0 && r.Bots >= free {
		return errors.New("tickwire: the room has no free seat")
	}
	r.Bots = min(max(min(r.Bots, free)+n, 0), free)
	return nil
}
