package inspector

import (
	"bytes"
	"slices"

	"github.com/tickwire/tickwire/internal/netcode/room"
	"github.com/tickwire/tickwire/internal/save/replay"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// A recording is cut into segments of segmentBytes, and keeps the newest that fit in recordingBytes.
const segmentBytes, recordingBytes = 1 << 20, 8 << 20

// A recording is a replay of a room's recent past, in memory.
//
// Each segment starts with a whole state, so the oldest can be dropped. A segment that has been cut
// never changes, so a download shares them and copies nothing on the room's goroutine.
type recording struct {
	room     *room.Room
	origin   uint64 // of the ticks on it
	recorder *replay.Recorder

	header, end []byte // the file's first and last chunks
	segments    []segment
	size        int // of segments
	open        segment
	lastChunk   int // where it starts in open
}

type segment struct {
	first  uint32 // tick
	chunks []byte
}

// newRecording returns a recording that step adds to from the first tick, or jump from any other.
func newRecording(r *room.Room) *recording {
	t := &recording{room: r}
	t.begin()
	return t
}

// sim returns the present simulation. A room that survives a panic has a new one.
func (t *recording) sim() *sim.Sim { return t.room.Sim() }

// Write takes one chunk from the recorder.
func (t *recording) Write(chunk []byte) (int, error) {
	t.lastChunk = len(t.open.chunks)
	t.open.chunks = append(t.open.chunks, chunk...)
	return len(chunk), nil
}

func (t *recording) begin() {
	t.open, t.origin = segment{}, t.sim().Origin()
	t.recorder = replay.NewRecorder(t, t.sim().Rules, t.room.Setup)
	t.recorder.Label = t.room.Label
	t.header, t.open.chunks = t.open.chunks, nil
}

func (t *recording) jump() {
	t.open.first = t.sim().Tick()
	t.recorder.Jump(t.sim().State())
}

func (t *recording) step(turn *sim.Turn) {
	if t.sim().Origin() != t.origin { // a file's ticks only go up
		t.segments, t.size = nil, 0
		t.begin()
		t.jump()
		return
	}
	t.recorder.Step(t.sim(), turn)
	if len(t.open.chunks) >= segmentBytes {
		t.cut()
	}
}

// cut ends the open segment at the present tick, and starts the next there.
func (t *recording) cut() {
	t.seal()
	t.begin()
	t.jump()
}

// seal ends the open segment.
func (t *recording) seal() {
	if t.recorder.Close() == nil { // otherwise it wrote no end, and what it has is still good
		t.end = bytes.Clone(t.open.chunks[t.lastChunk:])
		t.open.chunks = t.open.chunks[:t.lastChunk]
	}
	t.segments, t.size = append(t.segments, t.open), t.size+len(t.open.chunks)
	for len(t.segments) > 1 && t.size > recordingBytes {
		t.size -= len(t.segments[0].chunks)
		t.segments = slices.Delete(t.segments, 0, 1)
	}
}

// first returns the oldest tick in the recording.
func (t *recording) first() uint32 {
	if len(t.segments) > 0 {
		return t.segments[0].first
	}
	return t.open.first
}

// file returns the pieces of a whole replay that ends at the present tick.
func (t *recording) file() [][]byte {
	t.cut()
	return t.pieces()
}

// finish is file for a room that has closed. Nothing may follow it.
func (t *recording) finish() [][]byte {
	t.seal()
	return t.pieces()
}

func (t *recording) pieces() [][]byte {
	pieces := [][]byte{t.header}
	for _, s := range t.segments {
		pieces = append(pieces, s.chunks)
	}
	return append(pieces, t.end)
}
