package hub

import (
	"time"

	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/transport"
	"github.com/tickwire/tickwire/internal/transport/link"
)

const (
	// keepaliveEvery is the longest that a direct path is left idle. That keeps a NAT's mapping open, and
	// lets each side tell silence from failure.
	keepaliveEvery = 100 * time.Millisecond
	// A direct path that has not been confirmed for relayAfter has its packets sent through the relay
	// too. After deadAfter it no longer counts as working.
	relayAfter, deadAfter = 300 * time.Millisecond, time.Second

	// Each packet on a direct path starts with a byte, which is receiving if its sender has had one from
	// there within relayAfter. A packet that says so confirms the path in both directions.
	notReceiving, receiving = 0, 1

	// maxWaiting bounds the bytes of a route's unread packets, each of which counts packetCost more.
	maxWaiting, packetCost = 256 << 10, 40
)

// A route is the ways to one other member, as a single [transport.Datagrams].
type route struct {
	Member
	client *Client
	listed bool       // the member is in the roster
	link   *link.Conn // above the route; nil until the match starts
	closed bool

	direct                 transport.Datagrams // or nil
	heard, confirmed, sent time.Time           // on it

	// Packets from both paths lie end to end in data, which is reused once all have been read.
	data     []byte
	arrivals []arrival
	next     int
}

type arrival struct {
	from, to int
	at       time.Time
}

func (r *route) put(packet []byte, at time.Time) {
	if r.next == len(r.arrivals) {
		r.data, r.arrivals, r.next = r.data[:0], r.arrivals[:0], 0
	}
	from, to := len(r.data), len(r.data)+len(packet)
	if !r.closed && to+len(r.arrivals)*packetCost <= maxWaiting {
		r.data, r.arrivals = append(r.data, packet...), append(r.arrivals, arrival{from, to, at})
	}
}

// poll takes what the direct path has brought.
func (r *route) poll(now time.Time) {
	for r.direct != nil {
		msg, ok := r.direct.Receive(now)
		if !ok {
			if r.direct.Err() != nil {
				r.setDirect(nil)
			}
			return
		}
		if len(msg.Data) == 0 || len(msg.Data) > MaxPacket || msg.Data[0] > receiving {
			continue
		}
		r.heard = now
		if msg.Data[0] == receiving {
			r.confirmed = now
		}
		if len(msg.Data) > 1 {
			r.put(msg.Data[1:], msg.At)
		}
	}
}

func (r *route) setDirect(path transport.Datagrams) {
	if r.direct != nil {
		r.direct.Close()
	}
	r.direct, r.heard, r.confirmed, r.sent = path, time.Time{}, time.Time{}, time.Time{}
}

func (r *route) works() bool { return r.client.now.Sub(r.confirmed) < deadAfter }

func (r *route) sendDirect(now time.Time, packet []byte) {
	c, state := r.client, byte(notReceiving)
	if now.Sub(r.heard) < relayAfter {
		state = receiving
	}
	c.scratch = append(append(c.scratch[:0], state), packet...)
	r.direct.Send(now, c.scratch, nil)
	r.sent = now
}

// Send tries a direct path even while it seems dead, which is how it is found to work again.
func (r *route) Send(now time.Time, packet []byte, _ *transport.Batch) {
	if r.direct != nil {
		r.sendDirect(now, packet)
	}
	if r.listed && now.Sub(r.confirmed) >= relayAfter {
		r.client.relay(r.ID, packet)
	}
}

func (r *route) Receive(time.Time) (transport.Message, bool) {
	if r.next == len(r.arrivals) {
		return transport.Message{}, false
	}
	a := r.arrivals[r.next]
	r.next++
	return transport.Message{Data: r.data[a.from:a.to], At: a.at}, true
}

func (r *route) MaxPacket() int { return MaxPacket - 1 }

// Notify does nothing: whoever supplied the paths knows when something arrives.
func (r *route) Notify(func()) {}

func (r *route) Close() {
	r.setDirect(nil)
	r.closed, r.data, r.arrivals, r.next = true, nil, nil, 0
}

// Err ends the connection to a member that neither the room nor a direct path leads to. One that meant to
// leave has said so by then.
func (r *route) Err() error {
	if r.listed || r.works() {
		return nil
	}
	return mesh.ErrAway
}
