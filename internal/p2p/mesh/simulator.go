package mesh

import (
	"math"
	"time"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/predict"
	"github.com/tickwire/tickwire/internal/save/replay"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// A simulator runs the ticks that are due, rolls back wrong guesses, and announces what is confirmed.
type simulator struct {
	local      *local
	membership *membership
	timeline   *timeline
	clock      *clock
	picture    *picture
	inputs     *localInputs

	ledger    predict.Ledger
	recorder  *replay.Recorder // or nil
	recordErr error
}

// open readies every part that needs the terms.
func (s *simulator) open() {
	l := s.local
	s.timeline.open()
	s.inputs.packer.Type, s.clock.inputDelay = l.rules.Types.Input, l.terms.InputDelay
	s.ledger = predict.NewLedger(l.rules.Timing, s.announceEvent)
	s.picture.open()
	if l.Record != nil {
		s.recorder = replay.NewRecorder(l.Record, l.rules, l.setup)
		s.recorder.Label = s.label
	}
}

// label tells a recording whether a bot has a seat on the last confirmed tick. Peers know no names.
func (s *simulator) label(seat uint16) (name string, bot bool) {
	occupant := s.membership.occupant(seat, s.timeline.confirmed)
	return "", occupant != nil && occupant.Bot
}

// recordJump records a state that the turns before it do not lead to.
func (s *simulator) recordJump(saved *savedTick) {
	if s.recorder != nil {
		s.recorder.Jump(saved.state())
	}
}

// close finishes the recording.
func (s *simulator) close() {
	if s.recorder != nil {
		s.recordErr = s.recorder.Close()
	}
}

// load starts from a confirmed state, and returns its tick, which has yet to be recorded and announced.
func (s *simulator) load(state sim.State, chain uint64) *savedTick {
	t, tick := s.timeline, state.Tick
	if !t.ready() {
		s.open()
	}
	var outcome sim.Outcome
	if tick == 0 { // each member runs Init, for its events and so that a desync in it shows
		outcome = t.sim.Start()
	} else {
		t.sim.Load(state)
	}
	t.loaded, t.confirmed, t.final, t.invalid, t.behind = tick, tick, tick, 0, false
	s.clock.position = float64(tick)
	s.picture.scene.Invalidate()
	saved := t.save(&outcome)
	saved.computeHashes(0)
	if tick > 0 {
		saved.chain = chain
	}
	return saved
}

// advance moves the clock on, and runs the ticks that are then due, as far as the window allows.
func (s *simulator) advance(elapsed time.Duration) {
	t, playing, window := s.timeline, s.membership.playing(), uint32(0)
	if playing {
		window = uint32(s.local.terms.Window)
		s.clock.advance(elapsed, t.confirmable(), t.pause.last())
	} else {
		s.clock.follow(elapsed, t.confirmable())
	}
	if t.paused() {
		s.inputs.discardPresses()
	}
	t.stalled = false
	for s.local.err == nil && !t.ended {
		due := t.sim.Tick() < min(uint32(s.clock.position), t.pause.last())
		if due && playing {
			s.inputs.sample(min(t.sim.Tick()+1+uint32(s.clock.inputDelay), t.pause.last()))
		}
		known := t.confirmable()
		if t.invalid != 0 {
			s.rollBack(known)
		}
		s.confirm(min(known, t.sim.Tick()))
		if !due || t.ended {
			return
		}
		// An end that is only predicted holds the picture still until it is confirmed or undone.
		t.stalled = t.sim.Tick() >= known+window || t.newest().ended
		if t.stalled {
			return
		}
		s.step(known)
	}
}

// step runs the next tick, which is a prediction if it is beyond those known.
func (s *simulator) step(known uint32) *savedTick {
	t := s.timeline
	outcome := t.sim.Step(t.gather(t.sim.Tick() + 1))
	saved := t.save(&outcome)
	if saved.tick > known {
		for _, e := range saved.events {
			s.ledger.Predict(saved.tick, e.Type, e.Row)
		}
	}
	return saved
}

// stepTo runs ticks up to one, or until the match ends.
func (s *simulator) stepTo(tick, known uint32) {
	for s.timeline.sim.Tick() < tick && !s.timeline.newest().ended {
		s.step(known)
	}
}

// rollBack simulates again from the first wrong guess up to the present.
func (s *simulator) rollBack(known uint32) {
	t := s.timeline
	from, present := t.invalid-1, t.sim.Tick()
	t.invalid = 0
	s.local.stats.Rollbacks++
	s.local.stats.Replayed += int(present - from)
	s.picture.beforeCorrection()
	s.ledger.Rewind(from)
	t.sim.Restore(from, t.at(from).image)
	s.stepTo(present, known)
	s.picture.afterCorrection()
}

// repair puts another member's state in place of a confirmed tick's, and simulates on from there. The
// confirmed ticks after it are not announced again. It returns the last confirmed tick.
func (s *simulator) repair(state sim.State, chain uint64) *savedTick {
	t := s.timeline
	present := t.sim.Tick()
	s.picture.beforeCorrection()
	t.sim.Load(state)
	saved := t.save(&sim.Outcome{})
	saved.hash, saved.chain = saved.image.Hash(), chain
	t.loaded, t.final = state.Tick, max(t.final, state.Tick)
	for t.sim.Tick() < t.confirmed {
		chain = saved.chain
		saved = s.step(t.confirmed)
		saved.computeHashes(chain)
	}
	s.recordJump(saved)
	s.ledger.Rewind(t.confirmed)
	s.stepTo(present, t.confirmed)
	s.picture.afterCorrection()
	s.picture.scene.InvalidateLatest()
	s.local.stats.Repairs++
	return saved
}

// confirm hashes, records and announces the ticks up to one.
func (s *simulator) confirm(upTo uint32) {
	l, t := s.local, s.timeline
	for t.confirmed < upTo && !t.ended && l.err == nil {
		saved := t.at(t.confirmed + 1)
		saved.computeHashes(t.at(t.confirmed).chain)
		t.confirmed++
		t.advanceFinal()
		if s.recorder != nil {
			s.recorder.Add(t.gather(saved.tick), saved.image)
		}
		if l.OnTick != nil {
			l.OnTick(saved.tick, t.gather(saved.tick), saved.image)
		}
		s.announce(saved)
	}
}

// announce tells the handlers of a confirmed tick's events, and of the result if it ended the match.
func (s *simulator) announce(saved *savedTick) {
	l, t := s.local, s.timeline
	for _, e := range saved.events {
		if !s.ledger.Confirm(saved.tick, e.Type, e.Row) {
			s.announceEvent(e.Type, e.Row, predict.Happened)
		}
	}
	if len(saved.serverEvents) > 0 {
		l.OnServerEvents(saved.tick, saved.serverEvents)
	}
	s.ledger.Settle(saved.tick)
	if !saved.ended {
		return
	}
	s.ledger.Settle(math.MaxUint32)
	t.ended, t.final = true, t.confirmed
	l.leave(closing.Ended.Because("the match is over"), 2*l.Timeout)
	if l.OnEnd != nil {
		l.OnEnd(saved.result)
	}
}

func (s *simulator) announceEvent(t *schema.Type, lanes []int64, status predict.Status) {
	if s.local.OnRawEvent != nil {
		s.local.OnRawEvent(t, lanes, status)
	} else {
		s.local.Announce(t, lanes, status)
	}
}
