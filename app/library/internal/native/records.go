package native

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/clients/bridge"
	"github.com/tickwire/tickwire/peer"
)

// The sorts of record.
const (
	roomRecord = iota
	progressRecord
	pageRecord
	topRecord
	aroundRecord
	boardRecord
	memberRecord
)

// The forms of a field.
const (
	textForm = iota
	numberForm
	switchForm
)

// records writes the answers that are no part of a game's schema. Each field has its name with it, so that a host
// can make a table or dictionary of any record with the same few lines.
type records struct{ bridge.Reply }

func (w *records) field(name string, value any) {
	form, text := uint32(textForm), fmt.Sprint(value)
	switch value := value.(type) {
	case bool:
		form = switchForm
	case int:
		form = numberForm
	case float64:
		form, text = numberForm, strconv.FormatFloat(value, 'f', -1, 64)
	}
	w.Tell(field, uint32(len(name)), form, []byte(name+text))
}

func (w *records) end(sort uint32) { w.Tell(record, sort, 0, nil) }

func nested[V any](w *records, prefix string, fields map[string]V) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		w.field(prefix+name, fields[name])
	}
}

func (w *records) room(r tickwire.RoomInfo) {
	nested(w, "", map[string]any{
		"id": r.ID, "code": r.Code, "mode": r.Mode, "seats": r.Seats, "bots": r.Bots, "players": r.Players,
		"private": r.Private, "locked": r.Locked, "queued": r.Queued,
	})
	nested(w, "properties.", r.Properties)
	w.end(roomRecord)
}

func (w *records) progress(p client.Progress) {
	nested(w, "", map[string]any{"seconds_left": p.SecondsLeft, "range": p.Range, "missing": p.Missing})
	w.end(progressRecord)
}

func (w *records) page(p client.Page) {
	for _, room := range p.Rooms {
		w.room(room)
	}
	w.field("next", p.Next)
	w.end(pageRecord)
}

func (w *records) board(b client.Leaderboard) {
	w.ranks(topRecord, b.Top)
	w.ranks(aroundRecord, b.Around)
	w.field("total", b.Total)
	w.end(boardRecord)
}

func (w *records) ranks(sort uint32, ranks []client.Rank) {
	for _, r := range ranks {
		nested(w, "", map[string]any{"place": r.Place, "value": r.Value, "me": r.Me})
		nested(w, "row.", r.Row)
		w.end(sort)
	}
}

func (w *records) member(m peer.Member) {
	nested(w, "", map[string]any{"seat": int(m.Seat), "spectator": m.Spectator, "direct": m.Direct})
	w.end(memberRecord)
}
