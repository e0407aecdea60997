package gametest_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/gametest"
	"github.com/tickwire/tickwire/internal/testing/games/course"
	"github.com/tickwire/tickwire/internal/testing/games/empty"
	"github.com/tickwire/tickwire/internal/testing/games/yard"
	"github.com/tickwire/tickwire/internal/testing/suite"
	"github.com/tickwire/tickwire/server"
)

func TestAGameOfEmptyStructsPlaysOnEveryLink(t *testing.T) {
	suite.Long(t)
	type room = server.Room[empty.World, empty.Input]
	hooks := server.Hooks[empty.World, empty.Input]{
		Message: func(r *room, from tickwire.Seat, nod any) { _ = r.Send(from, nod) },
	}
	onStreamAndDatagrams(t, func(t *testing.T, o gametest.PlayerOptions) {
		for _, o.Link = range []string{"none", "far", "lossy"} {
			for _, o.Thin = range []bool{false, true} {
				heard := 0
				o.OnEvent = func(any, bool) { heard++ }
				o.OnMessage = func(tickwire.Seat, any) { heard++ }
				m := gametest.New(empty.Game, gametest.Options[empty.World, empty.Input]{Verify: true, Bots: 1, Hooks: hooks})
				p := m.Join(o)
				p.OnFrame = func() { p.SetInput(empty.Input{}) }
				m.Run(5 * time.Second)
				err := errors.Join(p.Command(empty.Poke{}), p.Send(empty.Nod{}))
				m.Run(20 * time.Second)
				err = errors.Join(err, m.Err(), p.Err())
				if w := p.World(); err != nil || heard != 2 || w.Marks.Len() != 2 || w.Tokens.Len() != 1 {
					t.Errorf("%s, thin %v: heard %d, with %d marks and %d tokens: %v",
						o.Link, o.Thin, heard, w.Marks.Len(), w.Tokens.Len(), err)
				}
			}
		}
	})
}

func TestAGameOfEmptyStructsPlaysInEveryMode(t *testing.T) {
	suite.Long(t)
	game := empty.Game
	game.Rewind = 0
	if _, err := gametest.EveryMode(game, gametest.EveryModeOptions{Link: "far"}); err != nil {
		t.Error(err)
	}
}

func TestAConditionMayUseTheRoom(t *testing.T) {
	m := newYard(t, yard.Game, yardOptions{})
	asked := 0
	m.RunUntil(time.Second, func() bool {
		asked++
		return m.Room().Tick() >= 10 || asked == 100_000
	})
	if m.Room().Tick() != 10 {
		t.Errorf("after %d rounds the clock stands at %v", asked, m.Elapsed())
	}

	turns := yard.Game
	turns.Rate = 0
	m = newYard(t, turns, yardOptions{})
	added := m.RunUntil(time.Second, func() bool {
		m.must(m.Room().Command(yard.Add{N: 1}))
		return m.World().Sum >= 3
	})
	if !added {
		t.Error("a turn-based room did not act on the condition's commands")
	}
}

func TestAPrimeRateIsSentOften(t *testing.T) {
	for _, rate := range []int{61, 127} {
		game := course.Game
		game.Rate = rate
		m := gametest.New(game, gametest.Options[course.World, course.Input]{Verify: true})
		p := m.Join(gametest.PlayerOptions{Link: "home"})
		m.Run(10 * time.Second)
		if n := p.Stats().Snapshots; n < 200 || n > 310 || m.Err() != nil {
			t.Errorf("a rate of %d gives %d snapshots in 10 seconds (%v)", rate, n, m.Err())
		}
	}
}

func TestAStaleConnectionDoesNotEvictANewerOne(t *testing.T) {
	onStreamAndDatagrams(t, func(t *testing.T, o gametest.PlayerOptions) {
		m := newYard(t, yard.Game, yardOptions{})
		o.Identity.User = "ann"
		stale := m.Join(o)
		stale.SetLink("loss=100%")
		current := m.Join(o)
		m.Run(10 * time.Second)
		stale.SetLink("")
		m.Run(5 * time.Second)
		current.Cut()
		m.Run(5 * time.Second)
		if !errors.Is(stale.Err(), tickwire.ErrReplaced) || current.Err() != nil {
			t.Errorf("the stale client has %v, and the one in use %v", stale.Err(), current.Err())
		}
	})
}

func TestRollbacksAreCountedAcrossConnections(t *testing.T) {
	m := gametest.New(course.Game, gametest.Options[course.World, course.Input]{})
	p := m.Join(gametest.PlayerOptions{Link: "rtt=100ms"})
	var last client.Stats
	p.OnFrame = func() {
		now := p.Stats()
		if now.Rollbacks < last.Rollbacks || now.Replayed < last.Replayed {
			t.Fatalf("the figures went from %+v to %+v", last, now)
		}
		last = now
	}
	for range 3 {
		m.Run(time.Second)
		_ = m.Room().Command(course.Meddle{ID: p.Seat().ID(), Shift: 1 << 40})
		m.Run(time.Second)
		p.Cut()
	}
	if last.Rollbacks < 3 {
		t.Errorf("three surprises made %d rollbacks", last.Rollbacks)
	}
}

