package gametest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/clients/driver"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/session"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/peer"
)

// PeerOptions configures a peer. The zero value works.
type PeerOptions struct {
	client.Handlers
	// OnSeat, OnDrop, OnDesync, OnTooLarge and Spectate are as in [peer.Options].
	OnSeat     func(seat tickwire.Seat)
	OnDrop     func(seat tickwire.Seat, why error)
	OnDesync   func(*peer.Desync)
	OnTooLarge func(error)
	Spectate   bool

	// Seat, if set, is the seat that a latecomer waits for: its old one, to rejoin. In a match that is
	// loaded, it is the seat to take at the start.
	Seat tickwire.Seat
	// Record, if set, is written a replay.
	Record io.Writer

	// Bot, FPS and Drift are as in [PlayerOptions].
	Bot   bool
	FPS   int
	Drift float64
}

// A Peer is a player or spectator in a match, which calls its Update. It has no Room or ResumeToken.
type Peer[W, I any] struct {
	*client.Client[W, I]
	// OnFrame, if set, is called after each Update.
	OnFrame func()

	member *member
}

// Started reports whether the match has started and the peer has its state.
func (p *Peer[W, I]) Started() bool { return p.member.Ready() }

// Err returns why the peer is out of the match, such as [tickwire.ErrEnded] or a [*peer.Desync], or nil.
func (p *Peer[W, I]) Err() error { return p.member.Err() }

// SetPaused is [peer.Peer.SetPaused].
func (p *Peer[W, I]) SetPaused(paused bool) error { return p.member.SetPaused(paused) }

// PausedBy is [peer.Peer.PausedBy].
func (p *Peer[W, I]) PausedBy() tickwire.Seat { return tickwire.Seat(p.member.PausedBy()) }

// Save is [peer.Peer.Save], for [PeerMatchOptions.Load].
func (p *Peer[W, I]) Save() ([]byte, error) { return p.member.Save() }

// Kill stops the peer for good, without a word.
func (p *Peer[W, I]) Kill() { p.member.killed = true }

// Pause stops the peer, as a debugger or a hidden page would: it neither reads nor sends.
func (p *Peer[W, I]) Pause() { p.member.paused = true }

// Continue undoes Pause.
func (p *Peer[W, I]) Continue() { p.member.paused = false }

// A member is a [Peer] without the game's types, and the [driver.Driver] of its client.
type member struct {
	*mesh.Mesh
	match          *peerMatch
	onFrame        *func() // the Peer's, once there is one
	skew           skew
	frameTime      time.Duration
	nextFrame      time.Time
	paused, killed bool
	log            map[uint32]*confirmedTick
}

func (m *peerMatch) join(options PeerOptions) *member {
	p := &member{match: m, onFrame: new(func()), skew: skew{m.start, options.Drift}, log: map[uint32]*confirmedTick{}}
	p.frameTime = time.Second / time.Duration(cmp.Or(options.FPS, defaultFPS))
	p.nextFrame = m.firstFrame(p.frameTime)
	settings := mesh.Options{
		Handlers: session.Handlers(options.Handlers), OnTick: p.confirmed, Bot: m.botSeed(options.Bot),
		ID: mesh.ID(len(m.peers) + 1), Seat: uint16(options.Seat), AllowHidden: m.options.AllowHidden, Record: options.Record,
	}
	settings.SavedSeat = settings.Seat
	if len(m.peers) == 0 {
		settings.Terms = &m.terms
	}
	if options.Spectate {
		settings.Role = mesh.Spectator
	}
	if options.OnSeat != nil {
		settings.OnSeat = func(s mesh.Seating) { options.OnSeat(tickwire.Seat(s.Seat)) }
	}
	if options.OnDrop != nil {
		settings.OnDrop = func(s mesh.Seating, why closing.Reason) { options.OnDrop(tickwire.Seat(s.Seat), why) }
	}
	if options.OnDesync != nil {
		settings.OnDesync = func(d *mesh.Desync) { options.OnDesync(newDesync(d)) }
	}
	if options.OnTooLarge != nil {
		settings.OnTooLarge = func(why closing.Reason) { options.OnTooLarge(why) }
	}
	p.Mesh = must(mesh.New(m.rules, settings, p.skew.local(m.now)))
	for _, other := range m.peers {
		if other.Err() == nil && !other.killed && (p.Role == mesh.Player || other.Role == mesh.Player) {
			m.connect(p, other, m.options.Link, m.options.Transport)
		}
	}
	m.peers = append(m.peers, p)
	return p
}

func newDesync(d *mesh.Desync) *peer.Desync {
	return &peer.Desync{Tick: d.Tick, Difference: d.Difference, Replay: d.Replay}
}

func (p *member) frame() {
	// A screen's frames follow its own clock.
	p.nextFrame = p.match.now.Add(time.Duration(float64(p.frameTime) / (1 + p.skew.drift)))
	if !p.paused && !p.killed && p.Update() == nil && *p.onFrame != nil {
		(*p.onFrame)()
	}
}

func (p *member) Update() error {
	if p.Mesh.Update(p.skew.local(p.match.now)) == nil {
		return nil
	}
	return p.Err()
}

func (p *member) Err() error {
	if d, ok := errors.AsType[*mesh.Desync](p.Mesh.Err()); ok {
		return newDesync(d)
	}
	return p.Mesh.Err()
}

func (p *member) Wait(ctx context.Context) error { return ctx.Err() }
func (p *member) Close()                         { p.Mesh.Close(closing.Left.Because("the player left")) }
func (p *member) Place() driver.Place            { return driver.Place{Seat: tickwire.Seat(p.Seated())} }
func (p *member) Stats() session.Stats           { return p.Mesh.Stats().Stats }
func (p *member) SetSwitches(s session.Switches) { p.NoSmoothing = s.NoSmoothing }
