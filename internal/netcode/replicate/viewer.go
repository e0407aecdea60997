package replicate

import (
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/prefetch"
	"github.com/tickwire/tickwire/internal/state/codec"
)

// A Viewer is the server's knowledge of what one connection holds.
type Viewer struct {
	// Local is true if what it sends crosses no network. That is also counted apart.
	Local bool

	src     *Source
	seat    uint16
	headers protocol.HeaderCodec
	sort    int // of feed
	tables  []viewedTable
	worker  *Worker // of the last Look

	sequence uint32 // of the last packet sent
	snapshot uint32 // of the last packet sent
	acked    uint32 // the newest packet acknowledged
	behind   bool   // the last snapshot left something out
	inFlight []packetRecord
	settled  bool   // the last snapshot sent was complete, and has been acknowledged
	looked   uint32 // the source's count of captures, at the last Look
	lookedAt uint32 // and its snapshot

	interest, previous Interest // of the last Look, and the one before
	mirror             *mirror  // nil unless it keeps pictures

	base, trend baseline // the newest, and the one before
	partial     uint32   // the last packet that was not a whole snapshot
}

type viewedTable struct {
	*table
	*workerTable // of the last Look
	handles
	model uint32 // the version that the client is known to have
}

// NewViewer returns the viewer for a new connection, which has been told the source's snapshot.
func (s *Source) NewViewer(seat uint16, headers protocol.HeaderCodec) *Viewer {
	v := &Viewer{src: s, seat: seat, headers: headers, snapshot: s.snapshot, behind: true}
	if headers.Lossy {
		v.sort |= lossyFeed
	}
	if headers.Predicts {
		v.sort |= predictingFeed
	}
	for _, t := range s.tables {
		if t.index == s.schema.Roster() && !headers.Predicts {
			continue
		}
		if t.feeds[v.sort] == nil {
			t.feeds[v.sort] = &feed{encoder: codec.NewEncoder(t.plan), lossy: headers.Lossy}
		}
		v.tables = append(v.tables, viewedTable{table: t})
	}
	return v
}

// Sequence returns the number of the last packet sent.
func (v *Viewer) Sequence() uint32 { return v.sequence }

// Unacked returns how many packets were sent after the newest that was acknowledged.
func (v *Viewer) Unacked() int { return int(v.sequence - v.acked) }

// Reached returns the number of the newest snapshot that is known to have arrived whole in one packet, or 0.
func (v *Viewer) Reached() uint32 { return v.base.snapshot }

// Settled reports whether the client is known to have everything as of the source's snapshot, so that
// sending again would be of no use.
func (v *Viewer) Settled() bool {
	return v.snapshot == v.src.snapshot && !v.behind && (!v.headers.Lossy || v.settled)
}

// PrefetchTables and then, a little later, PrefetchHandles fetch what the next Look will need.
func (v *Viewer) PrefetchTables() { prefetch.Slice(v.tables) }

// PrefetchHandles follows PrefetchTables.
func (v *Viewer) PrefetchHandles() {
	for i := range v.tables {
		prefetch.Slice(v.tables[i].holds)
		prefetch.Slice(v.tables[i].tracked)
		if owned := v.tables[i].owned; int(v.seat) < len(owned) {
			prefetch.Value(&owned[v.seat])
		}
	}
}