// The room's ticks wrap around, and its origin moves several times, under a player who predicts and aims.
func TestAnOldRoomPlaysOn(t *testing.T) {
	suite.Long(t)
	const born, maxCount, seconds = 1<<32 - 8000, 6000, 250
	onStreamAndDatagrams(t, func(t *testing.T, o gametest.PlayerOptions) {
		game, age := course.Game, uint64(born)
		game.Bot = func(*tickwire.Bot) func(*course.World) course.Input {
			return func(*course.World) course.Input { return course.Input{Move: 1} }
		}
		game.Step = func(w *course.World, f *tickwire.Frame[course.World, course.Input]) {
			course.Game.Step(w, f)
			dice := f.Rand(0) // a client that counts from elsewhere mispredicts this
			for _, runner := range w.Runners.All() {
				runner.Presses = uint16(dice.Uint64())
			}
			if !f.Complete() {
				return
			}
			age++
			if f.Age() != age || f.Tick() != uint32(age) {
				t.Fatalf("tick %d came as %d, aged %d", age, f.Tick(), f.Age())
			}
		}
		m := gametest.New(game, gametest.Options[course.World, course.Input]{Bots: 1, ResumeWindow: -1})
		m.MakeOld(born, maxCount)
		var breaks, hits int
		o.Link, o.OnConnection = "rtt=60ms", func(connected bool) {
			if !connected {
				breaks++
			}
		}
		o.OnEvent = func(event any, predicted bool) {
			if probed, ok := event.(course.Probed); ok && probed.Hit && !predicted {
				hits++
			}
		}
		o.OnConfirm = func(event any) { o.OnEvent(event, false) }
		p := m.Join(o)
		m.Run(seconds * time.Second)

		before, bot := p.Stats().Rollbacks, m.World().Runners.Get(1).Pos.X
		m.Run(2 * time.Second)
		rollbacks := p.Stats().Rollbacks - before
		p.SetInput(course.Input{Probe: true, At: p.World().Targets.Get(course.Mover).Pos.X})
		m.Run(time.Second)
		if p.Err() != nil || breaks != 3 || rollbacks > 0 || hits != 1 || m.World().Runners.Get(1).Pos.X == bot {
			t.Errorf("%d reconnections, %d rollbacks and %d hits (%v)", breaks, rollbacks, hits, p.Err())
		}
		if ran := float64(age - born); math.Abs(ran-m.Elapsed().Seconds()*60) > 1 {
			t.Errorf("%v ticks ran in %v", ran, m.Elapsed())
		}
		latest, _ := p.LatestTick()
		drawn, predicted := p.Ticks()
		if now := m.Room().Tick(); now != uint32(age) || now-latest > 10 || math.Abs(drawn-float64(now))+math.Abs(predicted-float64(now)) > 30 {
			t.Errorf("at tick %d the client has %d, and draws %v and %v", now, latest, drawn, predicted)
		}
	})
}

func TestEveryGuessedInputCountsAsLate(t *testing.T) {
	m := gametest.New(course.Game, gametest.Options[course.World, course.Input]{})
	p := m.Join(gametest.PlayerOptions{Transport: client.UDP})
	m.Run(time.Second)
	before := m.Room().Stats().Players[0]
	p.Pause()
	m.Run(4 * time.Second)
	p.Continue()
	p.Cut()
	m.Run(time.Second)
	after := m.Room().Stats().Players[0]
	late, onTime := after.InputsLate-before.InputsLate, after.InputsOnTime-before.InputsOnTime
	if late < 235 || late+onTime != 300 {
		t.Errorf("of 300 ticks, 240 in silence, %d were late and %d on time", late, onTime)
	}
}

func TestAnEntityMayHaveAnyIDThatACommandCanCarry(t *testing.T) {
	m := newYard(t, yard.Game, yardOptions{})
	p := m.Join(gametest.PlayerOptions{})
	for _, id := range []tickwire.ID{0, 65535, 1<<52 - 1} {
		m.stage(func(w *yard.World, f *yard.Frame) {
			w.Lamps.Add(id, yard.Lamp{})
			w.Lamps.Add(f.NewID(tickwire.Seat(id)), yard.Lamp{})
		})
		m.Run(time.Second)
		if lamps := &p.World().Lamps; lamps.Get(id) == nil || lamps.Len() != m.World().Lamps.Len() {
			t.Errorf("with the ID %v, the client has %d of %d lamps (%v)", id, lamps.Len(), m.World().Lamps.Len(), p.Err())
		}
	}
}
