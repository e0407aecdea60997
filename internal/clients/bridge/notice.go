package bridge

import (
	"encoding/binary"
	"math"

	"github.com/tickwire/tickwire/internal/state/schema"
)

// A Kind is the sort of a notice. Each is listed with its two numbers and its body.
type Kind uint32

// The kinds. web/src/full/notices.ts has the same list, and app/library/tickwire.h those that it gives.
const (
	Transmit   Kind = iota // socket; a message to send
	HangUp                 // socket, code
	Redial                 // for a transfer; the resume token with which to open another socket
	Seated                 // seat, resumed; the room's ID
	Token                  // the resume token
	Config                 // a value
	Ready                  // there is a world to draw
	Event                  // type, status; a value
	Message                // type, the sender's seat; a value
	End                    // type + 1, or 0 for no result; a value
	Connection             // connected
	Closed                 // code; the reason's text
	Sheet                  // table, entities; their IDs and then their rows
	Answer                 // what the call asked for, as text or numbers
	Discard                // type; a command
	Removed                // table, among those that are sent; the ID of an entity that the next Sheets lack, or have anew
	Transfer               // the player is in another room, of which Seated and Config have just told
)

// HeaderSize is the size of what comes before a notice's body: the kind, the two numbers and the
// body's size in bytes, each a little-endian uint32.
const HeaderSize = 16

// Align is what each body is padded to, so that a host can read its numbers in place as float64s.
const Align = 8

// notices is what one call has to tell the host.
type notices struct {
	data    []byte
	body    int  // where the last notice's body starts
	inUnits bool // values are in the author's units, and not a lane's
}

// begin starts a notice. Inlined at each use, it and end would add kilobytes to the download.
//
//go:noinline
func (n *notices) begin(kind Kind, a, b uint32) {
	for _, word := range [...]uint32{uint32(kind), a, b, 0} {
		n.data = binary.LittleEndian.AppendUint32(n.data, word)
	}
	n.body = len(n.data)
}

//go:noinline
func (n *notices) end() {
	binary.LittleEndian.PutUint32(n.data[n.body-4:], uint32(len(n.data)-n.body))
	for len(n.data)%Align != 0 {
		n.data = append(n.data, 0)
	}
}

func (n *notices) number(v float64) { n.data = appendNumber(n.data, v) }

func appendNumber(data []byte, v float64) []byte {
	return binary.LittleEndian.AppendUint64(data, math.Float64bits(v))
}

func (n *notices) bytes(kind Kind, a, b uint32, body []byte) {
	n.begin(kind, a, b)
	n.data = append(n.data, body...)
	n.end()
}

func (n *notices) text(kind Kind, a, b uint32, body string) { n.bytes(kind, a, b, []byte(body)) }

func (n *notices) numbers(kind Kind, body ...float64) {
	n.begin(kind, 0, 0)
	for _, v := range body {
		n.number(v)
	}
	n.end()
}

func (n *notices) value(kind Kind, a, b uint32, layout *schema.Layout, lanes []int64) {
	n.begin(kind, a, b)
	n.row(layout, lanes)
	n.end()
}

// row writes the lanes that a page knows of, which are all but the server's, and returns the lanes
// that follow the row.
func (n *notices) row(layout *schema.Layout, lanes []int64) []int64 {
	data := n.data // in registers, as this runs for every lane of every frame
	for i := range layout.Lanes {
		lane, v := &layout.Lanes[i], lanes[0]
		lanes = lanes[1:]
		switch {
		case lane.Part == schema.ServerPart:
		case lane.Wide():
			data = appendNumber(appendNumber(data, float64(uint32(v))), float64(int32(v>>32)))
		case n.inUnits:
			data = appendNumber(data, lane.Number(v))
		default:
			data = appendNumber(data, float64(v))
		}
		for ; lane.Kind == schema.Slice && v > 0; v-- {
			n.data = data
			lanes = n.row(lane.Elem, lanes)
			data = n.data
		}
	}
	n.data = data
	return lanes
}

// image writes a Sheet for each table that a page knows of.
func (n *notices) image(types *schema.Schema, image schema.Image) {
	for ti, table := range types.Tables[:types.Roster()] {
		if table.Server {
			continue
		}
		sheet := &image[ti]
		n.begin(Sheet, uint32(ti), uint32(len(sheet.IDs)))
		for _, id := range sheet.IDs {
			n.number(float64(id))
		}
		for i := range sheet.IDs {
			n.row(table.Layout, sheet.Row(i))
		}
		n.end()
	}
}

func (n *notices) drain(to []byte) []byte {
	to, n.data = append(to, n.data...), n.data[:0]
	return to
}

func flag(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
