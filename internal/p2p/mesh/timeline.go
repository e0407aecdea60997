package mesh

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/tickwire/tickwire/internal/state/core"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// An input queue's ring holds from minDepth ticks to maxDepth, which is what the highest rate needs.
const minDepth, maxDepth = 256, 1024

// A timeline is the simulation and its recent ticks. It takes the inputs that arrive, and knows which
// ticks they confirm and which they prove wrong.
type timeline struct {
	local      *local
	members    *members
	membership *membership

	sim   *sim.Sim    // nil until the member has the state
	ring  []savedTick // by tick. Its length is a power of two.
	depth uint32      // of each input queue's ring

	loaded    uint32 // the tick of the last state that was not simulated here
	confirmed uint32 // every input up to here is held, and has been simulated
	final     uint32 // every player has confirmed this much
	invalid   uint32 // the first tick that ran on a wrong guess, or zero
	ended     bool   // a confirmed tick ended the match
	stalled   bool   // a tick is due that cannot run
	behind    bool   // the inputs that this spectator needs next are gone, so it needs the state again
	pause     pause

	turn sim.Turn // scratch
}

// A savedTick is the result of one tick.
type savedTick struct {
	tick   uint32
	image  schema.Image
	events []core.Event
	lanes  []int64 // of the events
	ended  bool
	result any

	serverEvents []core.Event // only if the member wants them

	hash, chain uint64 // once it is confirmed: of the image, and of all the images so far
}

func (s *savedTick) computeHashes(chainBefore uint64) {
	s.hash = s.image.Hash()
	s.chain = schema.Mix(chainBefore, s.hash)
}

func (s *savedTick) state() sim.State { return sim.State{Tick: s.tick, Image: s.image} }

// open makes the simulation, once the terms are known.
func (t *timeline) open() {
	l := t.local
	atLeast := func(n int) int { return 1 << bits.Len(uint(n-1)) }
	// Three seconds or more: time to find a desync on a very bad link, and to ask about it.
	history := 2 * atLeast(schema.Timing{Rate: l.rules.Rate, Interval: 1}.Window())
	t.ring = make([]savedTick, max(history, atLeast(4*l.terms.Window+1), atLeast(l.terms.Window+2*int(l.maxLead())+1)))
	// Half of a queue's ring covers the most by which two players' confirmed ticks can differ.
	t.depth = uint32(max(minDepth, history, atLeast(4*int(l.maxLead()))))
	t.sim = sim.New(l.rules, l.setup)
}

func (t *timeline) ready() bool { return t.sim != nil }

func (t *timeline) at(tick uint32) *savedTick { return &t.ring[int(tick)&(len(t.ring)-1)] }

// newest returns the tick that ran last.
func (t *timeline) newest() *savedTick { return t.at(t.sim.Tick()) }

// past returns a confirmed tick, or nil if it is not held.
func (t *timeline) past(tick uint32) *savedTick {
	if s := t.at(tick); s.tick == tick && tick >= t.loaded && tick <= t.confirmed {
		return s
	}
	return nil
}

// oldest returns the first confirmed tick that is held.
func (t *timeline) oldest() uint32 {
	tick := t.confirmed
	for tick > 0 && t.past(tick-1) != nil {
		tick--
	}
	return tick
}

// save keeps the tick that has just run, with the events that are for this member.
func (t *timeline) save(outcome *sim.Outcome) *savedTick {
	s, own := t.newest(), t.membership.own
	if s.image == nil {
		s.image = t.local.rules.Types.NewImage()
	}
	s.image.Set(t.sim.Image())
	s.tick, s.ended, s.result, s.events, s.lanes = t.sim.Tick(), outcome.Ended, outcome.Result, s.events[:0], s.lanes[:0]
	for _, e := range outcome.Events {
		if e.Type.To.Len == 0 || own != nil && e.Type.To.Holds(e.Row, own.Seat) {
			s.lanes = append(s.lanes, e.Row...)
			s.events = append(s.events, core.Event{Type: e.Type, Row: s.lanes[len(s.lanes)-len(e.Row):]})
		}
	}
	s.serverEvents = nil
	if t.local.OnServerEvents != nil {
		for _, e := range outcome.ServerEvents {
			s.serverEvents = append(s.serverEvents, core.Event{Type: e.Type, Row: slices.Clone(e.Row)})
		}
	}
	return s
}

// confirmable returns the last tick whose turn can no longer change, short of any pause.
func (t *timeline) confirmable() uint32 {
	tick := min(t.membership.fence, t.pause.last())
	for _, q := range t.membership.queues {
		if q.held < q.Last {
			tick = min(tick, q.held)
		}
	}
	// A spectator may hold inputs of a dropped player that no survivor has, and that will be cut.
	for _, p := range t.members.all {
		if p.plays && !t.membership.playing() {
			tick = min(tick, p.confirmed)
		}
	}
	return max(tick, t.confirmed)
}

