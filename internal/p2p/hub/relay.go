package hub

import (
	"strconv"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/rate"
	"github.com/tickwire/tickwire/internal/state/bitio"
)

// What one member may send.
var (
	// relayLimit is in bytes. Packets over it are dropped, as a router would drop them.
	relayLimit = rate.Limit{PerSecond: 256 << 10, Burst: 512 << 10}
	// signalLimit is in bytes. Signals are reliable, so a member that sends too many is removed.
	signalLimit = rate.Limit{PerSecond: 16 << 10, Burst: 128 << 10}
	// anyLimit is in messages of any kind, however small. A member that goes over it is removed.
	anyLimit = rate.Limit{PerSecond: 8 << 10, Burst: 32 << 10}
)

// A relayed packet and a signal count this many bytes more than their size. So the relay also takes at
// most 4,096 packets a second: twice what a player sends to a full room.
const relayCost, signalCost = 64, 128

var errNotAPeer = closing.Mismatch.Because("this room is played between peers: join it as a peer, not as a client")

type buckets struct{ relay, signal, messages rate.Bucket }

// receive acts on what a participant has sent, or on its silence.
func (r *Room) receive(p *participant) {
	for p.Conn != nil {
		msg, ok := p.Conn.Receive(r.now)
		if !ok {
			break
		}
		p.heard = r.now
		if err := r.take(p, msg.Data); err != nil {
			r.remove(p, closing.FaultOf(err))
		}
	}
	switch silence := r.now.Sub(p.heard); {
	case p.Conn == nil:
		if silence > r.ResumeWindow {
			r.remove(p, closing.Timeout.Because("it did not come back"))
		}
	case p.Conn.Err() != nil:
		r.hangUp(p, closing.ReasonOf(p.Conn.Err()))
	case p.id == 0 && silence > enterWithin:
		r.remove(p, errNotAPeer)
	case silence > r.IdleTimeout:
		r.hangUp(p, closing.Timeout.Because("nothing was heard for "+r.IdleTimeout.String()))
	case p.id != 0 && min(silence, r.now.Sub(p.pinged)) > pingAfter:
		p.pinged = r.now
		p.Conn.SendUnreliable([]byte{kindPing})
	}
}

// hangUp ends a participant's connection, and keeps its place if it may come back.
func (r *Room) hangUp(p *participant, why closing.Reason) {
	if p.id == 0 || !resumable(why) {
		r.remove(p, why)
		return
	}
	p.Conn.Close(why)
	p.Conn, p.heard, r.changed = nil, r.now, true
}

func (r *Room) take(p *participant, msg []byte) error {
	var in bitio.Reader
	in.Reset(msg)
	switch kind := in.Bits(8); {
	case !p.messages.Take(r.now, 1, anyLimit):
		return closing.TooFast.Because("a member may send " + strconv.Itoa(int(anyLimit.PerSecond)) + " messages a second")
	case p.id == 0 && kind != kindEnter:
		return errNotAPeer
	case p.id == 0:
		e := readEntry(&in)
		if e.version != version {
			return closing.Mismatch.Because("the hub has version " + strconv.Itoa(version) + ": rebuild the game")
		}
		if in.End() != nil {
			return in.Err()
		}
		return r.enter(p, e)
	case kind == kindRelay:
		return r.relay(p, msg)
	case kind == kindSignal:
		return r.signal(p, msg)
	case kind == kindPing:
		p.Conn.SendUnreliable([]byte{kindPing})
	case kind == kindBegin:
		r.startNow = r.startNow || p == r.find((*participant).present)
	case kind == kindSeated:
		r.noteSeat(p, int(in.Bits(8)))
	default:
		return protocol.ErrUnexpected
	}
	return in.End()
}

// noteSeat takes a player's word for its seat. The same user is told it on coming back, and asks the others for it.
func (r *Room) noteSeat(p *participant, seat int) {
	if !p.plays() || seat < 1 || seat > mesh.MaxPlayers {
		return
	}
	for i, user := range r.seated {
		if user == p.User {
			r.seated[i] = ""
		}
	}
	r.seated[seat], p.inMatch = p.User, true
}

// reachable returns the member with an ID, if it is connected and the sender knows it.
func (r *Room) reachable(from *participant, id mesh.ID) *participant {
	return r.find(func(to *participant) bool { return to.id == id && to.Conn != nil && from.knows(to) })
}

func (r *Room) relay(from *participant, msg []byte) error {
	id, packet, err := readAddressed(msg, MaxPacket)
	if err != nil {
		return err
	}
	to := r.reachable(from, id)
	r.stats.Offered.add(packet)
	// A stream would queue what it has no room for: late for the receiver, and in the end fatal.
	if !from.relay.Take(r.now, len(packet)+relayCost, relayLimit) ||
		to == nil || to.Conn.Path(r.now).Allowance < len(msg) {
		return nil
	}
	r.scratch = appendAddressed(r.scratch[:0], kindRelay, from.id, packet)
	to.Conn.SendUnreliable(r.scratch)
	r.stats.Relayed.add(packet)
	return nil
}

func (r *Room) signal(from *participant, msg []byte) error {
	id, data, err := readAddressed(msg, MaxSignal)
	if err != nil {
		return err
	}
	if !from.signal.Take(r.now, len(data)+signalCost, signalLimit) {
		return closing.TooFast.Because("a member may signal " + strconv.Itoa(int(signalLimit.PerSecond)) + " bytes a second")
	}
	if to := r.reachable(from, id); to != nil {
		to.send(appendAddressed(nil, kindSignal, from.id, data))
		r.stats.Signalled.add(data)
	}
	return nil
}
