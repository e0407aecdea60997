package gametest

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/p2p/hub"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/save/savegame"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/transport/netsim"
)

// PeerMatchOptions configures a match between peers. The zero value is rollback for two, on perfect links.
type PeerMatchOptions struct {
	// Seed determines the game's random numbers, the bots and the links.
	Seed uint64
	// Config replaces the game's default.
	Config any
	// Players is how many must have joined for the match to start. The default is 2, or the people in Load.
	Players int
	// Bots is how many more seats the game's bot takes.
	Bots int
	// Load is a match from [Peer.Save] to go on with, in place of Config, Bots and the game's random numbers.
	// NewPeerMatch panics if it cannot be loaded.
	Load []byte

	// Lockstep, Repair, Window, InputDelay and ResumeWindow are as in [peer.Terms].
	Lockstep, Repair   bool
	Window, InputDelay int
	ResumeWindow       time.Duration
	// AllowHidden accepts a game that hides state, though every peer holds all of it.
	AllowHidden bool

	// Link is the profile between each pair, such as "far". The default is a perfect link.
	Link string
	// Transport is what the links behave as. The default is UDP.
	Transport client.Transport
}

// A PeerMatch is a match with no server.
type PeerMatch[W, I any] struct{ match *peerMatch }

// NewPeerMatch prepares a match. The first peer to join is its founder.
func NewPeerMatch[W, I any](game tickwire.Game[W, I], options PeerMatchOptions) *PeerMatch[W, I] {
	return &PeerMatch[W, I]{newPeerMatch(sim.MustCompile(game), options)}
}

// Join adds a peer, with a link to each of the others. No time passes.
func (m *PeerMatch[W, I]) Join(options PeerOptions) *Peer[W, I] {
	p := &Peer[W, I]{member: m.match.join(options)}
	p.Client, p.member.onFrame = newClient[W, I](p.member), &p.OnFrame
	return p
}

// Connect gives two peers a new link, in place of any they had, as when a relay gives way to a
// direct path. What was under way on the old one is lost.
func (m *PeerMatch[W, I]) Connect(a, b *Peer[W, I], profile string, over client.Transport) {
	m.match.connect(a.member, b.member, profile, over)
}

// SetLink changes the link between two peers to another profile. "loss=100%" is a blackout.
func (m *PeerMatch[W, I]) SetLink(a, b *Peer[W, I], profile string) {
	if l := m.match.between[pair(a.member, b.member)]; l != nil {
		l.wire.SetProfile(must(netsim.Parse(profile)))
	}
}

// Elapsed returns the virtual time since NewPeerMatch.
func (m *PeerMatch[W, I]) Elapsed() time.Duration { return m.match.elapsed() }

// Run lets time pass.
func (m *PeerMatch[W, I]) Run(d time.Duration) { m.match.runUntil(d, never) }

// RunUntil lets time pass until done returns true, for a limit at most, and reports whether it did.
func (m *PeerMatch[W, I]) RunUntil(limit time.Duration, done func() bool) bool {
	return m.match.runUntil(limit, done)
}

// Verify runs the match offline, with no guesses, from the inputs that each peer gave. It returns an
// error unless every tick that a peer has confirmed ran exactly once, on those inputs, and came to
// that state. A peer that is out for any reason but the match's end does not count.
func (m *PeerMatch[W, I]) Verify() error { return m.match.verify() }

// A peerMatch is a [PeerMatch] without the game's types, so that it is compiled once.
type peerMatch struct {
	network
	options PeerMatchOptions
	terms   mesh.Terms
	peers   []*member
	between map[[2]mesh.ID]*link // the lower ID first
}

func newPeerMatch(rules *sim.Rules, o PeerMatchOptions) *peerMatch {
	m := &peerMatch{network: newNetwork(rules, o.Seed), options: o, between: map[[2]mesh.ID]*link{}}
	m.terms = hub.Terms(rules, !o.Lockstep, hub.Tuning{
		Window: o.Window, InputDelay: o.InputDelay, Repair: o.Repair, ResumeWindow: o.ResumeWindow,
	})
	m.terms.Seed, m.terms.Config, m.terms.Players, m.terms.Bots = o.Seed, o.Config, cmp.Or(o.Players, 2), o.Bots
	if o.Load != nil {
		m.terms.Saved = must(savegame.Decode(rules, o.Load))
		m.terms.Players = cmp.Or(o.Players, m.terms.Saved.People())
	}
	return m
}

func pair(a, b *member) [2]mesh.ID { return [2]mesh.ID{min(a.ID, b.ID), max(a.ID, b.ID)} }

func (m *peerMatch) connect(a, b *member, profile string, over client.Transport) {
	if old := m.between[pair(a, b)]; old != nil {
		old.wire.SetProfile(netsim.Profile{Loss: 1})
	}
	l := newLink(must(netsim.Parse(profile)), cmp.Or(over, client.UDP), m.seeds.Uint64(), m.now)
	m.links, m.between[pair(a, b)] = append(m.links, l), l
	// A peer that refuses closes its end, and the other hears why.
	_ = a.Attach(b.ID, skewedConn{l.client, a.skew, &m.now})
	_ = b.Attach(a.ID, skewedConn{l.server, b.skew, &m.now})
}

func (m *peerMatch) runUntil(limit time.Duration, done func() bool) bool {
	for end := m.now.Add(limit); !done(); {
		if len(m.peers) == 0 {
			m.now = end
			return false
		}
		// Only a frame can see what a link has done, so time goes from one frame to the next.
		p := slices.MinFunc(m.peers, func(a, b *member) int { return a.nextFrame.Compare(b.nextFrame) })
		if p.nextFrame.After(end) {
			m.now = end
			return false
		}
		m.now = p.nextFrame
		m.pump()
		p.frame()
		m.pump()
	}
	return true
}