// paused reports whether the match has stopped here for a pause.
func (t *timeline) paused() bool { return t.confirmed >= t.pause.last() }

// advanceFinal moves the final tick on. leaving.go says what it is for.
func (t *timeline) advanceFinal() {
	tick := t.confirmed
	for _, p := range t.members.all {
		if p.plays && !t.ended { // the last state goes with the result, which does not wait
			tick = min(tick, p.confirmed)
		}
	}
	// An honest player is never more than twice maxLead behind, so one that says it is goes unheeded.
	t.final = max(t.final, tick, t.confirmed-min(t.confirmed, 2*t.local.maxLead()))
}

// invalidate notes that a tick has to be simulated again, if it has been at all.
func (t *timeline) invalidate(tick uint32) {
	if tick <= t.sim.Tick() && (t.invalid == 0 || tick < t.invalid) {
		t.invalid = tick
	}
}

func (t *timeline) newQueue(seating Seating) *inputQueue {
	q := &inputQueue{
		Seating: seating, oldest: seating.First, held: seating.First - 1,
		ring: make([]tickInput, t.depth), window: uint32(t.local.terms.Window), awaitedSince: t.local.now,
	}
	width := len(t.local.rules.Idle)
	rows := make([]int64, len(q.ring)*width)
	for i := range q.ring {
		q.ring[i].row = rows[i*width:][:width:width]
	}
	return q
}

// fits reports whether a tick's input can be stored without losing one that is still to be simulated.
func (t *timeline) fits(tick uint32) bool {
	return tick+uint32(t.local.terms.Window) < t.confirmed+t.depth
}

// put sets a tick's input, and notes if the simulation used another.
func (t *timeline) put(q *inputQueue, tick uint32, given *tickInput) {
	slot := q.at(tick)
	if tick <= t.sim.Tick() && !slot.equal(given) {
		t.invalidate(tick)
	}
	copy(slot.row, given.row)
	slot.commands, q.held, q.awaitedSince = given.commands, max(q.held, tick), t.local.now
}

// putRun checks a run that another member sent, and stores what is new in it.
func (t *timeline) putRun(q *inputQueue, run *run) error {
	// Nobody can be further ahead of a player's own inputs than its window and delay let it.
	if own := t.membership.own; own != nil && run.last() > own.held+t.local.maxLead() {
		return errors.New("it sent an input for tick " + itoa(run.last()) + ", far beyond tick " + itoa(own.held))
	}
	for i := range run.inputs {
		switch tick := run.first + uint32(i); {
		case tick < q.earliest():
		case tick <= q.held && !q.at(tick).equal(&run.inputs[i]):
			return contradiction(tick)
		case tick == q.held+1 && tick <= q.Last && t.fits(tick):
			t.put(q, tick, &run.inputs[i])
		}
	}
	return nil
}

// gather returns a tick's turn, with guesses for the inputs that have not come.
func (t *timeline) gather(tick uint32) *sim.Turn {
	turn := &t.turn
	turn.Players, turn.Commands = turn.Players[:0], turn.Commands[:0]
	queues := t.membership.queues
	for i, q := range queues {
		resumed := i+1 < len(queues) && queues[i+1].Seat == q.Seat && queues[i+1].Resumes
		if tick < q.First || tick-1 > q.Until || tick > q.Until && resumed || q.unplayed() {
			continue
		}
		player := sim.Player{Seat: q.Seat, Joined: tick == q.First && !q.Resumes, Left: tick > q.Until, Input: t.local.rules.Idle}
		player.Disconnected = tick > q.Last && !player.Left
		if slot := q.at(tick); tick <= q.Last {
			if tick > q.held {
				if tick > q.First {
					player.Input = q.at(tick - 1).row
				}
				slot.row, slot.commands = t.sim.Guessed(slot.row, player.Input), nil
			}
			player.Input = slot.row
			if slot.commands != nil { // which were checked as they came
				turn.Commands, _ = appendCommands(turn.Commands, t.local.rules.Types, q.Seat, slot.commands)
			}
		}
		turn.Players = append(turn.Players, player)
	}
	return turn
}

// replayable reports whether the turn of a confirmed tick is still held.
func (t *timeline) replayable(tick uint32) bool {
	return !slices.ContainsFunc(t.membership.queues, func(q *inputQueue) bool {
		return tick >= q.First && tick <= q.Last && tick < q.earliest()
	})
}
