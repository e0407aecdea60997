package native

import (
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/clients/bridge"
	"github.com/tickwire/tickwire/internal/clients/driver"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/peer"
)

// An engine is what a Go client has inside it, on a server or among peers.
type engine interface {
	driver.Driver
	Err() error
	Ready() bool
	Post(message []byte) error
	Drawn() schema.Image
	LatestImage() schema.Image
	Unpack(row []int64) any
}

// A match is what a [peer.Peer] has beyond its client.
type match interface {
	Start()
	Close() error
	Hash() uint64
	Addr() string
	Members() []peer.Member
	SetPaused(paused bool) error
	PausedBy() tickwire.Seat
	Save() ([]byte, error)
}

// A player is a Go client as a [bridge.Player].
type player struct {
	engine
	match match // nil on a server

	// A peer's token, config and seat come at different times. This is what has been told so far.
	told              protocol.Seating
	pausedBy          tickwire.Seat
	seat              uint16
	welcomed, started bool
}

func (p *player) Update(time.Time) error { return p.engine.Update() }
func (p *player) Close(closing.Reason)   { p.engine.Close() }

// leave is Close, with any error in writing a replay.
func (p *player) leave() error {
	if p.match != nil {
		return p.match.Close()
	}
	p.engine.Close()
	return nil
}

// Seating has no seat for a peer, which keeps the bridge from announcing one.
func (p *player) Seating() *protocol.Seating {
	if served, ok := p.engine.(*driver.Served); ok {
		return served.Seating()
	}
	return &p.told
}

// tellMatch tells what has changed in a peer's place.
func (p *player) tellMatch(host bridge.Extension) {
	place := p.Place()
	if !p.welcomed {
		p.welcomed = true
		host.Tell(lobby, 0, 0, []byte(place.Room))
	}
	if place.Resume != p.told.Resume {
		p.told.Resume = place.Resume
		host.Tell(bridge.Token, 0, 0, []byte(place.Resume))
	}
	if !p.Ready() {
		return
	}
	if t := host.Types().Config; t != nil && !p.started {
		_, setup := p.engine.(interface {
			Agreed() (mesh.Terms, sim.Setup)
		}).Agreed()
		host.TellValue(bridge.Config, t, t.Public(setup.Config))
	}
	if seat := uint16(place.Seat); !p.started || seat != 0 && seat != p.seat {
		p.started, p.seat = true, seat
		var resumed uint32
		if place.Resumed {
			resumed = 1
		}
		host.Tell(bridge.Seated, uint32(seat), resumed, []byte(place.Room))
	}
	if by := p.match.PausedBy(); by != p.pausedBy {
		p.pausedBy = by
		host.Tell(paused, uint32(by), 0, nil)
	}
}
