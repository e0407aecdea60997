package native

import (
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/internal/clients/bridge"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/peer"
)

// The notices that only the C library gives. They start well past those of the bridge and its peers.
const (
	enter bridge.Kind = 64 + iota
	leave
	correction
	ticks
	lobby
	peerSeated
	peerDropped
	desync
	field
	record
	done
	paused
	tooLarge
)

// listen gives options the handlers that turn all of a player's news into notices.
func (t *task) listen(o *options) {
	host, tables := t.host, t.game.rules.Types.Tables
	index := func(name string) uint32 {
		return uint32(1 + slices.IndexFunc(tables[1:], func(t *schema.Table) bool { return t.Name == name }))
	}
	h := host.Handlers()

	// A page finds what came and went by itself, as it keeps an object for each entity. Other hosts need not.
	var removed uint32 // OnRemove comes just before OnLeave
	h.OnEnter = func(table string, id tickwire.ID) { host.TellEntity(enter, index(table), 0, uint64(id)) }
	h.OnRemove = func(string, tickwire.ID) { removed = 1 }
	h.OnLeave = func(table string, id tickwire.ID) {
		host.TellEntity(leave, index(table), removed, uint64(id))
		removed = 0
	}
	count := h.OnCorrection
	h.OnCorrection = func(table string, id tickwire.ID, by fixed.Num) {
		count(table, id, by)
		host.TellEntity(correction, index(table), 0, uint64(id), by.Float())
	}
	o.client.Handlers = client.Handlers(h)

	o.peer.OnSeat = func(seat tickwire.Seat) { host.Tell(peerSeated, uint32(seat), 0, nil) }
	o.peer.OnDrop = func(seat tickwire.Seat, why error) {
		code, text := reason(why)
		host.Tell(peerDropped, uint32(seat), uint32(code), []byte(text))
	}
	o.peer.OnTooLarge = func(why error) {
		_, text := reason(why)
		host.Tell(tooLarge, 0, 0, []byte(text))
	}
	o.peer.OnDesync = func(d *peer.Desync) {
		host.Tell(desync, d.Tick, uint32(len(d.Difference)), append([]byte(d.Difference), d.Replay...))
	}
}
