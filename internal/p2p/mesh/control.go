package mesh

import (
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/rate"
	"github.com/tickwire/tickwire/internal/state/bitio"
)

// Version changes whenever two builds could not play together.
const Version = 2

// A control message is reliable, and its first byte is its kind. All but the last fragment of a long
// one have kindFragment instead.
const (
	kindFragment   = iota
	kindHello      // who I am; also "repeat what I may have missed"
	kindAsk        // for the state
	kindWelcome    // the terms, the membership and the state
	kindJoin       // give me a seat
	kindVote       // on the next membership
	kindCommit     // the next membership
	kindQuery      // our hashes differ: here are mine, tick by tick
	kindAnswer     // my state at the first that differs
	kindMessage    // the game's own
	kindReceipt    // for those
	kindLastInputs // the inputs that I hold, as I leave
)

const (
	fragmentSize = 8 << 10
	// maxControlSize bounds a state transfer, and leaves room beside it in a connection's queue.
	maxControlSize = 3 << 19
	// requestCost is how many fragments a message counts as if it makes the receiver do real work.
	requestCost = 200
)

// controlLimit is how many fragments a member may send.
var controlLimit = rate.Limit{PerSecond: 400, Burst: 8192}

func newControl(kind uint64) *bitio.Writer {
	w := new(bitio.Writer)
	w.Bits(kind, 8)
	return w
}

// send sends a control message, if there is a connection. Should that fail the connection has ended, and
// what matters is repeated on the next.
func (ms *members) send(p *member, msg []byte) {
	if p.conn == nil {
		return
	}
	if len(msg) > maxControlSize {
		p.hangUp(closing.ReasonOf(closing.SizeError(len(msg), maxControlSize)))
		return
	}
	for body := msg[1:]; ; body = body[fragmentSize:] {
		kind := msg[0]
		if len(body) > fragmentSize {
			kind = kindFragment
		}
		fragment := append([]byte{kind}, body[:min(len(body), fragmentSize)]...)
		ms.local.stats.BytesUp += len(fragment)
		if p.conn.Send(fragment) != nil || kind != kindFragment {
			return
		}
	}
}

// broadcast sends a control message to every member that has greeted this one.
func (ms *members) broadcast(msg []byte) {
	for _, p := range ms.all {
		if p.greeted {
			ms.send(p, msg)
		}
	}
}

// reassemble adds a fragment to those from a member. The body is nil unless that completes a message.
func (ms *members) reassemble(p *member, fragment []byte) (kind byte, body *bitio.Reader, err error) {
	if len(fragment) == 0 {
		return 0, nil, bitio.ErrTruncated
	}
	kind, cost := fragment[0], 1
	if kind == kindHello || kind == kindAsk || kind == kindQuery {
		cost = requestCost
	}
	switch size := len(p.partial) + len(fragment); {
	case size > maxControlSize:
		return 0, nil, closing.SizeError(size, maxControlSize)
	case !p.tokens.Take(ms.local.now, cost, controlLimit):
		return 0, nil, closing.TooFast.Because("it sends too many requests")
	case !p.greeted && kind != kindHello:
		return 0, nil, protocol.ErrUnexpected
	}
	p.partial = append(p.partial, fragment[1:]...)
	if kind != kindFragment {
		body = new(bitio.Reader)
		body.Reset(p.partial)
		p.partial = nil
	}
	return kind, body, nil
}
