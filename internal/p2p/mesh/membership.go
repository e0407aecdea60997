package mesh

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/state/bitio"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// maxSeatings bounds a membership, which keeps seatings that ended as long as a peer may need them.
const maxSeatings = 64

// A membership is who writes which input queue.
type membership struct {
	epoch  uint32        // see nextEpoch
	queues []*inputQueue // by seat, and then by time
	own    *inputQueue   // nil unless this member has a seat
	fence  uint32        // this member has promised, in a vote, to confirm no later tick in this epoch
}

func (ms *membership) playing() bool { return ms.own != nil }

func (ms *membership) seatOf(id ID) uint16 {
	for _, q := range ms.queues {
		if q.Member == id && q.player() {
			return q.Seat
		}
	}
	return 0
}

// occupant returns the seating that has a seat after a tick, or nil.
func (ms *membership) occupant(seat uint16, tick uint32) *Seating {
	for _, q := range ms.queues {
		if q.Seat == seat && q.covers(tick) {
			return &q.Seating
		}
	}
	return nil
}

func (ms *membership) queueOf(seating Seating) *inputQueue {
	for _, q := range ms.queues {
		if q.Seat == seating.Seat && q.First == seating.First {
			return q
		}
	}
	return nil
}

func (ms *membership) entries() []entry {
	entries := make([]entry, len(ms.queues))
	for i, q := range ms.queues {
		entries[i].Seating = q.Seating
	}
	return entries
}

// nextEpoch numbers a membership. A player may commit and then die before any voter hears of it, though
// a spectator has. The voters then make another membership from the same one. That also drops the dead
// player, so counting departures gives it a higher number, and the two are never taken for each other.
func nextEpoch(epoch uint32, departures []departure) uint32 {
	return epoch + 1 + uint32(len(departures))
}

// An entry is a seating as it is sent.
type entry struct {
	Seating
	tail *run // if set, the queue ends with exactly these inputs
}

func bySeatAndTime(a, b entry) int {
	return cmp.Or(cmp.Compare(a.Seat, b.Seat), cmp.Compare(a.First, b.First))
}

func writeEntries(w *bitio.Writer, rules *sim.Rules, entries []entry) {
	w.Golomb(uint64(len(entries)), 0)
	for _, e := range entries {
		w.Bits(uint64(e.Seat), 8)
		w.Bits(uint64(e.Member), 16)
		w.Bool(e.Bot)
		w.Bool(e.Resumes)
		w.Bits(uint64(e.First), 32)
		w.Bits(uint64(e.Last), 32)
		w.Bits(uint64(e.Until), 32)
		w.Bool(e.tail != nil)
		if e.tail != nil {
			writeRun(w, rules, *e.tail, e.First)
		}
	}
}

// readEntries fails unless the seatings are in order, and no seat or player is in two at once.
func readEntries(r *bitio.Reader, rules *sim.Rules) (entries []entry) {
	for n := r.Count(maxSeatings); n > 0 && r.Err() == nil; n-- {
		e := entry{Seating: Seating{Seat: uint16(r.Bits(8)), Member: ID(r.Bits(16)), Bot: r.Bool(), Resumes: r.Bool()}}
		e.First, e.Last, e.Until = uint32(r.Bits(32)), uint32(r.Bits(32)), uint32(r.Bits(32))
		if r.Bool() {
			e.tail = new(run)
			readRun(r, rules, e.tail, e.First)
		}
		clashes := func(before entry) bool {
			overlaps := before.First >= e.First || before.Until >= e.First || before.Until+1 == e.First && !e.Resumes
			return before.Seat > e.Seat || before.Seat == e.Seat && overlaps ||
				before.Member == e.Member && before.player() && e.player()
		}
		if e.Seat < 1 || int(e.Seat) > maxSeats(rules) || e.Member == 0 && e.Last >= e.First ||
			e.Until < e.Last || e.Until == forever && e.Last != forever ||
			e.First < 1 || e.First > math.MaxInt32 || e.Last < e.First-1 || slices.ContainsFunc(entries, clashes) ||
			e.tail != nil && (e.tail.first < e.First || e.tail.last() > e.Last) {
			r.Fail(errors.New("a seating is impossible"))
		}
		entries = append(entries, e)
	}
	return entries
}

// A departure is a player who is dropped, and why.
type departure struct {
	id  ID
	why closing.Reason
}

func writeDepartures(w *bitio.Writer, departures []departure) {
	w.Golomb(uint64(len(departures)), 0)
	for _, d := range departures {
		w.Bits(uint64(d.id), 16)
		w.Bits(uint64(d.why.Code), 8)
		w.Text(d.why.Text)
	}
}

func readDepartures(r *bitio.Reader) (departures []departure) {
	for range r.Count(MaxPlayers) {
		id, code := ID(r.Bits(16)), closing.Code(r.Bits(8))
		departures = append(departures, departure{id, code.Because(r.Text(closing.MaxReasonText))})
	}
	return departures
}
