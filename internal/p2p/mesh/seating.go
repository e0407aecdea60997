package mesh

import (
	"cmp"
	"math"
	"slices"

	"github.com/tickwire/tickwire/internal/closing"
)

// A player who goes without meaning to keeps the seat for Terms.Hold ticks. Nobody writes inputs for those
// ticks: the seating says until when the step function sees a disconnected player, so the hold needs no
// message to end. A player who comes back is a new member, whose seating resumes the old one.

// forever is the last tick of a seating that has not ended.
const forever = math.MaxUint32

// ErrAway ends the connection to a member that has gone for certain, but whose player may come back as
// another.
var ErrAway = closing.Lost.Because("the player has gone, and may come back")

// A Seating is one member's stay in a seat. The step function sees the player join on tick First, and leave
// on the tick after Until, except where one seating resumes another.
type Seating struct {
	Seat    uint16
	Member  ID // who plays it, or runs its bot; zero for a seat of a loaded match that nobody has come for
	Bot     bool
	Resumes bool // the player was there on the tick before First

	First, Last uint32 // the ticks that have its inputs; Last is math.MaxUint32 until it is known
	Until       uint32 // Last, or the later tick up to which the seat is held
}

func (s *Seating) player() bool { return !s.Bot && s.Last == forever }

// unplayed reports whether the seating ended before the step function could see it.
func (s *Seating) unplayed() bool { return s.Last < s.First && !s.Resumes }

// covers reports whether the seating's player is in the match after a tick.
func (s *Seating) covers(tick uint32) bool {
	return (s.First <= tick || s.Resumes && s.First == tick+1) && tick <= s.Until
}

// heldOn reports whether the seat is still waiting for its player on a tick.
func (s *Seating) heldOn(tick uint32) bool { return s.Until > s.Last && s.Until >= tick }

// end gives the seating its last input, and holds the seat for some ticks more.
func (s *Seating) end(last, hold uint32) {
	s.Last, s.Until = last, last
	if !s.unplayed() {
		s.Until += hold
	}
}

// mayReturn reports whether a player who went for a reason has the seat held.
func mayReturn(why closing.Reason) bool {
	return why.Code == closing.Lost || why.Code == closing.Timeout
}

// newestIn returns a seat's last seating, or nil.
func newestIn(entries []entry, seat uint16) *entry {
	for i, e := range slices.Backward(entries) {
		if e.Seat == seat {
			return &entries[i]
		}
	}
	return nil
}

// vacancy returns the seat on a tick for a newcomer who wants one, or any, or else zero. A seat that is held
// goes only to one who asks for it, unless nobody has had it. Otherwise an empty seat comes before a bot's.
func vacancy(entries []entry, seats int, wanted uint16, tick uint32) uint16 {
	var empty, bots uint16
	for seat := uint16(1); int(seat) <= seats && len(entries) < maxSeatings; seat++ {
		switch e := newestIn(entries, seat); {
		case wanted != 0 && seat != wanted:
		case e != nil && e.heldOn(tick):
			if wanted == seat || e.Member == 0 {
				return seat
			}
		case e == nil || e.Last != forever:
			empty = cmp.Or(empty, seat)
		case e.Bot:
			bots = seat
		}
	}
	return cmp.Or(empty, bots)
}

// succeed returns a newcomer's seating, from after a fence, and ends the one before it in that seat.
func succeed(entries []entry, seat uint16, id ID, fence uint32) Seating {
	// Whoever had the seat leaves on the tick after their last, and the newcomer joins on the next.
	next := Seating{Seat: seat, Member: id, First: fence + 2, Last: forever, Until: forever}
	e := newestIn(entries, seat)
	switch {
	case e == nil:
		return next
	case e.heldOn(fence):
		e.Until = max(fence, e.First, e.Last)
		next.Resumes, next.First = true, e.Until+1
		return next
	case e.Last == forever && e.tail != nil:
		e.end(max(fence, e.First, e.tail.last()), 0)
	case e.Last == forever:
		e.end(max(fence, e.First), 0)
	}
	next.First = max(next.First, e.Until+2)
	return next
}
