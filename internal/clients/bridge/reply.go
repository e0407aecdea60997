package bridge

import (
	"slices"

	"github.com/tickwire/tickwire/internal/state/schema"
)

// A Reply is the buffer and notices of a bridge in another package, such as the replay viewer's.
type Reply struct{ notices }

// Buffer starts a call, and returns the buffer with room for at least size bytes.
func (r *Reply) Buffer(size uint32) []byte {
	r.data = slices.Grow(r.data[:0], max(int(size), HeaderSize))
	return r.data[:cap(r.data)]
}

// Size returns the number of bytes of notices, with which a call ends.
func (r *Reply) Size() uint32 { return uint32(len(r.data)) }

// Text adds a notice whose body is text.
func (r *Reply) Text(kind Kind, body string) { r.text(kind, 0, 0, body) }

// Numbers adds a notice whose body is numbers.
func (r *Reply) Numbers(kind Kind, body ...float64) { r.numbers(kind, body...) }

// Value adds a notice whose body is a value, and whose first number is the index of its type.
func (r *Reply) Value(kind Kind, t *schema.Type, lanes []int64) {
	r.value(kind, uint32(t.Index), 0, t.Layout, lanes)
}

// Image adds a Sheet for each table that a page knows of.
func (r *Reply) Image(types *schema.Schema, image schema.Image) { r.image(types, image) }

// Tell adds any notice.
func (r *Reply) Tell(kind Kind, a, b uint32, body []byte) { r.bytes(kind, a, b, body) }

// Drain moves the notices so far to the end of a buffer, and returns that.
func (r *Reply) Drain(to []byte) []byte { return r.drain(to) }
