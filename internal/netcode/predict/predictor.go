// Package predict runs a game's step function on a client, ahead of the server.
//
// The [Predictor] samples one input a tick, on a clock that keeps each just early enough. When a
// snapshot comes it compares what it had predicted for that tick; only on a difference does it go
// back, and replay its newer inputs. The jump this causes is hidden in the drawn copy alone.
package predict

import (
	"math"
	"slices"
	"time"

	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
)

const (
	// Ring is how many ticks of input either side keeps.
	Ring = 256
	// maxAhead is the most ticks by which a client leads its newest snapshot, and aheadTime the most
	// time: past that, what it showed would be fiction.
	maxAhead, aheadTime = Ring - 8, 2 * time.Second
	// A frame is long if it takes hitchPace times the usual, and at least hitch. After stall the
	// snapshots that have piled up may be stale, and the prediction starts afresh from the next.
	hitchPace, hitch, stall = 3, 50 * time.Millisecond, time.Second
	// paceMemory is about how many frames the usual time between them is judged from. None
	// counts as longer than slowestPace, since the lead need not suit a hidden page.
	paceMemory, slowestPace = 8, 100 * time.Millisecond
	// overdue is how late a snapshot may be, or how many may be lost, before extrapolation runs out.
	overdue = 80 * time.Millisecond
	// nearby is how far apart in time two copies of one event may be.
	nearby = 250 * time.Millisecond
	// delayShare is how much of the lead an adaptive input delay takes over, and delaySlew how many
	// ticks it may change by in one.
	delayShare, delaySlew = 1.0 / 3, 0.02
)

// Options connects a Predictor to its session.
type Options struct {
	Seat   uint16
	Setup  sim.Setup
	Origin uint64 // the room's
	// Held, if set, is the input that the server uses until it has this client's first.
	Held []int64
	// Past returns a recent snapshot, or nil.
	Past func(snapshot uint32) schema.Image
	// OnEvent delivers an event. The lanes are valid during the call. Like OnCorrection, it may be
	// called in the middle of a replay, and must not use the predictor.
	OnEvent func(t *schema.Type, lanes []int64, status Status)
	// OnRemove, if set, is told once of each entity whose removal is predicted.
	OnRemove func(table int, id uint64)
	// OnCorrection, if set, is told how far each correction moved an entity.
	OnCorrection func(table string, id uint64, by fixed.Num)
}

// Stats counts a predictor's work.
type Stats struct {
	Lead       float64 // ticks by which the newest input leads the newest snapshot
	InputDelay float64 // ticks
	Rollbacks  int
	Replayed   int // ticks
	Resyncs    int
}

// A Predictor is the simulating part of one connection.
type Predictor struct {
	Options
	Stats
	sim   *sim.Sim
	types *schema.Schema

	clock    clock
	updated  time.Time
	pace     time.Duration // the usual time between updates
	inputs   [Ring]input
	newest   uint32  // the last tick with an input
	running  bool    // false at first, and after a stall, until the next snapshot
	position float64 // the tick being drawn, plus one

	snapshot     schema.Image // the newest that was intact
	snapshotTick uint32
	fresh        bool // it has not been compared yet
	saved        []savedTick
	previous     schema.Image // the state one tick ago
	turn         sim.Turn
	guesses      [][]int64
	events       Ledger
	departures   []departure
	settled      uint32 // the tick up to which the server's events have all arrived
	drawing
}

type savedTick struct {
	tick  uint32
	image schema.Image
}

// New returns a predictor that starts at the first snapshot.
func New(rules *sim.Rules, options Options, now time.Time) *Predictor {
	types := rules.Types
	p := &Predictor{
		Options: options, types: types, updated: now, pace: rules.Timing.Duration(1),
		// However near the server is, the drawn tick must stay ahead of its snapshots.
		clock:    clock{rate: float64(rules.Rate), epoch: now, minLead: float64(rules.InputDelay) + 2},
		snapshot: types.NewImage(), previous: types.NewImage(),
		events: NewLedger(rules.Timing, options.OnEvent),
	}
	p.InputDelay = float64(rules.InputDelay)
	p.sim = sim.NewPartial(rules, options.Setup, options.Seat, p.simulates, options.Past)
	p.sim.SetOrigin(options.Origin)
	for i := range p.inputs {
		p.inputs[i].row = slices.Clone(rules.Idle)
	}
	p.drawing = newDrawing(types, options, schema.Smoothing(rules.Smoothing))
	return p
}

