//go:build !tickwire_nolink

package bridge

import (
	"time"

	"github.com/tickwire/tickwire/internal/transport"
	"github.com/tickwire/tickwire/internal/transport/netsim"
)

// A simulator puts a wire under each connection. The wire is perfect by default, and always in place so that a
// player can spoil it at any time.
type simulator struct{ profile netsim.Profile }

type wire interface {
	SetProfile(netsim.Profile)
	Pump(now time.Time) bool
}

func (s *simulator) stream(c transport.Conn, now time.Time) (transport.Conn, wire) {
	w := netsim.Stream(c, s.profile, uint64(now.UnixNano()))
	return w, w
}

func (s *simulator) packets(d transport.Datagrams, now time.Time) (transport.Datagrams, wire) {
	w := netsim.Packets(d, s.profile, uint64(now.UnixNano()))
	return w, w
}

// set makes some connections, and all later ones, as bad as a profile.
func (s *simulator) set(name string, connections []*connection) error {
	profile, err := netsim.Parse(name)
	if err != nil {
		return err
	}
	s.profile = profile
	for _, c := range connections {
		c.wire.SetProfile(profile)
	}
	return nil
}
