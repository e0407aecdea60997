package hub

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/transport"
)

const (
	// helloWait is how long a founder waits to be greeted by all the players. Any that it has not heard
	// by then join late.
	helloWait = 5 * time.Second
	// startWithin is how long a member waits for the state, once it is told that the match has started.
	startWithin = 30 * time.Second
)

// A Peer is one member of a match that a room has brought together. Of the mesh's methods, Update,
// Due and Close are replaced, and Attach, Found and Start are not for the owner.
type Peer struct {
	*mesh.Mesh
	// Hub is the member's side of the room.
	Hub Client

	rules     *sim.Rules
	startedAt time.Time // when the room said so, or zero
	checked   bool      // the match is the one that the room asked for
}

// NewPeer enters a room over a connection that has not been used yet. Of the mesh's options, the room
// settles ID, Seat and Terms. If it fails, the connection is still the caller's.
func NewPeer(rules *sim.Rules, conn transport.Conn, options ClientOptions, play mesh.Options,
	now time.Time,
) (*Peer, error) {
	p := &Peer{rules: rules}
	p.Hub = Client{options: options, types: rules.Types, spectator: play.Role != mesh.Player, now: now}
	play.ID, play.Terms = math.MaxUint16, nil // the ID is of no account until the mesh has a connection
	if options.Saved != nil {
		play.SavedSeat = cmp.Or(play.SavedSeat, options.Saved.Saver)
	}
	play.MayPlay = func(id mesh.ID) bool {
		r := p.Hub.route(id)
		return r != nil && r.Role == mesh.Player
	}
	if !options.Hosted {
		play.CutOff = p.justLostRoom
	}
	var err error
	if p.Mesh, err = mesh.New(rules, play, now); err != nil {
		return nil, err
	}
	p.Hub.connect(conn, options.Ticket)
	return p, nil
}

// Update receives, simulates and sends. Its errors are the mesh's, and the room's refusals. Losing the
// room is not one once the match has started: those with direct paths play on.
func (p *Peer) Update(now time.Time) error {
	c := &p.Hub
	c.receive(now)
	if p.Err() == nil {
		if err := p.follow(); err != nil {
			p.Mesh.Close(closing.ReasonOf(err))
		}
	}
	err := p.Mesh.Update(now)
	if err != nil {
		c.leave(p.leaveReason())
	} else if seat := p.Seated(); seat != c.seat && c.admitted {
		c.seat = seat
		c.send([]byte{kindSeated, byte(seat)})
	}
	c.flush()
	return err
}

// justLostRoom reports whether the room went silent at about the same time as the players who are timing out.
func (p *Peer) justLostRoom() bool {
	silence := p.Hub.now.Sub(p.Hub.heard)
	return silence > p.Timeout/2 && silence < 2*p.Timeout
}

// leaveReason returns what to tell the room. That keeps a place after a reason that is resumable, and should
// only if the others hold this member's seat.
func (p *Peer) leaveReason() closing.Reason {
	why := closing.ReasonOf(p.Err())
	switch dropped := resumable(why) || why.Code == closing.Kicked; {
	case dropped && (p.Seated() != 0 || p.Seat != 0):
		why.Code = closing.Lost
	case resumable(why):
		why.Code = closing.Left
	}
	return why
}

// follow makes the mesh do what the room has said.
func (p *Peer) follow() error {
	c := &p.Hub
	if c.err != nil {
		code := closing.ReasonOf(c.err).Code
		if c.start == nil || code == closing.Replaced || code == closing.Kicked || code == closing.Ended && !p.Ready() {
			return c.err
		}
	}
	if c.start == nil {
		return nil
	}
	if p.startedAt.IsZero() {
		p.startedAt, p.ID, p.Role, p.Seat = c.now, c.welcome.ID, c.welcome.Role, c.welcome.Seat
		if terms := c.start.terms; c.start.founder == p.ID {
			terms.Players, terms.Config = 0, p.rules.LoadConfig(c.start.config) // it waits for Start
			terms.Seats = c.welcome.Seats
			if c.start.loads {
				terms.Saved = c.options.Saved
			}
			if err := p.Found(terms); err != nil {
				return closing.Mismatch.Because(err.Error())
			}
		}
	}
	for _, r := range c.routes {
		if r.link == nil && !r.closed {
			_ = p.Attach(r.ID, r.open()) // if it fails, it closes the connection with the reason
		}
	}
	waited := c.now.Sub(p.startedAt)
	switch {
	case p.Ready():
		return p.checkTerms()
	case waited > startWithin:
		return closing.Timeout.Because("no player sent the state of the match within " + startWithin.String())
	case waited > helloWait || p.Terms != nil && p.allGreeted():
		p.Start()
	}
	return nil
}

// allGreeted reports whether the players have greeted this member, and the referee too, which must see
// the match from its first tick.
func (p *Peer) allGreeted() bool {
	members := p.Members()
	return !slices.ContainsFunc(p.Hub.routes, func(r *route) bool {
		greeted := slices.ContainsFunc(members, func(m mesh.Member) bool { return m.ID == r.ID && m.Connected })
		return r.Role != mesh.Spectator && r.listed && !r.closed && !greeted
	})
}

// checkTerms catches a founder who chose a seed or a config to suit itself. Players take a save on trust.
func (p *Peer) checkTerms() error {
	if p.checked || p.Hub.start.loads && p.Role != mesh.Referee {
		return nil
	}
	p.checked = true
	if _, setup := p.Agreed(); setup.Seed != p.Hub.start.terms.Seed || !slices.Equal(setup.Config, p.Hub.start.config) {
		return closing.Mismatch.Because("the match has another seed or config than the room gave it")
	}
	return nil
}

// Due returns when Update should be called next if nothing arrives first.
func (p *Peer) Due() time.Time {
	c := &p.Hub
	if c.leaving != nil {
		const pump = 10 * time.Millisecond
		return c.now.Add(pump)
	}
	due := p.Mesh.Due()
	if c.conn != nil {
		due = transport.Sooner(due, c.conn.Path(c.now).Due)
	}
	return due
}

// Close leaves the match, and makes a first try at telling the others. For the rest, go on calling
// Update until the client is Done, which takes a second at most.
func (p *Peer) Close(reason closing.Reason) {
	p.Mesh.Close(reason)
	p.Hub.leave(p.leaveReason())
	p.Hub.flush()
}