// Started reports whether there is a prediction to draw.
func (p *Predictor) Started() bool { return p.sim.Tick() > 0 }

// Snapshot takes the server's state after a tick. The next Update acts on it.
func (p *Predictor) Snapshot(tick uint32, image schema.Image) {
	p.snapshot.Set(image)
	p.snapshotTick, p.fresh = tick, true
}

// Confirm takes an event from the server, and reports whether it had been predicted.
func (p *Predictor) Confirm(tick uint32, t *schema.Type, lanes []int64) bool {
	return p.events.Confirm(tick, t, lanes)
}

// SettleEvents cancels the predicted events that the server has passed without sending, given the
// tick up to which all of its events have arrived.
func (p *Predictor) SettleEvents(tick uint32) { p.settled = max(p.settled, tick) }

// Mute stops or resumes the delivery of newly predicted events. Confirm then takes them for unpredicted.
func (p *Predictor) Mute(muted bool) { p.events.muted = muted }

// Close cancels every event that awaits a verdict.
func (p *Predictor) Close() { p.events.Settle(math.MaxUint32) }

// Update brings the prediction up to now, and samples an input for each tick that has come due.
func (p *Predictor) Update(now time.Time, sample Sampler) {
	elapsed := now.Sub(p.updated)
	p.updated = now
	if p.running && elapsed > stall {
		p.running, p.fresh = false, false
		p.clock.forget()
	}
	if !p.running && !p.fresh {
		return
	}

	limit := float64(p.snapshotTick) + p.clock.maxLead()
	jumped := !p.running
	if p.running {
		jumped = p.clock.advance(now, elapsed, limit)
	} else {
		p.restart(min(p.clock.target(now), limit))
	}
	if p.Started() && (jumped || p.snapshotTick > p.sim.Tick()) {
		p.Resyncs++
	}
	heldUp := jumped || elapsed > max(hitch, hitchPace*p.pace)
	if p.Held != nil { // the server repeats it, and makes no guess
		copy(p.inputs[p.newest%Ring].row, p.Held)
		p.Held, heldUp = nil, false
	}
	p.sampleInputs(now, heldUp, sample)
	p.pace += (min(elapsed, slowestPace) - p.pace) / paceMemory
	p.Lead = p.clock.head - float64(p.snapshotTick)

	if p.fresh {
		p.reconcile()
	}
	p.adaptDelays(elapsed)
	p.position = max(p.position, p.clock.head-p.InputDelay)
	for p.sim.Tick() < uint32(p.position) {
		p.step()
	}
	p.events.Settle(min(p.settled, p.snapshotTick))
}

// restart puts the clock at head. The server has had no input lately, and takes the player for idle.
func (p *Predictor) restart(head float64) {
	p.running, p.newest = true, max(p.newest, p.snapshotTick)
	p.clock.head = max(head, float64(p.newest))
	last := &p.inputs[p.newest%Ring]
	last.tick, last.sight = 0, schema.Sight{}
	copy(last.row, p.sim.Idle)
}

// adaptDelays moves the input delay, and the lag of extrapolated entities, toward what the lead calls
// for: slowly, since each is a change of speed on screen.
func (p *Predictor) adaptDelays(elapsed time.Duration) {
	slew := delaySlew * p.clock.ticks(elapsed)
	delay := min(max(p.clock.lead*delayShare, float64(p.sim.InputDelay)), float64(p.sim.MaxInputDelay))
	p.InputDelay += min(max(delay-p.InputDelay, -slew), slew)

	// Extrapolation starts this far from a snapshot, and must last until the next.
	start := p.clock.lead - p.InputDelay - 1
	reach := start + float64(p.sim.Timing.Interval) + p.clock.ticks(overdue)
	lag := max(min(reach-p.clock.ticks(schema.MaxExtrapolation), start), 0)
	p.lag += min(max(lag-p.lag, -slew), slew)
}

// simulates is the client's answer to Frame.Simulates.
func (p *Predictor) simulates(id uint64) bool {
	known := false
	for i, t := range p.types.Tables[:p.types.Roster()] {
		if row, ok := p.sim.Tables[i].Find(id); ok {
			if t.Predicts(row, p.Seat) {
				return true
			}
			known = true
		}
	}
	// What is in no table yet was spawned in this very step.
	return !known && (schema.Creator(id) == p.Seat || p.types.Tables[0].Mode == schema.PredictAll)
}
