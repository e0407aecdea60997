package server

import (
	"errors"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/netcode/room"
	"github.com/tickwire/tickwire/internal/serve/lobby"
	"github.com/tickwire/tickwire/internal/transport/join"
)

// spectate hands a spectator's connection to a room.
func (s *engine) spectate(conn *sharedConn, greeting protocol.Greeting, pass join.Pass) error {
	e, err := s.lobby.Watch(pass.Room)
	if id := lobby.Bare(pass.Room); err != nil && pass.MustResume && (s.elsewhere(id) || s.restorer.onlyStored(id)) {
		return room.ErrMoving // so the spectator tries again, until a player has brought it back
	} else if err != nil {
		return err
	}
	<-e.Room.ready
	if e.Room.err != nil {
		return e.Room.err
	}
	if _, relayed := e.Room.room.(*hubRoom); !relayed && !pass.MustResume && s.admission.overloaded() {
		return errOverloaded // here a spectator costs as much as a player
	}
	err = e.Room.attach(conn, room.Arrival{
		Spectator: true, Follow: tickwire.Seat(pass.Follow), Greeting: greeting, MustResume: pass.MustResume, Since: pass.Since,
		Identity: room.Identity{User: pass.User, Claims: pass.Claims},
		Resume:   s.sealer.Seal(join.Resume, join.Pass{User: pass.User, Guest: pass.Guest, Room: e.ID, Since: pass.Since}),
	})
	switch {
	case !errors.Is(err, room.ErrClosed):
		return err
	case pass.MustResume: // it may have stopped only to go on elsewhere
		return room.ErrMoving
	}
	return closing.NotFound.Because("the room has closed")
}
