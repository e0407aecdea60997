package mesh

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/state/bitio"
)

// Changing the membership needs no leader. A player who wants someone dropped or seated votes for that
// proposal. Whoever hears a vote merges its proposal into their own, and votes again. Proposals only
// grow, so they converge. A player who holds the same proposal from every survivor works out the next
// membership from those votes alone, so all who do get the same one.
//
// A voter takes nothing more from those it would drop, and sends what it holds of their queues. Each
// such queue is cut at the longest of those, which undoes no tick that a survivor has confirmed. A voter
// also promises to confirm nothing past a fence, and newcomers are seated beyond that.

// fenceAhead is how far ahead a fence is set. A vote that takes less time holds nobody up.
const fenceAhead = 500 * time.Millisecond

// voting is this member's part in changing the membership.
type voting struct {
	local      *local
	members    *members
	membership *membership
	timeline   *timeline
	clock      *clock
	picture    *picture

	ballot  ballot
	commits [][]byte // the messages that made the last memberships
}

// A ballot is the state of the vote in one epoch.
type ballot struct {
	applicants []applicant // by ID
	amended    bool        // the proposal may have grown since the last vote
	cast       *vote
	castAt     time.Time
	applied    bool // this member has asked for a seat
}

// amend has the next update see whether there is something new to vote for.
func (v *voting) amend() { v.ballot.amended = true }

// update votes if there is something new to vote for, and commits if all agree.
func (v *voting) update() {
	l, b := v.local, &v.ballot
	if !v.membership.playing() {
		v.applyForSeat()
		return
	}
	if b.amended && l.err == nil && (l.leaving == nil || v.timeline.ended) {
		b.amended = false
		v.castVote()
	}
	if b.cast == nil || l.err != nil {
		return
	}
	votes, waiting := []*vote{b.cast}, false
	for _, p := range v.members.all {
		switch {
		case !p.plays || b.cast.drops(p.id):
		case b.cast.sameProposal(p.vote):
			votes = append(votes, p.vote)
		default:
			waiting = true
			if l.now.Sub(b.castAt) > l.longTimeout() {
				v.members.drop(p, closing.Timeout.Because("it does not vote"))
			}
		}
	}
	if !waiting {
		v.commit(b.cast.departures, nextEntries(v.membership.entries(), votes, &l.terms, v.timeline.depth))
	}
}

// resend repeats what a member may have missed. Commits go first, so that no vote arrives before the
// membership that it is about.
func (v *voting) resend(p *member) {
	for _, commit := range v.commits {
		v.members.send(p, commit)
	}
	if v.ballot.cast != nil && p.plays {
		v.members.send(p, v.ballot.cast.encoded)
	}
	v.ballot.applied = false
}

func (v *voting) hasVacancy(wanted uint16) bool {
	return vacancy(v.membership.entries(), v.local.terms.Seats, wanted, v.timeline.confirmed) != 0
}

// wantedSeat returns the seat that this member waits for, or zero if any will do.
func (v *voting) wantedSeat() uint16 {
	l := v.local
	if e := newestIn(v.membership.entries(), l.SavedSeat); l.Seat == 0 && e != nil && e.Member == 0 {
		return l.SavedSeat
	}
	return l.Seat
}

// applyForSeat asks every player for a seat, once there is one and this member has caught up.
func (v *voting) applyForSeat() {
	l := v.local
	if v.ballot.applied || l.Role != Player || v.timeline.behind || l.leaving != nil || !v.hasVacancy(v.wantedSeat()) {
		return
	}
	for _, p := range v.members.all {
		if p.plays && (!p.greeted || !p.simulating || p.clock.position > v.clock.position+float64(v.timeline.depth/2)) {
			return
		}
	}
	v.ballot.applied = true
	w := newControl(kindJoin)
	w.Bits(uint64(v.membership.epoch), 32)
	w.Bits(uint64(v.wantedSeat()), 8)
	for _, p := range v.members.all {
		if p.plays {
			v.members.send(p, w.Bytes())
		}
	}
}

