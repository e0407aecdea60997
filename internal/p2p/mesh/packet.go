package mesh

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/state/bitio"
)

// A packet is the one unreliable message, sent about once a tick:
//
//	1 ready:1                    a member with no state stops here: it only says that it is there
//	position:16+3                its clock, in eighths of a tick
//	confirmed:near               against the position, like the other ticks
//	hashed:1 [chain:32]          of every tick up to the confirmed one
//	changes:golomb [near by:4]   of the pause; if they are odd, the last tick to run and who asked
//	epoch:6                      the rest means something only in the same membership
//	ack:near lead:golomb         of the receiver's queues; of the sender's clock over the receiver's
//	{ any:1 [run] }              for each queue that the sender writes: all that is not acknowledged
const (
	tickBits, fractionBits, epochBits = 16, 3, 6
	// leadScale is how finely a lead is sent, and leadOrder its Golomb order.
	leadScale, leadOrder = 8, 6
	// hashEvery ticks a hash is sent. It covers those between, and costs a quarter of what one in
	// each packet would.
	hashEvery = 4
	// runBytes and runTicks bound one run in a packet. The rest follows when that is acknowledged.
	runBytes, runTicks = 1000, 128
	// idleEvery is the time between packets to a member that does not seem to be listening.
	idleEvery = 250 * time.Millisecond
)

func isPacket(msg []byte) bool { return len(msg) > 0 && msg[0]&0x80 != 0 }

// packets writes and reads packets.
type packets struct {
	local      *local
	members    *members
	membership *membership
	timeline   *timeline
	clock      *clock

	// Scratch:
	reader   bitio.Reader
	writer   bitio.Writer
	incoming run
	outgoing []tickInput
}

// due reports whether a member should be sent a packet now.
func (ps *packets) due(p *member, newInput bool) bool {
	every := min(ps.local.rules.Timing.Duration(1)*3/2, pollEvery)
	switch {
	case !ps.timeline.ready() || !p.simulating && !p.plays || ps.members.quiet(p):
		every = idleEvery
	case !ps.membership.playing():
		every = pollEvery
	case newInput:
		every = 0
	case ps.timeline.stalled: // the others may be waiting too, for a packet that was lost
		every /= 2
	}
	return p.greeted && ps.local.now.Sub(p.sent) >= every && p.conn.Path(ps.local.now).Allowance > 0
}

func (ps *packets) send(p *member) {
	w := &ps.writer
	w.Reset()
	w.Bool(true)
	w.Bool(ps.timeline.ready())
	if ps.timeline.ready() {
		ps.writeProgress(w, p)
	}
	p.sent = ps.local.now
	ps.local.stats.BytesUp += len(w.Bytes())
	p.conn.SendUnreliable(w.Bytes())
}

func (ps *packets) writeProgress(w *bitio.Writer, p *member) {
	t, tick := ps.timeline, uint32(ps.clock.position)
	w.Bits(protocol.Low(tick, tickBits), tickBits)
	w.Bits(uint64((ps.clock.position-float64(tick))*(1<<fractionBits)), fractionBits)
	writeNear(w, t.confirmed, tick)
	hashed := t.confirmed >= p.hashSent+hashEvery || t.stalled || t.paused() || ps.local.leaving != nil
	w.Bool(hashed)
	if hashed {
		w.Bits(uint64(uint32(t.at(t.confirmed).chain)), 32)
		p.hashSent = t.confirmed
	}
	t.pause.write(w, tick)
	w.Bits(protocol.Low(ps.membership.epoch, epochBits), epochBits)
	writeNear(w, ps.ackFor(p.id), tick)
	w.Golomb(bitio.Fold(int64(math.Round(p.clock.lead*leadScale))), leadOrder)
	for _, q := range ps.membership.queues {
		if q.Member != ps.local.ID {
			continue
		}
		from := max(p.acked+1, q.earliest())
		w.Bool(from <= q.held)
		if from <= q.held {
			run := q.between(ps.outgoing, from, min(q.held, from+runTicks-1))
			ps.outgoing, run.inputs = run.inputs, run.inputs[:fitting(run.inputs)]
			writeRun(w, ps.local.rules, run, tick)
		}
	}
}

// fitting returns how many inputs make about runBytes, and at least one.
func fitting(inputs []tickInput) int {
	size := 0
	for i := range inputs {
		size += len(inputs[i].commands)
		if i > 0 && !slices.Equal(inputs[i].row, inputs[i-1].row) {
			size += len(inputs[i].row)
		}
		if size > runBytes {
			return max(i, 1)
		}
	}
	return len(inputs)
}

// ackFor returns the tick up to which this member has all that another writes.
func (ps *packets) ackFor(id ID) uint32 {
	held := uint32(forever)
	for _, q := range ps.membership.queues {
		if q.Member == id && q.held < q.Last {
			held = min(held, q.held)
		}
	}
	if held == forever {
		return ps.timeline.confirmed
	}
	return held
}

// take reads a packet, which arrived a time after the last update.
func (ps *packets) take(p *member, packet []byte, after time.Duration) error {
	l, t, ms, r := ps.local, ps.timeline, ps.membership, &ps.reader
	r.Reset(packet)
	r.Bool() // as isPacket found
	if !r.Bool() {
		return r.End()
	}
	if !t.ready() {
		return nil
	}
	tick := protocol.Near(uint32(ps.clock.position), r.Bits(tickBits), tickBits)
	position := float64(int32(tick)) + (float64(r.Bits(fractionBits))+0.5)/(1<<fractionBits)
	confirmed := readNear(r, tick)
	hashed, chain := r.Bool(), uint32(0)
	if hashed {
		chain = uint32(r.Bits(32))
	}
	pause := readPause(r, tick)
	sameEpoch := r.Bits(epochBits) == protocol.Low(ms.epoch, epochBits)
	ack, lead := readNear(r, tick), float64(bitio.Unfold(r.Golomb(leadOrder)))/leadScale
	if r.Err() != nil {
		return r.Err()
	}
	if ms.playing() && sameEpoch && confirmed > ms.own.held {
		return errors.New("it claims to have confirmed tick " + itoa(confirmed) + ", whose inputs do not exist")
	}

	if !p.simulating && p.plays {
		p.heard = l.now // it has started, so the usual timeout applies from now on
	}
	p.simulating = true
	if p.active() {
		t.pause.merge(pause)
	}
	if hashed {
		p.hashes.receive(confirmed, chain, t.confirmed)
	}
	newest := position >= p.clock.position
	if newest {
		p.clock.position = position
	}
	if !sameEpoch {
		return nil
	}
	p.confirmed = max(p.confirmed, confirmed)
	if newest {
		// An ack may go back: a member that takes over a bot starts from where that queue was cut.
		p.acked = min(ack, math.MaxInt32)
		if p.plays && ms.playing() && !t.pause.on() { // stopped clocks say nothing of the link
			arrival := min(ps.clock.position+l.ticksIn(after), ps.clock.limit(t.confirmable()))
			p.clock.measure(arrival-position, lead, float64(t.depth))
		}
	}
	return ps.takeRuns(p, tick)
}

// takeRuns reads the inputs that end a packet.
func (ps *packets) takeRuns(p *member, base uint32) error {
	r := &ps.reader
	for _, q := range ps.membership.queues {
		if q.Member != p.id || !r.Bool() {
			continue
		}
		readRun(r, ps.local.rules, &ps.incoming, base)
		if r.Err() != nil {
			break
		}
		if err := ps.timeline.putRun(q, &ps.incoming); err != nil {
			return err
		}
	}
	return r.End()
}
