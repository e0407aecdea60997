package mesh

import (
	"cmp"
	"errors"

	"github.com/tickwire/tickwire/internal/state/bitio"
)

// A pause is whether the match is stopped, as far as one member knows. It is no part of any tick, so neither
// the step function nor a replay sees it.
//
// A player pauses by writing no input past the last that it has written. Nobody can have confirmed a later
// tick, so all run up to that one and stop. Every packet repeats the pause, and the newer of two wins.
type pause struct {
	changes uint32 // how often the match has stopped or gone on; odd while it is paused
	after   uint32 // the last tick to run
	by      uint16 // the seat of the player who asked
}

// seatBits holds a seat, or zero.
const seatBits = 4

func (p *pause) on() bool { return p.changes%2 == 1 }

// last returns the last tick that may run.
func (p *pause) last() uint32 {
	if p.on() {
		return p.after
	}
	return forever
}

// merge takes another player's view. Of two who paused at once, the earlier tick holds.
func (p *pause) merge(other pause) {
	if cmp.Or(cmp.Compare(other.changes, p.changes), cmp.Compare(p.after, other.after), cmp.Compare(p.by, other.by)) > 0 {
		*p = other
	}
}

func (p *pause) write(w *bitio.Writer, base uint32) {
	w.Golomb(uint64(p.changes), 0)
	if p.on() {
		writeNear(w, p.after, base)
		w.Bits(uint64(p.by), seatBits)
	}
}

func readPause(r *bitio.Reader, base uint32) pause {
	p := pause{changes: uint32(r.Golomb(0))}
	if p.on() {
		p.after, p.by = readNear(r, base), uint16(r.Bits(seatBits))
		if p.by == 0 || p.by > MaxPlayers {
			r.Fail(errors.New("no seat has made its pause"))
		}
	}
	return p
}

// SetPaused stops the match for everyone, after the inputs that this player has already given, or lets it go on.
func (m *Mesh) SetPaused(paused bool) error {
	own, p := m.membership.own, &m.timeline.pause
	switch {
	case m.local.err != nil:
		return m.local.err
	case own == nil:
		return errors.New("tickwire: only a player who has a seat may pause the match, or let it go on")
	case paused == p.on():
	case paused:
		*p = pause{p.changes + 1, own.held, own.Seat}
	default:
		*p = pause{changes: p.changes + 1}
	}
	return nil
}

// PausedBy returns the seat of the player who paused the match, once its last tick is final, or else zero.
func (m *Mesh) PausedBy() uint16 {
	if t := m.timeline; t.final >= t.pause.last() {
		return t.pause.by
	}
	return 0
}
