package mesh

import (
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/rate"
	"github.com/tickwire/tickwire/internal/transport"
)

// forgetAfter is how long a member with no seat may be silent.
const forgetAfter = time.Minute

// A member is what is known of one of the others.
type member struct {
	id ID

	conn    transport.Conn // nil between connections
	greeted bool           // its Hello has come on this connection
	partial []byte         // the fragments of a control message so far
	tokens  rate.Bucket    // for controlLimit
	heard   time.Time
	sent    time.Time

	role       Role
	savedSeat  uint16         // as in its Options
	hasState   bool           // its Hello said that it can send the state
	plays      bool           // it has a seat in the membership
	dropped    error          // a closing.Reason: nothing more is taken from it
	closed     closing.Reason // how its last connection ended
	mail       protocol.Mailbox
	receiptDue bool

	simulating bool   // a packet has come from its simulation
	confirmed  uint32 // by its own account
	acked      uint32 // it holds this member's inputs up to this tick
	hashSent   uint32 // the last tick whose hash it was sent
	vote       *vote
	clock      remoteClock
	hashes     hashCheck
}

func (p *member) hangUp(reason closing.Reason) {
	if p.conn != nil {
		p.conn.Close(reason)
	}
	p.conn, p.greeted, p.partial = nil, false, nil
}

// active reports whether the member is a player who has not been dropped.
func (p *member) active() bool { return p.plays && p.dropped == nil }

// members is all the others that this member knows.
type members struct {
	local *local

	all        []*member
	gone       map[ID]closing.Reason // those who may not come back
	lastReason error                 // why the last connection ended

	onPlayerDropped func()
}

func (ms *members) find(id ID) *member {
	for _, p := range ms.all {
		if p.id == id {
			return p
		}
	}
	return nil
}

func (ms *members) findOrAdd(id ID) *member {
	p := ms.find(id)
	if p == nil {
		p = &member{id: id, heard: ms.local.now}
		if why, gone := ms.gone[id]; gone {
			p.dropped = why
		}
		ms.all = append(ms.all, p)
	}
	return p
}

func (ms *members) silence(p *member) time.Duration { return ms.local.now.Sub(p.heard) }

// quiet reports whether a member has been silent for half of the timeout.
func (ms *members) quiet(p *member) bool { return ms.silence(p) > ms.local.Timeout/2 }

// discountPause keeps a long wait between updates from counting as the others' silence. Whatever
// stopped this member may have stopped its network too, so they get time to be heard again.
func (ms *members) discountPause(elapsed time.Duration) {
	for _, p := range ms.all {
		p.heard = p.heard.Add(max(elapsed-ms.local.Timeout/3, 0))
	}
}

// drop takes nothing more from a member. If it plays, a vote follows.
func (ms *members) drop(p *member, why closing.Reason) {
	if p.dropped != nil {
		return
	}
	p.dropped, ms.gone[p.id], ms.lastReason = why, why, why
	if p.plays {
		ms.onPlayerDropped()
		why = droppedFor(why)
	}
	p.hangUp(why)
}

// droppedFor returns what a dropped player is told.
func droppedFor(why closing.Reason) closing.Reason {
	return closing.Kicked.Because("dropped by the other peers: " + why.Error())
}

// forgetAbsent removes the members who have no seat and no connection, and are not expected back.
func (ms *members) forgetAbsent() {
	ms.all = slices.DeleteFunc(ms.all, func(p *member) bool {
		return !p.plays && p.conn == nil && (p.dropped != nil || ms.silence(p) > ms.local.longTimeout())
	})
}
