package mesh

import (
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/state/bitio"
)

// transfer gets the state from another member, and gives it to those who ask. It does so at the start of
// a match, for a late join, when a spectator falls behind, and for a repair.
type transfer struct {
	local      *local
	members    *members
	membership *membership
	timeline   *timeline
	simulator  *simulator
	voting     *voting

	startNow  bool // Start was called
	asked     ID
	askedAt   time.Time // zero unless an answer is awaited
	forRepair *welcome  // the state to repair from, until its tick is confirmed here
}

// update starts the match if this member founds it, and otherwise asks for the state if need be.
func (t *transfer) update() {
	l, tl, all := t.local, t.timeline, t.members.all
	if tl.ready() && !t.membership.playing() {
		for _, p := range all {
			// The players' rings are about to lose the first input that is missing here.
			tl.behind = tl.behind || p.plays && p.clock.position > float64(tl.confirmable()+tl.depth-l.maxLead())
		}
	}
	connected, why := func(p *member) bool { return p.conn != nil }, t.members.lastReason
	switch {
	case tl.ready() && (!tl.behind || t.membership.playing() || l.leaving != nil):
	case tl.ready() && l.Role == Referee:
		l.fail(closing.TooSlow.Because("the referee fell behind the match"))
	case !tl.ready() && l.Terms != nil:
		t.startMatch()
	case why != nil && !slices.ContainsFunc(all, connected) && (len(all) == 0 || permanent(why)):
		l.fail(why)
	case !t.awaitsAnswer():
		t.askNext()
	}
}

// permanent reports whether a connection ended in a way that a new one would not mend.
func permanent(err error) bool {
	code := closing.ReasonOf(err).Code
	return code != closing.Lost && code != closing.Timeout && code != closing.Replaced
}

func (t *transfer) awaitsAnswer() bool {
	p := t.members.find(t.asked)
	return p != nil && p.greeted && !t.members.quiet(p) && t.local.now.Sub(t.askedAt) < 2*t.local.Timeout
}

// askNext asks each member in turn, by ID, in case one cannot answer.
func (t *transfer) askNext() {
	var next *member
	for _, p := range t.members.all {
		canAnswer := p.greeted && !t.members.quiet(p) && (p.hasState || p.plays)
		if canAnswer && (next == nil || p.id-t.asked-1 < next.id-t.asked-1) { // the differences wrap
			next = p
		}
	}
	if next != nil {
		t.ask(next)
	}
}

func (t *transfer) ask(p *member) {
	t.asked, t.askedAt = p.id, t.local.now
	t.members.send(p, binary.BigEndian.AppendUint32([]byte{kindAsk}, t.timeline.confirmed))
}

func (t *transfer) takeAsk(p *member, r *bitio.Reader) error {
	theirs := uint32(r.Bits(32))
	if r.End() != nil || !t.membership.playing() {
		return r.Err()
	}
	// The state may be newer than the final tick if the asker has confirmed that much itself. A
	// repair needs one that recent.
	msg, err := t.writeWelcome(max(t.timeline.final, min(theirs, t.timeline.confirmed)))
	if err == nil {
		t.members.send(p, msg)
	} else {
		p.hangUp(closing.ReasonOf(err))
	}
	return nil
}

func (t *transfer) takeWelcome(p *member, r *bitio.Reader) error {
	l, tl := t.local, t.timeline
	if t.knowsTerms() && (p.id != t.asked || t.askedAt.IsZero()) {
		return nil
	}
	w, err := t.readWelcome(r)
	if err != nil {
		return err
	}
	if !tl.ready() && slices.ContainsFunc(w.entries, func(e entry) bool { return e.Member == l.ID && len(e.tail.inputs) > 0 }) {
		l.fail(closing.Unauthorized.Because("this ID has played in the match before: rejoin with a new one"))
		return nil
	}
	if !slices.ContainsFunc(w.entries, func(e entry) bool { return e.Member == p.id && e.player() }) {
		return errors.New("it has no seat in the match that it sent")
	}

	t.askedAt = time.Time{}
	switch {
	case !tl.ready():
		l.terms, l.setup = w.terms, newSetup(w.terms.Seed, w.config)
		l.terms.Config = l.rules.LoadConfig(w.config)
	case t.membership.playing() || !tl.behind:
		t.forRepair = w
		return nil
	case w.state.Tick < tl.confirmed || w.state.Tick == tl.confirmed && w.epoch == t.membership.epoch:
		return nil
	default:
		l.stats.Resyncs++
	}
	t.adopt(w)
	t.sendHellos()
	return nil
}

// adopt goes on with the match from a welcome's state and membership.
func (t *transfer) adopt(w *welcome) {
	l, tl := t.local, t.timeline
	saved := t.simulator.load(w.state, w.chain)
	t.forRepair = nil

	queues := make([]*inputQueue, len(w.entries))
	for i, e := range w.entries {
		q := tl.newQueue(e.Seating)
		queues[i] = q
		if e.tail == nil {
			continue
		}
		q.oldest, q.held = e.tail.first, e.tail.first-1
		for k := range e.tail.inputs {
			if tl.fits(q.held + 1) {
				tl.put(q, q.held+1, &e.tail.inputs[k])
			}
		}
	}
	tl.invalid = 0 // put took the inputs before the state for corrections
	t.voting.install(w.epoch, queues)
	for _, p := range t.members.all {
		p.hashes = hashCheck{}
		if p.plays && !p.simulating {
			p.heard = l.now.Add(l.longTimeout() - l.Timeout) // it may still be connecting to this member
		}
	}
	t.simulator.recordJump(saved)
	t.simulator.announce(saved)
}
