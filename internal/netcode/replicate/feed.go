package replicate

import "github.com/tickwire/tickwire/internal/state/codec"

// Each table has a feed for each sort of client, since their deltas have different statistics.
const (
	lossyFeed      = 1
	predictingFeed = 2
	feeds          = 4
)

// lossyModelCopies is about how often a model is sent on datagrams before it is acknowledged.
const lossyModelCopies = 4

// A feed is the model with which one table is encoded for one sort of client.
type feed struct {
	encoder *codec.Encoder // the first worker's; the others have forks of it
	lossy   bool
	version uint32 // of the model; clients start with 0
}

func (f *feed) newCache(t *table, first bool) *cache {
	c := &cache{Encoder: f.encoder, feed: f, fieldBits: make([]uint64, len(t.Fields)), localFieldBits: make([]uint64, len(t.Fields))}
	if !first {
		c.Encoder = f.encoder.Fork()
	}
	return c
}

// endSnapshot empties a feed's caches, which is the one moment when its model may change.
func (s *Source) endSnapshot(table, sort int) {
	t := s.tables[table]
	f, viewers := t.feeds[sort], 0
	if f == nil {
		return
	}
	for _, w := range s.workers {
		c := w.tables[table].caches[sort]
		if c == nil {
			continue
		}
		c.account()
		if c.Encoder != f.encoder {
			f.encoder.Absorb(c.Encoder)
		}
		for p := range t.histories {
			t.histories[p].keep = max(t.histories[p].keep, c.missed[p])
		}
		viewers += c.viewers
		c.arena, c.entries, c.costs, c.viewers = c.arena[:0], c.entries[:0], c.costs[:0], 0
	}
	copies := 2 // once to send it, and once more for doubt that the future is like the past
	if f.lossy {
		copies += lossyModelCopies
	}
	if f.encoder.Tune(copies * max(viewers, 1)) {
		f.version++
	}
	for _, w := range s.workers {
		if c := w.tables[table].caches[sort]; c != nil && c.Encoder != f.encoder {
			f.encoder.Lead(c.Encoder)
		}
	}
}
