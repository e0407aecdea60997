// Package replay records a match and plays it back, in any of the four modes. docs/internals/storage.md
// describes the file.
//
// A [Recorder] writes to an io.Writer. Its Step method fits room.Options.OnStep, and package mesh
// calls Add with each confirmed tick. [Open] indexes a file without any game, and a [Player] runs
// it: Step for the next tick, Seek for any other, Verify for all of them.
//
// Nothing here touches files or clocks, so a viewer can run it in WebAssembly.
package replay

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"strconv"
)

// Version changes whenever the format does, that of a keyframe included.
const Version = 2

// magic starts a file, and the version follows it.
const magic = "TWREPLAY"

// The kinds of chunk.
const (
	chunkHeader   = 'H'
	chunkKeyframe = 'K' // the state that the turns before it lead to
	chunkJump     = 'J' // a state that they do not: the first, a repair, or the end of a gap
	chunkTurns    = 'T'
	chunkPlayers  = 'P' // who joined and left, for those who watch
	chunkEnd      = 'E'
)

const (
	// A chunk is its kind, the length of its body, the body, and a CRC-32 of all three.
	chunkHead, chunkTail = 1 + 4, 4
	// hashBits is how much of each tick's hash is kept.
	hashBits = 32
)

// Errors that say why a file cannot be played.
var (
	ErrFormat    = errors.New("tickwire: not a replay that this build can read")
	ErrOtherGame = errors.New("tickwire: the replay is of another game")
	ErrDiverged  = errors.New("tickwire: the replay does not play as it was recorded")
)

// A detailed error is one of those above, with the particulars.
type detailed struct {
	kind error
	text string
}

func (e detailed) Error() string { return e.kind.Error() + ": " + e.text }
func (e detailed) Unwrap() error { return e.kind }

func itoa(v uint32) string { return strconv.FormatUint(uint64(v), 10) }

func appendChunk(dst []byte, kind byte, body []byte) []byte {
	start := len(dst)
	dst = append(binary.BigEndian.AppendUint32(append(dst, kind), uint32(len(body))), body...)
	return binary.BigEndian.AppendUint32(dst, crc32.ChecksumIEEE(dst[start:]))
}

// cutChunk returns the first chunk of data and what follows it, unless it is incomplete or damaged.
func cutChunk(data []byte) (kind byte, body, rest []byte, ok bool) {
	if len(data) < chunkHead+chunkTail {
		return 0, nil, nil, false
	}
	size := binary.BigEndian.Uint32(data[1:])
	if uint64(size) > uint64(len(data)-chunkHead-chunkTail) {
		return 0, nil, nil, false
	}
	end := chunkHead + int(size)
	ok = crc32.ChecksumIEEE(data[:end]) == binary.BigEndian.Uint32(data[end:])
	return data[0], data[chunkHead:end], data[end+chunkTail:], ok
}
