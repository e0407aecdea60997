package replay

import (
	"cmp"
	"errors"
	"io"

	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/save/keyframe"
	"github.com/tickwire/tickwire/internal/state/bitio"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
)

const (
	// A keyframe comes every keyframeSeconds, which bounds the work of a seek. In a turn-based game it
	// comes every keyframeTurns.
	keyframeSeconds, keyframeTurns = 5, 32
	// After a large keyframe that wait is longer: once more for each keyframeBytes, up to maxSpacing times.
	keyframeBytes, maxSpacing = 1 << 20, 12
)

var errClosed = errors.New("tickwire: the recording is closed")

// A Recorder writes a replay. Each Write is one whole chunk, about once a second, or on every tick of
// a turn-based game; so a crash loses no more than that. After an error it writes nothing more.
type Recorder struct {
	// Label, if set, says who has a seat on the tick that is being recorded.
	Label func(seat uint16) (name string, bot bool)

	out   io.Writer
	rules *sim.Rules
	setup sim.Setup
	err   error

	started   bool
	tick      uint32   // the last that was recorded
	sum       checksum // of the state after it
	keyframed uint32   // the tick of the last keyframe
	spacing   uint32   // ticks until the next
	pending   uint32   // turns in the chunk being filled
	states    sim.StateBuilder
	codec     turnCodec
	turns     bitio.Writer
	body      bitio.Writer
	chunk     []byte
}

// NewRecorder writes the header of a match.
func NewRecorder(out io.Writer, rules *sim.Rules, setup sim.Setup) *Recorder {
	types := rules.Types
	r := &Recorder{out: out, rules: rules, setup: setup, codec: turnCodec{types: types, idle: rules.Idle}}
	writeHeader(&r.body, rules, setup)
	r.chunk = append([]byte(magic), Version)
	r.emit(chunkHeader)
	return r
}

// Step records the tick that a simulation has just run. It fits room.Options.OnStep.
func (r *Recorder) Step(s *sim.Sim, turn *sim.Turn) {
	if !r.started && s.Tick() == 1 {
		// The state before is gone, but Init gives it again.
		fresh := sim.New(r.rules, r.setup)
		fresh.Start()
		r.Jump(fresh.State())
	}
	if !r.follows(s.Tick()) {
		r.Jump(r.states.Build(s))
	} else if r.add(turn, r.sum.after(s)) {
		r.keyframe(chunkKeyframe, r.states.Build(s))
	}
}

// Add records the next tick, given its turn and the image after it, for a match that never rewinds.
// Jump must have given the state to start from.
func (r *Recorder) Add(turn *sim.Turn, image schema.Image) {
	if r.add(turn, sumOf(image)) {
		r.keyframe(chunkKeyframe, sim.State{Tick: r.tick, Image: image})
	}
}

// Jump records a state that the turns so far do not lead to. It may not be of an earlier tick.
func (r *Recorder) Jump(state sim.State) {
	r.keyframe(chunkJump, state)
	r.noteEveryone(state)
	r.started, r.tick, r.sum = true, state.Tick, sumOf(state.Image)
}

func (r *Recorder) follows(tick uint32) bool { return r.started && tick == r.tick+1 }

// add reports whether a keyframe is due.
func (r *Recorder) add(turn *sim.Turn, sum checksum) bool {
	if r.err != nil {
		return false
	}
	r.err = r.codec.write(&r.turns, turn)
	r.turns.Bits(protocol.Low(uint32(sum), hashBits), hashBits)
	r.sum = sum
	r.tick++
	r.pending++
	r.noteChanges(r.tick, turn)
	if r.pending >= uint32(r.rules.Rate) {
		r.flush()
	}
	return r.tick-r.keyframed >= r.spacing
}

// AtKeyframe reports whether the last tick that was recorded has a keyframe.
func (r *Recorder) AtKeyframe() bool { return r.keyframed == r.tick }

func (r *Recorder) flush() {
	if r.pending == 0 {
		return
	}
	r.body.Bits(uint64(r.tick+1-r.pending), 32)
	r.body.Bits(uint64(r.pending), 32)
	n := r.turns.Len()
	r.body.Copy(r.turns.Bytes(), n)
	r.emit(chunkTurns)
	r.pending = 0
	r.turns.Reset()
	r.codec.reset()
}

func (r *Recorder) keyframe(kind byte, state sim.State) {
	r.flush()
	keyframe.Write(&r.body, state)
	usual := cmp.Or(keyframeSeconds*r.rules.Rate, keyframeTurns)
	r.keyframed, r.spacing = state.Tick, uint32(usual*min(1+r.body.Len()/8/keyframeBytes, maxSpacing))
	r.emit(kind)
}

func (r *Recorder) emit(kind byte) {
	r.chunk = appendChunk(r.chunk, kind, r.body.Bytes())
	if r.err == nil {
		_, r.err = r.out.Write(r.chunk)
	}
	r.chunk = r.chunk[:0]
	r.body.Reset()
}

// Close writes what is pending and marks the file as whole. It returns the first error in writing,
// and leaves the writer open.
func (r *Recorder) Close() error {
	if errors.Is(r.err, errClosed) {
		return nil
	}
	r.flush()
	r.emit(chunkEnd)
	if r.err != nil {
		return r.err
	}
	r.err = errClosed
	return nil
}
