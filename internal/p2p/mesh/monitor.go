package mesh

import (
	"cmp"
	"time"

	"github.com/tickwire/tickwire/internal/closing"
)

// ErrPartitioned ends the part of a match that can hear fewer than half of its players.
var ErrPartitioned = closing.Lost.Because("cut off from more than half of the players")

// A monitor watches the players' connections. It drops those who go silent, and takes this member out of
// the match if it is the one that is cut off.
type monitor struct {
	local      *local
	members    *members
	membership *membership
	timeline   *timeline

	interrupted bool // a player is not being heard
}

func (mo *monitor) update() {
	l, playing, ended := mo.local, mo.membership.playing(), mo.timeline.ended
	var others, closed, kicks int
	var longest time.Duration
	var lastKick closing.Reason
	for _, p := range mo.members.all {
		if !p.plays || playing && p.dropped != nil {
			continue
		}
		others++
		if p.closed.Code == closing.Ended && ended {
			continue
		}
		longest = max(longest, mo.members.silence(p))
		if p.dropped != nil || p.closed.Code == closing.Ended {
			closed++
		} else if p.closed.Code == closing.Kicked {
			kicks, lastKick = kicks+1, p.closed
		}
	}
	if interrupted := longest > l.Timeout/4; interrupted != mo.interrupted {
		mo.interrupted = interrupted
		if l.OnConnection != nil {
			l.OnConnection(!interrupted)
		}
	}
	switch {
	case 2*kicks > others: // it takes a majority of the others to kick a player
		l.fail(cmp.Or(l.leaving, error(lastKick)))
	case l.leaving != nil && !ended:
	case playing:
		if longest > l.Timeout {
			mo.dropSilent()
		}
		mo.dropWithholding()
	case closed == others && mo.timeline.confirmed >= mo.timeline.confirmable(), longest > l.longTimeout():
		l.fail(cmp.Or(mo.members.lastReason, error(closing.Timeout.Because("a player has gone silent"))))
	}
}

// dropSilent drops every quiet player once one has timed out. If it is this member that is cut off, it
// then finds itself in the minority before it can vote anyone out.
func (mo *monitor) dropSilent() {
	for _, p := range mo.members.all {
		if p.active() && p.closed.Code != closing.Ended && mo.members.quiet(p) {
			mo.members.drop(p, closing.Timeout.Because("nothing was heard for "+mo.local.Timeout.String()))
		}
	}
}

// dropWithholding drops a player who has long held the match up by sending no inputs.
func (mo *monitor) dropWithholding() {
	l := mo.local
	for _, q := range mo.membership.queues {
		if q.held >= q.Last || q.held > mo.timeline.confirmed || mo.timeline.ended || mo.timeline.paused() {
			q.awaitedSince = l.now
		} else if q.Member != l.ID && l.now.Sub(q.awaitedSince) > 2*l.longTimeout() {
			mo.members.drop(mo.members.findOrAdd(q.Member), closing.TooSlow.Because("it is heard, but sends no inputs"))
		}
	}
}
