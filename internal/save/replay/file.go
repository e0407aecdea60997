package replay

import (
	"bytes"
	"encoding/binary"
)

// A File is a replay whose chunks have been found. It needs no game.
type File struct {
	Header
	First, Last uint32 // ticks
	// Cut is true if the file was not closed, or is damaged past Last.
	Cut bool
	// Stays is who had each seat, in the order of their joining. Version 1 does not say.
	Stays []Stay

	chunks []chunk
}

// A chunk is a keyframe, or the turns that follow a tick.
type chunk struct {
	kind byte
	tick uint32 // the last that it covers
	body []byte
}

// Open indexes a replay, up to the first chunk that is incomplete or damaged. It keeps data.
func Open(data []byte) (*File, error) {
	data, ok := bytes.CutPrefix(data, []byte(magic))
	switch {
	case !ok || len(data) == 0:
		return nil, detailed{ErrFormat, "it does not start as one does"}
	case data[0] < 1 || data[0] > Version:
		return nil, detailed{ErrFormat, "it is of version " + itoa(uint32(data[0])) + ", and this build reads up to " + itoa(Version)}
	}
	version := int(data[0])
	kind, body, data, ok := cutChunk(data[1:])
	if !ok || kind != chunkHeader {
		return nil, detailed{ErrFormat, "its header is cut short or damaged"}
	}
	header, err := readHeader(version, body)
	if err != nil {
		return nil, detailed{ErrFormat, "its header: " + err.Error()}
	}
	f := &File{Header: header}
	var players register
	for more := true; more; {
		switch kind, body, data, ok = cutChunk(data); {
		case !ok:
			more = false
		case kind == chunkPlayers:
			more = players.read(body)
		default:
			more = f.add(kind, body)
		}
	}
	f.Cut, f.Stays = !ok || kind != chunkEnd, players.until(f.Last)
	if len(f.chunks) == 0 {
		return nil, detailed{ErrFormat, "it ends before its first keyframe"}
	}
	f.First = f.chunks[0].tick
	return f, nil
}

// Turns returns the number of ticks that were recorded, which leaves out any gaps.
func (f *File) Turns() (n uint32) {
	for i, c := range f.chunks {
		if c.kind == chunkTurns { // never the first
			n += c.tick - f.chunks[i-1].tick
		}
	}
	return n
}

// add indexes a chunk, and reports whether it carries on from those before.
func (f *File) add(kind byte, body []byte) bool {
	const ticksSize = 8 // the first tick and the count; a keyframe is never shorter
	if len(body) < 4 || kind != chunkJump && len(f.chunks) == 0 {
		return false
	}
	tick := binary.BigEndian.Uint32(body)
	switch {
	case kind == chunkJump && tick >= f.Last, kind == chunkKeyframe && tick == f.Last:
	case kind == chunkTurns && tick == f.Last+1 && len(body) >= ticksSize:
		count := binary.BigEndian.Uint32(body[4:])
		tick, body = f.Last+count, body[ticksSize:]
		if tick <= f.Last {
			return false
		}
	default:
		return false
	}
	f.chunks, f.Last = append(f.chunks, chunk{kind, tick, body}), tick
	return true
}
