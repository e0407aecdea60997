package mesh

import (
	"slices"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/state/bitio"
)

// A player confirms a tick as soon as it holds every input for it, which may be before anyone else
// does. Were it to go just then, the survivors would cut its queue, or that of one who went before
// it, short of that tick, and play the tick another way. Two things keep that from showing:
//
//   - A player who leaves first sends the others every input that they may lack. All that it has
//     confirmed therefore stands: its events, its result and its replay.
//   - A player who dies can send nothing. So the state that a member calls its latest, or gives to
//     a newcomer, is that of a final tick: one that every player has said it has confirmed.

// Close leaves the match at once, and tells the others why: closing.Left, unless it is a fault. After
// closing.Lost they hold the seat.
func (m *Mesh) Close(reason closing.Reason) { m.fail(reason) }

func (m *Mesh) fail(err error) {
	if m.local.err != nil {
		return
	}
	m.local.err = err
	farewell := closing.ReasonOf(err)
	if mayReturn(farewell) || farewell.Code == closing.Replaced {
		farewell = ErrAway // or the others would wait for a new connection
	}
	for _, p := range m.members.all {
		if m.membership.playing() && p.plays && p.greeted {
			m.sendLastInputs(p)
		}
		p.hangUp(farewell)
	}
	m.simulator.close()
}

// othersFinished reports whether nobody needs more from this member to reach the end of the match.
func (m *Mesh) othersFinished() bool {
	last := m.timeline.confirmed
	return !m.membership.playing() || !slices.ContainsFunc(m.members.all, func(p *member) bool {
		return p.conn != nil && p.simulating && (p.confirmed < last || p.plays && p.hashes.matched < last)
	})
}

// sendLastInputs sends a player the inputs past its confirmed tick, whoever wrote them.
func (m *Mesh) sendLastInputs(p *member) {
	var entries []entry
	for _, q := range m.membership.queues {
		from := max(p.confirmed+1, q.earliest())
		if q.Member != p.id && from <= q.held {
			tail := q.between(nil, from, q.held)
			entries = append(entries, entry{q.Seating, &tail})
		}
	}
	w := newControl(kindLastInputs)
	writeEntries(w, m.local.rules, entries)
	m.members.send(p, w.Bytes())
}

// takeLastInputs may lengthen the queue of a player whom this member has already voted to drop. That is
// safe: the sender is a voter too, so either its own vote holds those inputs, or it never voted for
// that proposal, which then cannot pass.
func (m *Mesh) takeLastInputs(p *member, r *bitio.Reader) error {
	entries := readEntries(r, m.local.rules)
	if r.End() != nil || !m.membership.playing() || !p.plays {
		return r.Err()
	}
	for _, e := range entries {
		q := m.membership.queueOf(e.Seating)
		if q == nil || e.tail == nil || q.Member == m.ID {
			continue
		}
		if err := m.timeline.putRun(q, e.tail); err != nil {
			return err
		}
	}
	return nil
}
