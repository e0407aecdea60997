// Package roomtest runs a room in virtual time with its wires exposed, for tests that must read, drop
// or forge what travels. Tests of a game's behaviour use gametest.
package roomtest

import (
	"log/slog"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/netcode/room"
	"github.com/tickwire/tickwire/internal/netcode/session"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/transport"
	"github.com/tickwire/tickwire/internal/transport/link"
	"github.com/tickwire/tickwire/internal/transport/netsim"
	"github.com/tickwire/tickwire/internal/transport/pipe"
)

// maxSpins is how often a room may ask to run again at one instant before it is taken to spin.
const maxSpins = 100

// A Rig is a room and its clients.
type Rig[W, I any] struct {
	*room.Room
	Game  tickwire.Game[W, I]
	Rules *sim.Rules
	Now   time.Time
	// Stride is how far the clock moves at a time. Each client updates once a stride.
	Stride   time.Duration
	Advances int   // calls of Advance
	Err      error // why the room ended

	t     testing.TB
	peers []*Peer[W, I]
	due   time.Time
	woken bool
}

// New opens a room. The options' Wake is replaced.
func New[W, I any](t testing.TB, game tickwire.Game[W, I], options room.Options) *Rig[W, I] {
	t.Helper()
	rules, err := sim.Compile(game)
	if err == nil && options.Saved == nil {
		options.Setup.Config, err = rules.PackConfig(nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	r := &Rig[W, I]{Game: game, Rules: rules, Now: time.Unix(1e9, 0), Stride: 10 * time.Millisecond, t: t, woken: true}
	options.Wake = func() { r.woken = true }
	if options.Log == nil {
		options.Log = slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	}
	r.Room = room.New(rules, options)
	r.advance()
	return r
}

// World returns the room's world.
func (r *Rig[W, I]) World() *W { return r.Sim().World.(*W) }

// Run lets time pass.
func (r *Rig[W, I]) Run(d time.Duration) {
	for end := r.Now.Add(d); r.Now.Before(end); {
		r.Now = r.Now.Add(r.Stride)
		r.advance()
		for _, p := range r.peers {
			if p.Session != nil && !p.Paused {
				_ = p.Update(r.Now) // it is kept in Err
			}
		}
	}
}

func (r *Rig[W, I]) advance() {
	for spins := 0; r.Err == nil && (r.woken || !r.due.IsZero() && !r.Now.Before(r.due)); spins++ {
		if spins == maxSpins {
			r.t.Fatal("the room spins")
		}
		r.woken = false
		r.Advances++
		r.due, r.Err = r.Advance(r.Now)
	}
	for _, p := range r.peers {
		if p.tap.closed { // its last messages
			p.tap.Flush(r.Now, nil)
		}
	}
}

// PeerOptions configures a client. It only interpolates, unless it takes over from another.
type PeerOptions struct {
	session.Options
	User      string
	Datagrams bool
	Profile   netsim.Profile
	// Raw leaves the client's end to the test, with no session on it.
	Raw bool
	// Record keeps what the room sends in [Peer.Traffic].
	Record bool
	// Wrap, if set, stands between the session and its connection.
	Wrap func(transport.Conn) transport.Conn
}

// A Peer is a client.
type Peer[W, I any] struct {
	*session.Session
	Conn   transport.Conn     // the client's end
	Wire   *netsim.PacketPath // on datagrams; Incoming is towards the client
	Paused bool
	// Largest is the size of the largest datagram that the room has tried to send.
	Largest int
	tap     tap
}

// Sent is one message from the room.
type Sent struct {
	At   time.Time
	Data []byte
}

// World returns the world as the client draws it.
func (p *Peer[W, I]) World() *W { return sim.World[W](p.Session.World()) }

// Latest returns the world as the client last received it.
func (p *Peer[W, I]) Latest() *W { return sim.World[W](p.Session.Latest()) }

// Traffic returns what the room has sent, if it is recorded.
func (p *Peer[W, I]) Traffic() []Sent { return p.tap.sent }

// Attach gives the room a new connection, which it takes when time next passes.
func (r *Rig[W, I]) Attach(o PeerOptions) *Peer[W, I] {
	r.t.Helper()
	p := &Peer[W, I]{}
	r.peers = append(r.peers, p)
	p.tap.now = &r.Now
	if o.User == "" {
		o.User = "user-" + strconv.Itoa(len(r.peers))
	}
	p.tap.record = o.Record
	if o.Datagrams {
		near, far := pipe.Datagrams()
		p.Wire = netsim.Packets(near, o.Profile, uint64(len(r.peers)))
		p.Conn = link.New(p.Wire, transport.ClientLimits, r.Now)
		p.tap.Conn = link.New(gauge{far, &p.Largest}, transport.ServerLimits, r.Now)
	} else {
		p.Conn, p.tap.Conn = pipe.Stream()
		if o.Profile != (netsim.Profile{}) {
			p.Conn = netsim.Stream(p.Conn, o.Profile, uint64(len(r.peers)))
		}
	}
	if o.Wrap != nil {
		p.Conn = o.Wrap(p.Conn)
	}
	if !o.Raw {
		o.Thin = o.From == nil
		p.Session = session.New(r.Rules, helloless{p.Conn}, o.Options, r.Now)
	}
	arrival := room.Arrival{Conn: &p.tap, Identity: room.Identity{User: o.User}}
	arrival.MustResume, arrival.Greeting.Predicts = o.From != nil, o.From != nil
	if err := r.Room.Attach(arrival); err != nil {
		r.t.Fatal(err)
	}
	return p
}

// helloless drops the Hello, which a server reads before the room gets the connection.
type helloless struct{ transport.Conn }

func (c helloless) Send(msg []byte) error {
	if len(msg) > 0 && protocol.Kind(msg[0]) == protocol.Hello {
		return nil
	}
	return c.Conn.Send(msg)
}

// A tap is the room's end of a connection.
type tap struct {
	transport.Conn
	now            *time.Time
	record, closed bool
	sent           []Sent
}

func (t *tap) note(msg []byte) []byte {
	if t.record {
		t.sent = append(t.sent, Sent{*t.now, slices.Clone(msg)})
	}
	return msg
}

func (t *tap) Send(msg []byte) error     { return t.Conn.Send(t.note(msg)) }
func (t *tap) SendUnreliable(msg []byte) { t.Conn.SendUnreliable(t.note(msg)) }

func (t *tap) Close(reason closing.Reason) {
	t.closed = true
	t.Conn.Close(reason)
}

// A gauge measures datagrams before the path can drop them for their size.
type gauge struct {
	transport.Datagrams
	largest *int
}

func (g gauge) Send(now time.Time, packet []byte, batch *transport.Batch) {
	*g.largest = max(*g.largest, len(packet))
	g.Datagrams.Send(now, packet, batch)
}
