package replicate

import (
	"github.com/tickwire/tickwire/internal/state/bitio"
	"github.com/tickwire/tickwire/internal/state/codec"
)

// A cache is one worker's encodings from one feed, for the snapshot. Workers mostly serve different parts of
// the world, so few entities are encoded by more than one.
type cache struct {
	*codec.Encoder
	feed *feed

	arena    []byte // the bits of the long entries, each from a byte's edge
	scratch  bitio.Writer
	baseline codec.Baseline // scratch too
	entries  []entry
	newest   []int32  // by slot: its newest entry, if that entry names the slot
	costs    []uint32 // for each entry, its bits by field

	viewers int       // clients sent this snapshot
	missed  [2]uint32 // by precision: how many snapshots back a version was wanted and not there

	bits, localBits           uint64
	fieldBits, localFieldBits []uint64
}

// An entry is one encoding. Two fit in a cache line.
type entry struct {
	slot  int32
	form  form
	next  int32  // the slot's entry before this one, or -1
	size  int32  // in bits
	uses  uint32 // not yet accounted for
	tally codec.Tally
	bits  uint64 // if they are few, as most are; otherwise where they are in the arena
}

// account adds the entries' uses to the tuner's counts, and to the totals by field.
func (c *cache) account() {
	for i := range c.entries {
		e := &c.entries[i]
		c.Count(e.tally, e.uses)
		for field, n := range c.costs[i*len(c.fieldBits):][:len(c.fieldBits)] {
			c.fieldBits[field] += uint64(n) * uint64(e.uses)
		}
		e.uses = 0
	}
}

// accountLocal notes that some items, which took so many bits in all, were written for a local viewer.
func (c *cache) accountLocal(items []item, bits int) {
	c.localBits += uint64(bits)
	for _, it := range items {
		if it.entry < 0 {
			continue
		}
		for field, n := range c.costs[int(it.entry)*len(c.fieldBits):][:len(c.fieldBits)] {
			c.localFieldBits[field] += uint64(n)
		}
	}
}

// entry returns the entry for an entity in a form, making it if this is the first need in the snapshot.
func (c *cache) entry(t *table, snapshot uint32, s int32, wanted form) int32 {
	// The index is never cleared: a stale one points past the entries or at another slot's.
	first := c.newest[s]
	if int(first) >= len(c.entries) || c.entries[first].slot != s {
		first = -1
	}
	for i := first; i >= 0; i = c.entries[i].next {
		if c.entries[i].form == wanted {
			return i
		}
	}

	e, w, variant := entry{slot: s, form: wanted, next: first}, &c.scratch, wanted.variant()
	h := &t.histories[variant.Precision]
	w.Reset()
	if wanted.age() == afresh || !c.findBaseline(h, s, snapshot, wanted) {
		e.tally = c.Enter(w, t.entities[s].id, wanted.start(), h.newest(s), variant)
	} else {
		e.tally = c.Update(w, h.newest(s), &c.baseline, variant)
	}
	e.size = int32(w.Len())
	if e.size <= bitio.MaxBits {
		e.bits = w.Short()
	} else {
		e.bits = uint64(len(c.arena))
		c.arena = append(c.arena, w.Bytes()...)
	}
	c.newest[s] = int32(len(c.entries))
	c.entries, c.costs = append(c.entries, e), append(c.costs, c.FieldBits...)
	return c.newest[s]
}

// findBaseline looks up the versions that a form names, and reports whether the newer is still there. If
// either is not, the history is to be lengthened for the next time.
func (c *cache) findBaseline(h *history, s int32, snapshot uint32, f form) bool {
	b, held := &c.baseline, h.at(s, snapshot-f.age())
	*b = codec.Baseline{Row: held.row, Age: int(f.age()), Gap: int(f.gap())}
	if f.gap() != 0 {
		b.Older = h.back(held, snapshot-f.age()-f.gap()).row
	}
	if b.Row == nil || b.Older == nil && f.gap() != 0 {
		missed := &c.missed[f.variant().Precision]
		*missed = max(*missed, f.age()+f.gap())
	}
	return b.Row != nil
}
