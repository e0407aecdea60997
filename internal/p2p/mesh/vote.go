package mesh

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/internal/state/sim"
)

// An applicant is a member who wants a seat, which is any if zero.
type applicant struct {
	id   ID
	seat uint16
}

// A vote is one player's proposal, of departures and applicants, with what it holds and promises.
type vote struct {
	voter      ID
	departures []departure // by seat
	applicants []applicant
	fence      uint32
	tails      []run // of the queues that the departing write, in the membership's order
	encoded    []byte
}

func (v *vote) sameProposal(other *vote) bool {
	return other != nil && slices.Equal(v.applicants, other.applicants) &&
		slices.EqualFunc(v.departures, other.departures, func(a, b departure) bool { return a.id == b.id })
}

func (v *vote) drops(id ID) bool {
	return slices.ContainsFunc(v.departures, func(d departure) bool { return d.id == id })
}

// dropsForGood reports whether the voter knows that a player has left, or has broken a rule.
func (v *vote) dropsForGood(id ID) bool {
	return slices.ContainsFunc(v.departures, func(d departure) bool { return d.id == id && !mayReturn(d.why) })
}

// encode completes this member's own vote with the tails that it holds, and makes the message.
func (v *vote) encode(rules *sim.Rules, ms *membership) {
	w := newControl(kindVote)
	w.Bits(uint64(ms.epoch), 32)
	w.Bits(uint64(v.fence), 32)
	writeDepartures(w, v.departures)
	w.Golomb(uint64(len(v.applicants)), 0)
	for _, a := range v.applicants {
		w.Bits(uint64(a.id), 16)
		w.Bits(uint64(a.seat), 8)
	}
	for _, q := range ms.queues {
		if v.drops(q.Member) {
			tail := q.between(nil, q.tailStart(), q.held)
			for i := range tail.inputs { // the ring's rows will be reused
				tail.inputs[i].row = slices.Clone(tail.inputs[i].row)
			}
			v.tails = append(v.tails, tail)
			writeRun(w, rules, tail, q.First)
		}
	}
	v.encoded = w.Bytes()
}

// nextEntries returns the membership that follows from the present one and the votes of all survivors.
// Depth is the length of a queue's ring.
func nextEntries(entries []entry, votes []*vote, terms *Terms, depth uint32) []entry {
	slices.SortFunc(votes, func(a, b *vote) int { return cmp.Compare(a.voter, b.voter) })
	proposal := votes[0]
	fence := slices.MaxFunc(votes, func(a, b *vote) int { return cmp.Compare(a.fence, b.fence) }).fence

	n := 0
	for i := range entries {
		e := &entries[i]
		if !proposal.drops(e.Member) {
			continue
		}
		longest := slices.MaxFunc(votes, func(a, b *vote) int { return cmp.Compare(a.tails[n].last(), b.tails[n].last()) })
		e.tail, n = &longest.tails[n], n+1
		switch {
		case e.Bot:
			e.Member = votes[0].voter
		case slices.ContainsFunc(votes, func(v *vote) bool { return v.dropsForGood(e.Member) }):
			e.end(e.tail.last(), 0)
		default:
			e.end(e.tail.last(), terms.Hold)
		}
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.Until != forever && e.Until+2*depth < fence })

	for _, a := range proposal.applicants {
		seat := vacancy(entries, terms.Seats, a.seat, fence)
		if seat == 0 || a.id == 0 || slices.ContainsFunc(entries, func(e entry) bool { return e.Member == a.id }) {
			continue
		}
		next := succeed(entries, seat, a.id, fence)
		entries = append(entries, entry{Seating: next})
	}
	slices.SortFunc(entries, bySeatAndTime)
	return entries
}
