package replicate

import (
	"slices"

	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// A Source is a room's world as its clients may be sent it.
//
// Between one call of its methods and the next it is only read, so viewers may then look and send side by
// side, each on a [Worker] of its own.
type Source struct {
	// EachTable is as in [sim.Sim].
	EachTable func(do func(table int))

	schema   *schema.Schema
	timing   schema.Timing
	window   uint32
	snapshot uint32
	captures uint32   // how many there have been
	tables   []*table // those that can be sent
	workers  []*Worker
	reaches  census

	// For the capture at hand.
	rows         []schema.PagedSheet
	reckoned     []*sim.Reckoned
	captureTable func(index int) // captureOne, bound once

	places, privatePlaces bool // some table has a position; some private one has
}

// NewSource returns a source with no snapshot yet.
func NewSource(s *schema.Schema, timing schema.Timing) *Source {
	src := &Source{schema: s, timing: timing, window: uint32(timing.Window())}
	src.captureTable = src.captureOne
	for i, t := range s.Tables {
		if t.Server || i == s.Roster() && !s.Simulated() {
			continue
		}
		placed := i > 0 && t.Position.Len > 0
		src.places, src.privatePlaces = src.places || placed, src.privatePlaces || placed && t.Private
		src.tables = append(src.tables, newTable(t, i, timing))
	}
	return src
}

// Snapshot returns the number of the newest snapshot.
func (s *Source) Snapshot() uint32 { return s.snapshot }

// Note takes in what a step did, by table. Every step needs it, whether or not a capture follows.
func (s *Source) Note(changes []schema.Changes) {
	for _, t := range s.tables {
		t.note(&changes[t.index])
	}
}

// Disown notes that an entity of the last snapshot has been removed while it belonged to an earlier holder of
// a seat. The present holder is then told of that only as anyone else would be.
func (s *Source) Disown(index int, id uint64, seat uint16) {
	for _, t := range s.tables {
		if t.index != index {
			continue
		}
		if slot, ok := t.slotOf(id); ok {
			t.entities[slot].disowned = seat
		}
	}
}

// Capture takes in the world as of a new snapshot, given its rows and what [sim.Sim.Reckoned] has for it. The
// first capture takes every row, and later ones those that were noted.
func (s *Source) Capture(snapshot uint32, rows []schema.PagedSheet, reckoned []*sim.Reckoned) {
	s.snapshot, s.captures, s.rows, s.reckoned = snapshot, s.captures+1, rows, reckoned
	if s.EachTable != nil {
		s.EachTable(s.captureTable)
		return
	}
	for index := range rows {
		s.captureOne(index)
	}
}

func (s *Source) captureOne(index int) {
	ti := slices.IndexFunc(s.tables, func(t *table) bool { return t.index == index })
	if ti < 0 {
		return
	}
	for sort := range feeds {
		s.endSnapshot(ti, sort)
	}
	t, c := s.tables[ti], capture{snapshot: s.snapshot, number: s.captures, exact: &s.rows[index]}
	if s.reckoned != nil && s.reckoned[index] != nil {
		c.reckoned = &s.reckoned[index].Rows
		t.noted.Add(s.reckoned[index].Changes.IDs)
	}
	t.capture(&c)
}

// Expect says what one viewer is about to look at. Call Prepare once all are known.
func (s *Source) Expect(in *Interest) {
	if in.Bounded {
		s.reaches.add(max(in.Reach.X, in.Reach.Y))
	}
}

// Prepare suits the tables' cells to the views that are expected. It makes looking quicker, and changes nothing
// that is seen.
func (s *Source) Prepare() {
	reach, ok := s.reaches.takeMedian()
	for _, t := range s.tables {
		if ok {
			t.fitGrid(t.ReachOr(reach), s.captures)
		}
	}
}

// A TableTraffic is the bits that one table has cost, over all clients.
type TableTraffic struct {
	Name   string
	Bits   uint64   // in all
	Fields []uint64 // by field of its struct; the rest of Bits is ops, IDs and models
}

// Traffic returns the totals by table, in the order of the schema, with or without what local viewers were
// sent. Those never sent are empty.
func (s *Source) Traffic(withLocal bool) []TableTraffic {
	all := make([]TableTraffic, len(s.schema.Tables))
	for ti, t := range s.tables {
		sum := TableTraffic{Name: t.Name, Fields: make([]uint64, len(t.Fields))}
		for _, w := range s.workers {
			for _, c := range w.tables[ti].caches {
				if c == nil {
					continue
				}
				c.account()
				sum.Bits += c.bits
				for i, n := range c.fieldBits {
					sum.Fields[i] += n
				}
				if withLocal {
					continue
				}
				sum.Bits -= c.localBits
				for i, n := range c.localFieldBits {
					sum.Fields[i] -= n
				}
			}
		}
		all[t.index] = sum
	}
	return all
}
