package session

import (
	"math"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/netcode/replicate"
	"github.com/tickwire/tickwire/internal/state/schema"
)

const (
	// How many snapshots behind the latest arrivals to draw. A stream needs the one that is being
	// interpolated and a little slack; datagrams also cover most of a lost snapshot.
	streamDelay, lossyDelay = 1.2, 1.7
	// lossDelay is how many more snapshots to wait if every snapshot were lost. Extrapolating over long
	// gaps ends in visible jumps.
	lossDelay = 4
	// arrivals is how many snapshots the timing is judged from. All but the slowest tenth are waited for.
	arrivals = 32
	// Playback runs up to maxSlew faster or slower to reach its target within about catchUp, and
	// jumps if it is off by more than jump.
	maxSlew, catchUp, jump = 0.1, 0.5, 0.5 // a share; seconds; seconds
)

// A playback is the clock by which interpolated entities are drawn.
type playback struct {
	period        float64 // seconds; zero if turn-based
	least, behind float64 // snapshots: without loss, and with it
	epoch         time.Time

	starts        [arrivals]float64 // a ring: when snapshot 0 would have arrived, judging by each snapshot
	count         int
	typical, slow float64 // the median of starts, and its ninth decile

	position float64 // in snapshots
	drawn    float64 // the last position that was drawn, which stops where the snapshots run out
	moved    time.Time
}

func newPlayback(timing schema.Timing, lossy bool, now time.Time) playback {
	p := playback{period: timing.PeriodSeconds(), least: streamDelay, epoch: now, moved: now}
	if lossy {
		p.least = lossyDelay
	}
	return p
}

func (p *playback) arrived(snapshot uint32, at time.Time, loss float64) {
	p.behind = p.least + lossDelay*loss
	start := at.Sub(p.epoch).Seconds() - float64(snapshot)*p.period
	if start < p.typical-jump { // a backlog has cleared, and its timing says nothing of the link
		p.count = 0
	}
	p.starts[p.count%arrivals] = start
	p.count++
	ring := p.starts
	sorted := ring[:min(p.count, arrivals)]
	slices.Sort(sorted)
	p.typical, p.slow = sorted[len(sorted)/2], sorted[len(sorted)*9/10]
}

// goOnFrom takes up the position of another clock, and makes its way from there.
func (p *playback) goOnFrom(position float64) { p.position, p.drawn = position, position }

func (p *playback) delay() time.Duration {
	return time.Duration((p.slow - p.typical + p.behind*p.period) * float64(time.Second))
}

// advance returns the moment to draw now, and whether it has run out of snapshots.
func (p *playback) advance(now time.Time, snapshots []replicate.Received) (sight schema.Sight, frozen bool) {
	newest := snapshots[len(snapshots)-1].Snapshot
	if p.period == 0 {
		p.position = float64(newest)
		return schema.Sight{From: newest, To: newest}, false
	}
	elapsed := now.Sub(p.moved).Seconds()
	p.moved = now
	p.position += elapsed / p.period
	off := (now.Sub(p.epoch).Seconds()-p.slow)/p.period - p.behind - p.position
	if seconds := off * p.period; math.Abs(seconds) > jump || p.count == 1 {
		p.position = max(p.position+off, p.drawn) // it waits rather than show the same moments again
	} else {
		p.position += min(max(seconds/catchUp, -maxSlew), maxSlew) * min(elapsed, catchUp) / p.period
	}

	limit := float64(newest) + schema.MaxExtrapolation.Seconds()/p.period
	at := min(p.position, limit)
	p.drawn = at
	i := len(snapshots) - 1
	for i > 0 && float64(snapshots[i-1].Snapshot) > at {
		i--
	}
	if i == 0 {
		return schema.Sight{From: snapshots[0].Snapshot, To: snapshots[0].Snapshot}, p.position > limit
	}
	from, to := snapshots[i-1].Snapshot, snapshots[i].Snapshot
	fraction := (at - float64(from)) / float64(to-from)
	return schema.Sight{From: from, To: to, Fraction: uint32(fraction * schema.SightScale)}, p.position > limit
}