func (v *voting) takeJoin(p *member, r *bitio.Reader) error {
	epoch, seat := uint32(r.Bits(32)), uint16(r.Bits(8))
	eligible := p.role == Player && !p.plays
	open := v.membership.playing() && !v.timeline.ended && epoch == v.membership.epoch
	if r.End() == nil && open && eligible && v.hasVacancy(seat) {
		v.ballot.addApplicant(applicant{p.id, seat})
	}
	return r.Err()
}

// addApplicant adds to the proposal. It keeps the lowest IDs, each with the lowest seat that it asked for,
// so the order of arrival makes no difference.
func (b *ballot) addApplicant(a applicant) {
	all := append(slices.Clone(b.applicants), a)
	slices.SortFunc(all, func(x, y applicant) int { return cmp.Or(cmp.Compare(x.id, y.id), cmp.Compare(x.seat, y.seat)) })
	all = slices.CompactFunc(all, func(x, y applicant) bool { return x.id == y.id })
	b.applicants, b.amended = all[:min(len(all), MaxPlayers)], true
}

func (v *voting) castVote() {
	l, ms := v.local, v.membership
	own := &vote{voter: l.ID, applicants: v.ballot.applicants}
	margin := 0 // of the survivors over the silent
	for _, q := range ms.queues {
		if !q.player() {
			continue
		}
		p := v.members.find(q.Member)
		if p == nil || p.dropped == nil {
			margin++
			continue
		}
		why := v.members.gone[p.id]
		own.departures = append(own.departures, departure{p.id, why})
		if why.Code == closing.Timeout {
			margin--
		}
	}
	if margin < 0 || margin == 0 && l.CutOff != nil && l.CutOff() {
		l.fail(cmp.Or(l.leaving, error(ErrPartitioned)))
		return
	}
	if own.sameProposal(v.ballot.cast) || len(own.departures)+len(own.applicants) == 0 {
		return
	}
	present := max(uint32(v.clock.position), v.timeline.sim.Tick())
	ms.fence = min(ms.fence, present+uint32(l.ticksIn(fenceAhead)))
	own.fence = ms.fence
	own.encode(l.rules, ms)
	v.ballot.cast, v.ballot.castAt = own, l.now
	for _, p := range v.members.all {
		if p.plays && p.greeted {
			v.members.send(p, own.encoded)
		}
	}
}

func (v *voting) takeVote(p *member, r *bitio.Reader) error {
	l, ms := v.local, v.membership
	epoch := uint32(r.Bits(32))
	if !ms.playing() || !p.plays || epoch != ms.epoch {
		return r.Err()
	}
	theirs := &vote{voter: p.id, fence: uint32(r.Bits(32)), departures: readDepartures(r)}
	for range r.Count(MaxPlayers) {
		theirs.applicants = append(theirs.applicants, applicant{ID(r.Bits(16)), uint16(r.Bits(8))})
	}
	valid := theirs.fence <= ms.own.held+v.timeline.depth && !theirs.drops(l.ID) && !theirs.drops(p.id)
	for _, q := range ms.queues {
		if theirs.drops(q.Member) {
			var tail run
			readRun(r, l.rules, &tail, q.First)
			theirs.tails = append(theirs.tails, tail)
			valid = valid && tail.first >= q.First && tail.last() <= min(q.Last, max(ms.own.held+l.maxLead(), q.First-1))
		}
	}
	for _, d := range theirs.departures {
		valid = valid && ms.seatOf(d.id) != 0
	}
	if r.End() != nil || !valid {
		return cmp.Or(r.Err(), errors.New("its vote is impossible"))
	}
	p.vote = theirs
	for _, d := range theirs.departures {
		v.members.drop(v.members.findOrAdd(d.id), d.why)
	}
	for _, a := range theirs.applicants {
		v.ballot.addApplicant(a)
	}
	return nil
}
