package mesh

import (
	"cmp"
	"errors"
	"math"
	"strconv"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/save/keyframe"
	"github.com/tickwire/tickwire/internal/state/bitio"
	"github.com/tickwire/tickwire/internal/state/codec"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// A welcome is a match as one player has it.
type welcome struct {
	terms   Terms
	config  []int64
	epoch   uint32
	entries []entry
	chain   uint64
	state   sim.State
}

// writeWelcome returns the message that holds the match as of a confirmed tick. If that is too large to
// send, it tells the game so too.
func (t *transfer) writeWelcome(tick uint32) ([]byte, error) {
	l, w := t.local, newControl(kindWelcome)
	w.Uint64(l.setup.Seed)
	for _, v := range [...]int{l.terms.Window, l.terms.InputDelay, l.terms.MaxInputDelay, l.terms.Seats} {
		w.Bits(uint64(v), 8)
	}
	w.Bool(l.terms.Repair)
	w.Bits(uint64(l.terms.Hold), HoldBits)
	if config := l.rules.Types.Config; config != nil {
		codec.WriteWhole(w, config.Layout, l.setup.Config)
	}
	w.Bits(uint64(t.membership.epoch), 32)
	entries := t.membership.entries()
	for i, q := range t.membership.queues {
		tail := q.between(nil, max(q.earliest(), min(q.tailStart(), tick+1)), q.held)
		entries[i].tail = &tail
	}
	writeEntries(w, l.rules, entries)
	saved := t.timeline.at(tick)
	w.Uint64(saved.chain)
	keyframe.Write(w, saved.state())
	msg := w.Bytes()
	if len(msg) <= maxControlSize {
		return msg, nil
	}
	err := closing.TooLarge.Because("the match's state and config take " + strconv.Itoa(len(msg)) +
		" bytes, and a peer can be sent at most " + strconv.Itoa(maxControlSize))
	if l.OnTooLarge != nil {
		l.OnTooLarge(err)
	}
	return nil, err
}

// readWelcome fails unless every seating comes with the inputs that follow the state.
func (t *transfer) readWelcome(r *bitio.Reader) (*welcome, error) {
	rules := t.local.rules
	w := &welcome{terms: Terms{Seed: r.Uint64(), Window: int(r.Bits(8)), InputDelay: int(r.Bits(8))}}
	w.terms.MaxInputDelay, w.terms.Seats, w.terms.Repair = int(r.Bits(8)), int(r.Bits(8)), r.Bool()
	w.terms.Hold = uint32(r.Bits(HoldBits))
	if config := rules.Types.Config; config != nil {
		w.config = codec.ReadWhole(r, config.Layout)
	}
	w.epoch, w.entries, w.chain, w.state = uint32(r.Bits(32)), readEntries(r, rules), r.Uint64(), keyframe.ReadSent(r, rules.Types)
	if err := cmp.Or(r.End(), w.terms.check(maxSeats(rules))); err != nil {
		return nil, err
	}
	for _, e := range w.entries {
		if w.state.Tick > math.MaxInt32 || e.tail == nil || len(e.tail.inputs) >= maxDepth ||
			e.tail.first > max(e.First, w.state.Tick+1) || e.tail.last() < min(e.Last, w.state.Tick) {
			return nil, errors.New("its state lacks inputs")
		}
	}
	return w, nil
}
