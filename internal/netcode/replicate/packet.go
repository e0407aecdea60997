package replicate

import (
	"cmp"

	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/state/bitio"
	"github.com/tickwire/tickwire/internal/state/codec"
)

const (
	// maxPackets is the most packets in one snapshot: as many as one ack can speak of.
	maxPackets = 32
	// itemSlack is the most bits that go with an item besides its own: the end of one table, the
	// start of the next, a skip and a rebase.
	itemSlack = 128
)

// An Outlet is where a snapshot goes.
type Outlet struct {
	Budget   int // bytes for the whole snapshot; it may run over by predicted entities, a model and one more entity
	Fit      int // bytes in one packet; only an entity or model too large for any runs over
	Feedback protocol.Feedback
	Send     func(packet []byte)
}

// Send writes the source's newest snapshot, as [Viewer.Look] found it, and returns its size.
func (v *Viewer) Send(out *Outlet) (bytes int) {
	v.behind, v.settled = false, v.settled && v.snapshot == v.src.snapshot
	budget := 8 * min(out.Budget, maxPackets*out.Fit*7/8)
	if v.sequence-v.partial == shrinkAfter {
		v.shrink()
	}
	size := 0
	for i := range v.tables {
		size += v.gather(&v.tables[i], budget-size)
		v.tables[i].cache.viewers++
	}
	if size > budget {
		v.trackAll()
		v.ration(budget)
	}
	header := protocol.Header{Snapshot: v.src.snapshot, First: true, Complete: !v.behind, Feedback: out.Feedback}
	for ; !header.Last; header.First = false {
		v.sequence++
		w, record := &v.worker.packet, v.newRecord()
		body := body{Writer: &v.worker.body, limit: 8*out.Fit - protocol.MaxHeaderBits - len(v.tables) - itemSlack, force: baselines(1, 1)}
		body.Reset()
		header.Sequence, header.Last = v.sequence, true
		for ti := range v.tables {
			t := &v.tables[ti]
			t.written = v.writeTable(&body, ti, record)
			header.Last = header.Last && t.written == len(t.items)
		}
		if v.mirror != nil && record != nil {
			v.describe(&record.delivery, &header)
		} else if v.mirror != nil {
			v.describe(&v.worker.delivery, &header)
			v.mirror.deliver(&v.worker.delivery)
		}
		v.sent(header.First && header.Last && header.Complete, record)

		v.headers.Write(w, &header, v.snapshot)
		size := body.Len()
		w.Copy(body.Bytes(), size)
		v.snapshot = header.Snapshot
		bytes += len(w.Bytes())
		out.Send(w.Bytes())
	}
	return bytes
}

// A body is a packet being written, but for its header.
type body struct {
	*bitio.Writer
	limit int  // the bit at which an item must end, unless it is the first
	force form // the baselines in force
	begun bool // it has an item
	full  bool
}

// writeTable writes as many of a table's items as fit, and returns how many that was.
func (v *Viewer) writeTable(b *body, ti int, record *packetRecord) (n int) {
	t, start := &v.tables[ti], b.Len()
	for n < len(t.items) && t.items[n].entry == dropped {
		n++
	}
	if n < len(t.items) && b.begun {
		size := t.cache.size(t.items[n])
		if t.model != t.cache.feed.version {
			size += t.cache.ModelBits()
		}
		b.full = b.full || start+size > b.limit
	}
	if n == len(t.items) || b.full {
		b.Bool(false)
	} else {
		v.openTable(ti, record)
		n += b.write(t, t.items[n:])
		t.cache.Op(b.Writer, codec.End)
	}
	t.cache.bits += uint64(b.Len() - start)
	if v.Local {
		t.cache.accountLocal(t.items[:n], b.Len()-start)
	}
	return n
}

// write writes ops for the first item and for as many more as fit, and returns how many that was.
func (b *body) write(t *viewedTable, items []item) int {
	w, c, cursor := b.Writer, t.cache, int32(0)
	b.begun = true
	for n := 0; n < len(items); n++ {
		it := items[n]
		if it.entry == dropped {
			continue
		}
		if w.Len()+c.size(it) > b.limit && n > 0 {
			b.full = true
			return n
		}
		to := it.handle
		if it.entry >= 0 && !it.removed && c.entries[it.entry].tally != codec.Tally(codec.Enter) {
			to = t.unusedBefore(it.handle, cursor) // an update passes over those by itself
		}
		if to != cursor {
			skip(w, c, to-cursor)
		}
		cursor = it.handle + 1
		if it.removed {
			c.Op(w, codec.Remove)
			if c.feed.lossy {
				t.at(it.handle).writeRemoved(w)
			}
		}
		if it.entry == leave {
			if it.removed { // which has vacated the handle, and stayed on it
				cursor--
			} else {
				c.Op(w, codec.Leave)
			}
			continue
		}
		e := &c.entries[it.entry]
		if e.form.baselines() != b.force {
			b.rebase(c, e.form)
		}
		e.uses++
		if e.size > bitio.MaxBits {
			w.Copy(c.arena[e.bits:], int(e.size))
			continue
		}
		// Most entries are a dozen bits, so as many as follow plainly are gathered and written as one.
		word, size := e.bits, e.size
		for room := int32(min(bitio.MaxBits, b.limit-w.Len())); n+1 < len(items); n, cursor = n+1, cursor+1 {
			it := items[n+1]
			if it.handle != cursor || it.removed || uint(it.entry) >= uint(len(c.entries)) {
				break
			}
			next := &c.entries[it.entry]
			if next.form != e.form || size+next.size > room {
				break
			}
			next.uses++
			word, size = word<<(next.size&63)|next.bits, size+next.size
		}
		w.Bits(word, int(size))
	}
	return len(items)
}

// writeRemoved ends a Remove on datagrams. If every Enter of the entity was lost, the client has another
// on this handle, so one that it is not known to have is named.
func (h *handle) writeRemoved(w *bitio.Writer) {
	w.Bool(h.began != 0)
	if h.began != 0 {
		codec.WriteID(w, h.removedID)
	}
}

// size returns the bits of an item's own.
func (c *cache) size(it item) (bits int) {
	if it.removed {
		bits = c.removalBits()
	}
	if it.entry >= 0 {
		bits += int(c.entries[it.entry].size)
	}
	return bits
}

func skip(w *bitio.Writer, c *cache, handles int32) {
	if handles == 1 {
		c.Op(w, codec.SkipOne)
		return
	}
	c.Op(w, codec.Skip)
	w.Golomb(uint64(handles-2), skipOrder)
}

// rebase puts in force the baselines that a form needs. With no trend, any gap will do.
func (b *body) rebase(c *cache, wanted form) {
	needed := baselines(wanted.age(), cmp.Or(wanted.gap(), b.force.gap()))
	if wanted.age() == afresh || needed == b.force {
		return
	}
	b.force = needed
	c.Op(b.Writer, codec.Rebase)
	b.Golomb(uint64(needed.age()), 1)
	b.Golomb(uint64(needed.gap()-1), 0)
}

// skipOrder is the Golomb order of a Skip's count.
const skipOrder = 3

// openTable starts a table's ops, with its model unless the client is known to have that.
func (v *Viewer) openTable(ti int, record *packetRecord) {
	w, t := &v.worker.body, &v.tables[ti]
	w.Bool(true)
	w.Bool(t.model != t.cache.feed.version)
	if t.model == t.cache.feed.version {
		return
	}
	t.cache.WriteModel(w)
	if record == nil {
		t.model = t.cache.feed.version
	} else {
		record.models = append(record.models, sentModel{ti, t.cache.feed.version})
	}
}
