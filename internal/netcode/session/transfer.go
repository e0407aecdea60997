package session

import (
	"slices"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/state/bitio"
)

// A session follows its player from room to room. The old room gives it another resume token and closes, and
// the next Welcome is the new room's. If that token is lost, the old one may still lead there.

var errFollowing = closing.Transferred.Because("")

// A heldConfig is one that a Welcome has brought, and that no later one need bring again.
type heldConfig struct {
	id    uint64
	lanes []int64
}

func (s *Session) configIDs() (ids []uint64) {
	for _, c := range s.configs {
		ids = append(ids, c.id)
	}
	return ids
}

// holdConfig fills in a config that a Welcome has left out, and keeps it as the one used last.
func (s *Session) holdConfig(seating *protocol.Seating) {
	i := slices.IndexFunc(s.configs, func(c heldConfig) bool { return c.id == seating.ConfigID })
	switch {
	case s.rules.Types.Config == nil:
		return
	case i >= 0:
		if seating.ConfigHeld {
			seating.Config = s.configs[i].lanes
		}
		s.configs = slices.Delete(s.configs, i, i+1)
	case seating.ConfigHeld:
		s.reader.Fail(protocol.ErrUnexpected)
	case len(s.configs) == protocol.MaxConfigs:
		s.configs = slices.Delete(s.configs, 0, 1)
	}
	s.configs = append(s.configs, heldConfig{seating.ConfigID, seating.Config})
}

// follow drops the connection to a room that has sent the player on.
func (s *Session) follow() {
	s.dropLink(errFollowing)
	if s.Hurry != nil {
		s.Hurry()
	}
	s.following = s.now
}

// movesTo reports whether a Welcome is to another seat than the last.
func (s *Session) movesTo(seating *protocol.Seating) bool {
	return s.onward != "" || !seating.Resumed || seating.Room != s.seating.Room || seating.Seat != s.seating.Seat
}

// leaveRoom empties the world, so that no entity is taken for one of the next room's with the same ID.
func (s *Session) leaveRoom() {
	for i := range s.scene.Picture {
		s.scene.Picture[i].Reset()
	}
	s.scene.AnnounceEntities(&s.Handlers)
	s.ended, s.latestSnapshot, s.bot, s.onward = false, 0, nil, ""
	h := &s.succession
	h.held, h.awaiting, h.glides, h.glide = nil, false, false, nil
}

// takeUnrun removes the commands that the old room never had, and returns them. They were meant for its
// world: in another, the same seats and IDs are other things. Messages go on to the new room.
func (s *Session) takeUnrun(received uint32) (commands []any) {
	unsent := s.mail.Resume(received)
	s.mail = protocol.Mailbox{Acked: received}
	var r bitio.Reader
	for _, msg := range unsent {
		if protocol.Open(&r, msg) != protocol.Command {
			_ = s.mail.Keep(msg) // a mailbox held them all
		} else if t, lanes := protocol.ReadTyped(&r, s.rules.Types.Commands, nil); t != nil {
			commands = append(commands, t.Value(t.Load(lanes)))
		}
	}
	return commands
}

func (s *Session) announceTransfer(unrun []any) {
	if s.OnTransfer != nil {
		s.OnTransfer(s.seating.Room)
	}
	for _, command := range unrun {
		if s.OnDiscard != nil {
			s.OnDiscard(command)
		}
	}
}
