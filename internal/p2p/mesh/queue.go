package mesh

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/tickwire/tickwire/internal/state/bitio"
	"github.com/tickwire/tickwire/internal/state/codec"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// An inputQueue is the recent inputs of a seating.
type inputQueue struct {
	Seating
	oldest, held uint32      // the ticks that have come, though the ring may since have lost some
	ring         []tickInput // by tick; those past held are the guesses in use. Its length is a power of two.
	window       uint32      // the most guesses
	awaitedSince time.Time   // since when the match has waited for its next input
}

// A tickInput is what a seat gives on one tick.
type tickInput struct {
	row      []int64
	commands []byte // each after its length; never changed in place
}

func (in *tickInput) equal(other *tickInput) bool {
	return slices.Equal(in.row, other.row) && bytes.Equal(in.commands, other.commands)
}

func (q *inputQueue) at(tick uint32) *tickInput { return &q.ring[int(tick)&(len(q.ring)-1)] }

// earliest returns the first tick that the queue still has.
func (q *inputQueue) earliest() uint32 {
	newest := q.held
	if q.held < q.Last {
		newest += q.window // guesses take room too
	}
	return max(q.oldest, newest-min(newest, uint32(len(q.ring))-1))
}

// tailStart returns the first tick that any player could still lack.
func (q *inputQueue) tailStart() uint32 {
	return max(q.earliest(), q.held+1-min(q.held, uint32(len(q.ring))/2))
}

// between returns the inputs from one tick to another, in the memory of dst. It shares their rows.
func (q *inputQueue) between(dst []tickInput, from, to uint32) run {
	dst = dst[:0]
	for tick := from; tick <= to; tick++ {
		dst = append(dst, *q.at(tick))
	}
	return run{from, dst}
}

// A run is consecutive inputs of one queue, on their way between members.
type run struct {
	first  uint32
	inputs []tickInput
}

func (r *run) last() uint32 { return r.first + uint32(len(r.inputs)) - 1 }

// nearOrder is the Golomb order for a number of ticks about the size of a round trip.
const nearOrder = 3

func writeNear(w *bitio.Writer, tick, base uint32) {
	w.Golomb(bitio.Fold(int64(int32(tick-base))), nearOrder)
}

func readNear(r *bitio.Reader, base uint32) uint32 {
	return base + uint32(bitio.Unfold(r.Golomb(nearOrder)))
}

// writeRun codes each input against the one before, and the first against the idle input.
func writeRun(w *bitio.Writer, rules *sim.Rules, run run, base uint32) {
	writeNear(w, run.first, base)
	w.Golomb(uint64(len(run.inputs)), nearOrder)
	anyCommands := slices.ContainsFunc(run.inputs, func(in tickInput) bool { return in.commands != nil })
	w.Bool(anyCommands)
	before := rules.Idle
	for _, in := range run.inputs {
		codec.WriteChange(w, rules.Types.Input.Layout, in.row, before)
		before = in.row
		if anyCommands {
			w.Golomb(uint64(len(in.commands)), 0)
			w.Copy(in.commands, 8*len(in.commands))
		}
	}
}

// readRun reads into the memory of run. Unless the reader fails, all that it holds is valid.
func readRun(r *bitio.Reader, rules *sim.Rules, run *run, base uint32) {
	run.first = readNear(r, base)
	count, anyCommands := r.Golomb(nearOrder), r.Bool()
	if count > maxDepth || run.first == 0 || run.first > math.MaxInt32 {
		r.Fail(errors.New("a run of inputs is too long, or of no real tick"))
		count = 0
	}
	run.inputs = slices.Grow(run.inputs[:0], int(count))[:count]
	before := rules.Idle
	for i := range run.inputs {
		in := &run.inputs[i]
		in.row, in.commands = append(in.row[:0], before...), nil
		codec.ReadChange(r, rules.Types.Input.Layout, in.row)
		before = in.row
		if !anyCommands {
			continue
		}
		for range r.Count(MaxCommand) {
			in.commands = append(in.commands, byte(r.Bits(8)))
		}
		if _, err := appendCommands(nil, rules.Types, 0, in.commands); err != nil {
			r.Fail(err)
		}
	}
}

func contradiction(tick uint32) error {
	return errors.New("it sent contradictory inputs for tick " + itoa(tick))
}

func itoa(v uint32) string { return strconv.FormatUint(uint64(v), 10) }
