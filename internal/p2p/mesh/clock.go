package mesh

import (
	"math"
	"time"
)

const (
	// A clock runs faster or slower by gain for each tick that it is off, up to maxStretch, which
	// players do not notice. Both sides correct, so the mean rate stays, and each does half.
	gain, maxStretch = 0.012, 0.05
	// averaging is how many packets a lead is averaged over.
	averaging = 16
	// maxOverrun is how far the clock may run on while the simulation waits for an input. A short wait
	// is thus made up for at once, and a long one is time lost to everybody.
	maxOverrun = 100 * time.Millisecond
	// spectatorDelay is how far a spectator stays behind what it could show, to ride out jitter. If it
	// falls more than maxSpectatorLag further behind, it jumps.
	spectatorDelay, maxSpectatorLag = 150 * time.Millisecond, 500 * time.Millisecond
	// An adaptive input delay grows by a tick at most every riseEvery, and shrinks every fallEvery, which
	// is also how fast the worst wait is forgotten.
	riseEvery, fallEvery = 100 * time.Millisecond, time.Second
	// delayShare is the share of the one-way latency that input delay covers. Rollback covers the rest.
	delayShare = 1.0 / 3
)

// A clock says which tick is due, and keeps in step with the other players' clocks.
type clock struct {
	local   *local
	members *members

	position   float64 // tick n is due from position n on
	inputDelay int     // in ticks
	adapted    time.Time
}

// A remoteClock is how another player's clock compares with this one's, in ticks.
//
// Each side measures how far its own clock is past the position in a packet as that arrives. That
// lead is the one-way latency plus the difference between the clocks, so the two leads give both.
type remoteClock struct {
	position        float64 // in its newest packet
	lead, theirLead float64
	samples         float64
	worstWait       float64 // how stale its newest packet has lately been
}

func (c *remoteClock) measure(lead, theirs, limit float64) {
	c.samples = min(c.samples+1, averaging)
	c.lead += (min(max(lead, -limit), limit) - c.lead) / c.samples
	c.theirLead = min(max(theirs, -limit), limit)
}

// advantage is how far this member's clock is ahead.
func (c *remoteClock) advantage() float64 { return (c.lead - c.theirLead) / 2 }

func (c *remoteClock) oneWay() float64 { return max(c.lead+c.theirLead, 0) / 2 }

// limit is as far as a player's clock may run, while the inputs are known up to a tick.
func (c *clock) limit(confirmable uint32) float64 {
	return float64(confirmable) + float64(c.local.terms.Window+1) + c.local.ticksIn(maxOverrun)
}

func (c *clock) untilNextTick() time.Duration {
	return time.Duration((1 - (c.position - math.Floor(c.position))) * float64(c.local.rules.Timing.Duration(1)))
}

// follow advances a spectator's clock, which trails the last tick whose inputs are known.
func (c *clock) follow(elapsed time.Duration, confirmable uint32) {
	l := c.local
	ticks, limit := l.ticksIn(elapsed), float64(confirmable)+1
	behind := limit - l.ticksIn(spectatorDelay) - (c.position + ticks)
	if behind > l.ticksIn(maxSpectatorLag) {
		c.position += behind
	}
	c.position = max(c.position, min(c.position+ticks*stretch(-behind), limit))
}

// advance advances a player's clock, which is drawn towards the mean of the others'. It stops at the end of
// the last tick that may run.
func (c *clock) advance(elapsed time.Duration, confirmable, last uint32) {
	stop := float64(last) + 1
	if c.position >= stop {
		return
	}
	var ahead, others float64
	for _, p := range c.members.all {
		if p.active() && p.clock.samples > 0 {
			ahead, others = ahead+p.clock.advantage(), others+1
		}
	}
	ticks := c.local.ticksIn(elapsed)
	c.position = max(c.position, min(c.position+ticks*stretch(ahead/max(others, 1)), c.limit(confirmable), stop))
	c.adaptInputDelay(elapsed)
}

// adaptInputDelay moves the input delay by a tick towards what the worst link needs.
func (c *clock) adaptInputDelay(elapsed time.Duration) {
	terms, now := &c.local.terms, c.local.now
	var wanted float64
	for _, p := range c.members.all {
		if theirs := &p.clock; p.active() && theirs.samples > 0 {
			// The link is taken to be as bad for this member's inputs as it is for the other's.
			wait := c.position - theirs.position - theirs.advantage()
			theirs.worstWait = max(wait, theirs.worstWait-float64(elapsed)/float64(fallEvery))
			wanted = max(wanted, math.Ceil(theirs.worstWait)-float64(terms.Window), math.Round(theirs.oneWay()*delayShare))
		}
	}
	switch since := now.Sub(c.adapted); {
	case int(wanted) > c.inputDelay && c.inputDelay < terms.MaxInputDelay && since >= riseEvery:
		c.inputDelay, c.adapted = c.inputDelay+1, now
	case int(wanted) < c.inputDelay && c.inputDelay > terms.InputDelay && since >= fallEvery:
		c.inputDelay, c.adapted = c.inputDelay-1, now
	}
}

// stretch returns the speed for a clock that is some ticks ahead.
func stretch(ahead float64) float64 { return 1 - min(max(gain*ahead, -maxStretch), maxStretch) }

// catchUp brings the clock of a spectator that has been given a seat up to the players', but not past
// the seat's first tick.
func (c *clock) catchUp(first uint32) {
	for _, p := range c.members.all {
		if p.active() && p.conn != nil {
			there := p.clock.position + c.local.ticksIn(p.conn.Path(c.local.now).RTT/2)
			c.position = max(c.position, min(there, float64(first)))
		}
	}
}
