//go:build tickwire_nolink

package bridge

import (
	"errors"
	"time"

	"github.com/tickwire/tickwire/internal/transport"
)

// This simulator leaves connections as they are, so that a game's players need not download package netsim.
type simulator struct{}

type wire struct{}

func (wire) Pump(time.Time) bool { return false }

func (simulator) stream(c transport.Conn, _ time.Time) (transport.Conn, wire) { return c, wire{} }

func (simulator) packets(d transport.Datagrams, _ time.Time) (transport.Datagrams, wire) {
	return d, wire{}
}

func (simulator) set(name string, _ []*connection) error {
	if name == "" || name == "none" {
		return nil
	}
	return errors.New("this build has no link simulator, as no script in the game's web folder names setLink or the option link")
}
