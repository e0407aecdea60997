package hub

import (
	"errors"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/netcode/session"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/save/savegame"
	"github.com/tickwire/tickwire/internal/state/bitio"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/transport"
	"github.com/tickwire/tickwire/internal/transport/link"
)

const (
	// pingEvery keeps a connection heard in both directions while nothing is relayed.
	pingEvery = 250 * time.Millisecond
	// roomSilence is how long a member waits to hear from the room before it connects again.
	roomSilence = 10 * time.Second
	// lingerFor is how long a member that leaves keeps its paths open, for its last messages to arrive.
	lingerFor = time.Second
)

var errNotPeers = closing.Mismatch.Because("the server runs this room itself: join it as a client, not as a peer")

// ClientOptions configures a member's side of a room. Any function may be nil, and all are called
// from within Update.
type ClientOptions struct {
	Ticket string // from the HTTP join
	Reach  Reach
	// Hosted says that a player runs the room, so that it is no third party.
	Hosted bool
	// Saved, if set, is offered as the match to go on with. The first player to offer one is the founder.
	Saved *savegame.Match
	// Redial makes a new connection to the room if this one breaks.
	Redial session.Redialer

	// OnMeet is told once of each other member, after the Welcome. OnPart follows when there is no more
	// use for a path to it.
	OnMeet func(Member)
	OnPart func(mesh.ID)
	// OnSignal gets what another member gave to Signal. The bytes are valid during the call.
	OnSignal func(from mesh.ID, data []byte)
}

// A Client is one member's connection to a room, and its routes to the others.
type Client struct {
	options   ClientOptions
	types     *schema.Schema
	spectator bool
	now       time.Time

	conn          transport.Conn // nil between connections
	admitted      bool           // on this connection
	heard, pinged time.Time
	brokeAt       time.Time
	err           error // why the room is out of reach for good

	welcome Welcome
	waiting Waiting
	start   *start
	seat    uint16 // as the room was last told
	routes  []*route

	leaving *closing.Reason
	leaveBy time.Time
	scratch []byte
}

func (c *Client) connect(conn transport.Conn, ticket string) {
	c.conn, c.heard, c.seat = conn, c.now, 0
	var hello bitio.Writer
	protocol.Greeting{Predicts: true, Ticket: ticket}.Write(&hello, c.types)
	c.send(hello.Bytes())
	e := entry{version: version, spectator: c.spectator, reach: c.options.Reach, resume: c.welcome.ID}
	if saved := c.options.Saved; saved != nil {
		e.save = saveSize{saved.People(), saved.LastSeat()}
	}
	c.send(e.bytes())
}

// send ignores errors: a connection that fails says so when it is next read.
func (c *Client) send(msg []byte) { _ = c.conn.Send(msg) }

// Welcome returns what the room said when it admitted this member. Until then its ID is zero.
func (c *Client) Welcome() Welcome { return c.welcome }

// Waiting returns who was there to start the match when the room last said.
func (c *Client) Waiting() Waiting { return c.waiting }

// Connected reports whether the room is within reach now.
func (c *Client) Connected() bool { return c.admitted }

// A Neighbour is another member, and the way to it.
type Neighbour struct {
	Member
	Direct bool // a direct path works in both directions; otherwise packets go through the relay
}

// Neighbours returns the other members in the order of their IDs. A spectator knows only the players.
func (c *Client) Neighbours() (all []Neighbour) {
	for _, r := range c.routes {
		if !r.closed && r.Err() == nil {
			all = append(all, Neighbour{r.Member, r.works()})
		}
	}
	return all
}

// Signal sends another member up to [MaxSignal] bytes, which arrive once and in order unless either's
// connection to the room breaks. A member may send 16 KiB a second, and 128 KiB at once.
func (c *Client) Signal(to mesh.ID, data []byte) error {
	switch {
	case len(data) > MaxSignal:
		return closing.SizeError(len(data), MaxSignal)
	case !c.admitted:
		return closing.Lost.Because("the room is out of reach")
	}
	return c.conn.Send(appendAddressed(nil, kindSignal, to, data))
}

// SetDirect offers a direct path to a member, in place of any before. It must carry packets of
// [MaxPacket] bytes that only that member can have sent. It is closed when it is of no more use, which
// may be at once.
func (c *Client) SetDirect(id mesh.ID, path transport.Datagrams) {
	if r := c.route(id); r != nil && !r.closed && path.MaxPacket() >= MaxPacket {
		r.setDirect(path)
	} else {
		path.Close()
	}
}

// Begin asks the room to start the match with those who are there. It heeds only the player who has
// been there longest.
func (c *Client) Begin() {
	if c.admitted {
		c.send([]byte{kindBegin})
	}
}

// Done reports whether a member that is out of the match has closed all its connections.
func (c *Client) Done() bool { return c.leaving != nil && c.conn == nil && len(c.routes) == 0 }

func (c *Client) route(id mesh.ID) *route {
	for _, r := range c.routes {
		if r.ID == id {
			return r
		}
	}
	return nil
}

func (c *Client) relay(to mesh.ID, packet []byte) {
	// A stream would queue what it has no room for, and so deliver it late.
	if c.admitted && c.conn.Path(c.now).Allowance >= addressedSize+len(packet) {
		c.scratch = appendAddressed(c.scratch[:0], kindRelay, to, packet)
		c.conn.SendUnreliable(c.scratch)
	}
}

