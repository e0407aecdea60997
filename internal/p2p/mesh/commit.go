package mesh

import (
	"errors"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/state/bitio"
)

// keptCommits is how many memberships back a member can be brought up to date from.
const keptCommits = 16

func (v *voting) takeCommit(p *member, r *bitio.Reader) error {
	ms := v.membership
	from, departures, entries := uint32(r.Bits(32)), readDepartures(r), readEntries(r, v.local.rules)
	if r.End() != nil || !v.timeline.ready() || !p.plays {
		return r.Err()
	}
	// This member's membership came from a commit that no voter heard of: see nextEpoch.
	bypassed := from < ms.epoch && ms.epoch < nextEpoch(from, departures)
	switch {
	case bypassed && ms.playing():
		v.local.fail(closing.SeatLost.Because("the player who announced this seat went before the others knew of it: join again"))
	case bypassed:
		v.timeline.behind = true
	case from != ms.epoch:
	case !v.undoesConfirmed(entries):
		v.commit(departures, entries)
	case ms.playing():
		return errors.New("it announced a membership that would undo a confirmed tick")
	default:
		v.timeline.behind = true
	}
	return nil
}

// undoesConfirmed reports whether a membership would change a tick that this member has confirmed.
func (v *voting) undoesConfirmed(entries []entry) bool {
	kept, confirmed := 0, v.timeline.confirmed
	for _, e := range entries {
		q := v.membership.queueOf(e.Seating)
		if q == nil && e.First <= confirmed || q != nil && agreeUpTo(&q.Seating, &e.Seating) < confirmed {
			return true
		}
		if q != nil && q.Until >= confirmed {
			kept++
		}
		if q != nil && e.tail != nil && e.tail.last() < min(e.Last, confirmed) {
			return true
		}
	}
	for _, q := range v.membership.queues {
		if q.Until >= confirmed {
			kept--
		}
	}
	return kept != 0
}

// agreeUpTo returns the last tick that two accounts of one seating play alike.
func agreeUpTo(a, b *Seating) uint32 {
	switch {
	case a.Last != b.Last:
		return min(a.Last, b.Last)
	case a.Until != b.Until:
		return min(a.Until, b.Until)
	}
	return forever
}

// commit moves to the next membership. A player passes it on before anything else that it sends, so that
// all survivors get it if any does.
func (v *voting) commit(departures []departure, entries []entry) {
	l, ms := v.local, v.membership
	for _, d := range departures {
		if d.id == l.ID {
			l.fail(droppedFor(d.why))
			return
		}
		v.members.drop(v.members.findOrAdd(d.id), d.why)
	}
	if ms.playing() {
		w := newControl(kindCommit)
		w.Bits(uint64(ms.epoch), 32)
		writeDepartures(w, departures)
		writeEntries(w, l.rules, entries)
		v.commits = append(v.commits[max(0, len(v.commits)+1-keptCommits):], w.Bytes())
		v.members.broadcast(w.Bytes())
	}

	queues := make([]*inputQueue, len(entries))
	var dropped []Seating
	for i, e := range entries {
		q := ms.queueOf(e.Seating)
		if q == nil {
			q = v.timeline.newQueue(e.Seating)
			v.timeline.invalidate(e.First)
		} else if last := agreeUpTo(&q.Seating, &e.Seating); last != forever {
			v.timeline.invalidate(last + 1)
			if q.Last != e.Last {
				dropped = append(dropped, e.Seating)
			}
		}
		q.Seating, q.held = e.Seating, min(q.held, e.Last)
		if e.tail != nil {
			v.cut(q, e.tail)
		}
		queues[i] = q
	}
	v.install(nextEpoch(ms.epoch, departures), queues)
	for _, seating := range dropped {
		if !seating.Bot && l.OnDrop != nil {
			l.OnDrop(seating, v.members.gone[seating.Member])
		}
	}
}

// cut makes a queue end with the inputs that the survivors pooled.
func (v *voting) cut(q *inputQueue, tail *run) {
	for i := range tail.inputs {
		tick := tail.first + uint32(i)
		if tick > v.timeline.confirmed && tick <= q.held+1 && v.timeline.fits(tick) {
			v.timeline.put(q, tick, &tail.inputs[i])
		}
	}
	q.held = min(q.held, tail.last())
	for _, p := range v.members.all {
		p.acked = min(p.acked, q.held)
	}
}

// install makes queues the membership, and starts a new ballot.
func (v *voting) install(epoch uint32, queues []*inputQueue) {
	l, ms, before := v.local, v.membership, *v.membership
	*ms, v.ballot = membership{epoch: epoch, queues: queues, fence: forever}, ballot{}
	for _, p := range v.members.all {
		p.plays, p.vote = false, nil
	}
	for _, q := range queues {
		if q.player() && q.Member == l.ID {
			ms.own = q
		} else if q.player() {
			p := v.members.findOrAdd(q.Member)
			p.plays = true
			if p.dropped != nil {
				v.amend()
			}
		}
	}
	if before.playing() && !ms.playing() {
		l.fail(closing.Kicked.Because("dropped by the other peers"))
	} else if !before.playing() {
		v.picture.resetSmoother(ms.seatOf(l.ID))
		if ms.playing() && epoch > 0 {
			v.clock.catchUp(ms.own.First)
		}
	}
	for _, q := range queues {
		if q.player() && before.queueOf(q.Seating) == nil && l.OnSeat != nil {
			l.OnSeat(q.Seating)
		}
	}
}
