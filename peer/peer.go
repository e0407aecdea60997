// Package peer plays a game between 2 to 8 native players, in lockstep or with rollback. Each runs the
// whole game, and only inputs travel.
//
// On a LAN, one player calls [Host] and the others [Dial]. Otherwise all [Join] through a server, which
// introduces them and relays for those who cannot reach each other. From then on a [Peer] is a
// [client.Client], and is used from one goroutine:
//
//	p, err := peer.Join(ctx, Game, "http://localhost:8080", peer.Options{})
//	defer p.Close()
//	err = p.AwaitStart(ctx)
//	for p.Update() == nil {
//		draw(p.World())
//		p.SetInput(readControls())
//	}
//
// docs/reference/connecting.md is the manual.
package peer

import (
	"context"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/clients/driver"
	"github.com/tickwire/tickwire/internal/state/opaque"
)

// A Peer is one player or spectator in a match. It plays through its Client, so one game loop serves
// every mode.
type Peer[W, I any] struct {
	*client.Client[W, I]
	member *member
}

func wrap[W, I any](m *member, err error) (*Peer[W, I], error) {
	if err != nil {
		return nil, err
	}
	var d driver.Driver = m
	return &Peer[W, I]{(*client.Client[W, I])(opaque.Around(&d)), m}, nil
}

// Started reports whether the match has started and this peer has its state. Until then the worlds are nil.
func (p *Peer[W, I]) Started() bool { return p.member.Ready() }

// AwaitStart updates the peer until it has Started, for programs with no waiting room to draw.
func (p *Peer[W, I]) AwaitStart(ctx context.Context) error {
	return driver.Await(ctx, p.member, p.member.Ready)
}

// Start starts the match with those who are there. It has no effect unless this is the player who has
// been in the room longest, as a host is.
func (p *Peer[W, I]) Start() { p.member.Hub.Begin() }

// SetPaused stops the match for everyone, or lets it go on. Any player who has a seat may do either. All stop
// on one tick, once the inputs already given have run. Go on calling Update meanwhile.
func (p *Peer[W, I]) SetPaused(paused bool) error { return p.member.SetPaused(paused) }

// PausedBy returns the seat of the player who paused the match, once it has stopped, and otherwise Nobody.
func (p *Peer[W, I]) PausedBy() tickwire.Seat { return tickwire.Seat(p.member.PausedBy()) }

// Save returns the match as of LatestTick, for [Options.Load]: its state, tick, ID counters, seed, config and
// seats. It fails before the first tick, and once the match is over.
func (p *Peer[W, I]) Save() ([]byte, error) { return p.member.Save() }

// Close closes the Client, and returns the first error in writing to [Options.Record]. The match goes on
// for the others.
func (p *Peer[W, I]) Close() error {
	p.member.Close()
	return p.member.RecordErr()
}

// Hash returns a hash of the state after the tick that LatestTick names, or zero before the start.
// Peers that agree have the same hash for the same tick.
func (p *Peer[W, I]) Hash() uint64 {
	if !p.Started() {
		return 0
	}
	return p.member.Hash()
}

// Addr returns the address at which a host listens, which tells the port if that was 0. For any other
// peer it is empty.
func (p *Peer[W, I]) Addr() string {
	if p.member.host == nil {
		return ""
	}
	return p.member.host.Addr.String()
}

// Members returns the other people, in the order in which they came. A spectator knows only the players.
func (p *Peer[W, I]) Members() []Member { return p.member.others() }

// A Member is one of the others.
type Member struct {
	Seat      tickwire.Seat // or Nobody, if it has none yet
	Spectator bool
	// Direct is true while packets go straight to it, and false while they go through the relay.
	Direct bool
}