// receive takes what has come from the room and on every direct path.
func (c *Client) receive(now time.Time) {
	if now.After(c.now) {
		c.now = now
	}
	if c.conn == nil && c.err == nil && c.leaving == nil {
		c.redial()
	}
	for c.conn != nil {
		msg, ok := c.conn.Receive(c.now)
		if !ok {
			break
		}
		c.heard = c.now
		if err := c.take(msg); err != nil {
			c.hangUp(closing.FaultOf(err))
		}
	}
	switch {
	case c.conn == nil:
	case c.conn.Err() != nil:
		c.hangUp(closing.ReasonOf(c.conn.Err()))
	case c.now.Sub(c.heard) > roomSilence:
		c.hangUp(closing.Timeout.Because("nothing was heard from the room for " + roomSilence.String()))
	}
	for _, r := range c.routes {
		r.poll(c.now)
	}
}

// resumable reports whether a new connection may take the place of one that ended for a reason.
func resumable(why closing.Reason) bool {
	return why.Code == closing.Lost || why.Code == closing.Timeout
}

func (c *Client) hangUp(why closing.Reason) {
	c.conn.Close(why)
	if c.admitted {
		c.brokeAt = c.now
	}
	c.conn, c.admitted = nil, false
	if !resumable(why) || c.options.Redial == nil || c.welcome.ID == 0 {
		c.err = why
	}
}

func (c *Client) redial() {
	if c.now.Sub(c.brokeAt) > session.ResumeFor {
		c.err = closing.Lost.Because("the room could not be reached again")
		return
	}
	conn, ticket, err := c.options.Redial(c.now, c.welcome.Resume)
	c.err = err
	if conn != nil {
		c.connect(conn, ticket)
	}
}

func (c *Client) take(msg transport.Message) error {
	var r bitio.Reader
	r.Reset(msg.Data)
	switch kind := r.Bits(8); {
	case r.Err() != nil:
		return r.Err()
	case kind < kindEnter:
		return errNotPeers
	case kind == kindPing:
		return r.End()
	case kind == kindRelay: // which may overtake the welcome
		from, packet, err := readAddressed(msg.Data, MaxPacket)
		if route := c.route(from); route != nil {
			route.put(packet, msg.At)
		}
		return err
	case kind == kindWelcome && !c.admitted:
		welcome := readWelcome(&r)
		if c.welcome.ID != 0 && welcome.ID != c.welcome.ID {
			r.Fail(errors.New("the room has changed this member's ID"))
		}
		if r.End() == nil {
			c.welcome, c.admitted = welcome, true
		}
		return r.Err()
	case !c.admitted:
	case kind == kindRoster:
		waiting, members := readRoster(&r, c.welcome.ID)
		if r.End() == nil {
			c.waiting = waiting
			return c.takeRoster(members)
		}
		return r.Err()
	case kind == kindStart:
		start := readStart(&r, c.types)
		if r.End() == nil && c.start == nil {
			c.start = start
		}
		return r.Err()
	case kind == kindSignal:
		from, data, err := readAddressed(msg.Data, MaxSignal)
		if route := c.route(from); route != nil && !route.closed && c.options.OnSignal != nil {
			c.options.OnSignal(from, data)
		}
		return err
	}
	return protocol.ErrUnexpected
}

func (c *Client) takeRoster(members []Member) error {
	for _, r := range c.routes {
		r.listed = slices.Contains(members, r.Member)
	}
	for _, m := range members {
		if c.leaving != nil || c.route(m.ID) != nil {
			continue
		}
		if len(c.routes) == mesh.MaxMembers {
			return closing.TooFast.Because("members come and go too fast")
		}
		c.routes = append(c.routes, &route{Member: m, client: c, listed: true})
		if c.options.OnMeet != nil {
			c.options.OnMeet(m)
		}
	}
	return nil
}

// open returns the connection over a route, which the caller must close in the end.
func (r *route) open() transport.Conn {
	r.link = link.New(r, mesh.Limits, r.client.now)
	return r.link
}

// leave begins to close everything. The links have been closed already.
func (c *Client) leave(why closing.Reason) {
	if c.leaving == nil {
		c.leaving, c.leaveBy = &why, c.now.Add(lingerFor)
	}
}

// flush sends what is due, and forgets the routes that are finished.
func (c *Client) flush() {
	c.routes = slices.DeleteFunc(c.routes, func(r *route) bool { return !c.updateRoute(r) })
	switch {
	case c.conn == nil:
	case c.leaving != nil && len(c.routes) == 0:
		c.conn.Flush(c.now, nil)
		c.hangUp(*c.leaving)
	default:
		if c.admitted && c.now.Sub(c.pinged) >= pingEvery {
			c.pinged = c.now
			c.conn.SendUnreliable([]byte{kindPing})
		}
		c.conn.Flush(c.now, nil)
	}
}

// updateRoute sends what a route has due, and reports whether it is still needed. A closed one is kept
// while its member is listed, so that OnMeet is not called for it again.
func (c *Client) updateRoute(r *route) bool {
	if r.link != nil && r.link.Err() != nil {
		r.link.Flush(c.now, nil) // the mesh has moved on, or is about to
	}
	unused := r.link == nil && (c.leaving != nil || r.Err() != nil)
	if unused || c.leaving != nil && c.now.After(c.leaveBy) {
		r.Close()
	}
	if r.direct != nil && c.now.Sub(r.sent) >= keepaliveEvery {
		r.sendDirect(c.now, nil)
	}
	if !r.closed || r.listed && c.leaving == nil {
		return true
	}
	if c.options.OnPart != nil {
		c.options.OnPart(r.ID)
	}
	return false
}
