package room

import (
	"slices"

	"github.com/tickwire/tickwire"
)

// A client may come back while its last connection still works: a page does, to go from the thin client to
// the full one. The new connection then goes on exactly where the old one stops. It is first sent the snapshot
// that the old one had last, so that it knows of every entity that the next snapshot removes or has an event
// about. The old one's input holds until the new one gives any.

// takeOverWaits reports whether an arrival must wait to take over a player's connection. Between two snapshots the
// world is not the one that was sent, and neither is what the player may see of it.
func (r *Room) takeOverWaits(a Arrival) bool {
	if !a.MustResume || r.ending || r.sim.Tick()%uint32(r.sim.Timing.Interval) == 0 {
		return false
	}
	p := r.users.seated(a.Identity.User)
	if a.Spectator {
		p = r.stillWatching(a)
	}
	return p != nil && p.client != nil
}

// takeOver makes a player's new connection go on from the old one.
func (r *Room) takeOver(p *player, old *client) {
	c := p.client
	c.inputs.inherit(&old.inputs)
	c.keepalive.RTT = old.keepalive.RTT // a visibility rule may go by it
	if old.sent.IsZero() || old.snapshot != r.source.Snapshot() || r.ending || r.holdingTurn() || len(r.events.events) > 0 {
		return
	}
	r.sim.SetReadOnly(true)
	defer r.sim.SetReadOnly(false)
	c.interest = r.interestOf(p)
	r.publishAndFlush(&r.worker, p)
}

// stillWatching returns the spectator whose client an arrival is, or nil. One who had to make do with another
// seat than they asked for is admitted anew, as that seat may have a player again.
func (r *Room) stillWatching(a Arrival) *player {
	i := slices.IndexFunc(r.spectators, func(p *player) bool {
		return p.User == a.Identity.User && p.since == a.Since && !p.gone && !p.follows.gone
	})
	if i < 0 || !a.MustResume || a.Follow != tickwire.Nobody && uint16(a.Follow) != r.spectators[i].seat {
		return nil
	}
	return r.spectators[i]
}
