package gametest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/gametest"
	"github.com/tickwire/tickwire/internal/testing/games/course"
	"github.com/tickwire/tickwire/internal/testing/games/rink"
	"github.com/tickwire/tickwire/internal/testing/suite"
)

func TestOwnActionShowsOnTheNextFrame(t *testing.T) {
	forEach(t, "%s", []string{"none", "home", "far", "world"}, func(t *testing.T, link string) {
		r := newCourse(t, gametest.PlayerOptions{Link: link, Transport: client.UDP})
		r.player.SetInput(course.Input{Move: 1, Fire: true})
		r.frames(1)
		if x, shots := r.drawnX(), r.player.World().Shots.Len(); x <= 0 || shots != 1 {
			t.Errorf("the runner is drawn at %v with %d shots", x, shots)
		}
		r.wantEvents(0, 1, 0, 0)
		if r.runner().Pos.X != 0 {
			t.Error("the server has the input already, so this shows nothing")
		}
	})
}

func TestNothingRollsBackOnALosslessLink(t *testing.T) {
	suite.Long(t)
	onBothTransports(t, func(t *testing.T, datagrams bool) {
		for _, c := range []struct {
			link          string
			fps, sendRate int
			drift         float64
		}{
			{"none", 60, 30, 0}, {"rtt=5ms", 60, 60, 0.001}, {"rtt=60ms", 144, 30, -0.01}, {cleanLink, 30, 30, 0.001},
			{cleanLink, 60, 10, 0.01}, {"rtt=150ms,jitter=15ms", 60, 30, 0.001}, {"rtt=500ms", 50, 20, 0},
		} {
			if testing.Short() && c.fps != 30 {
				continue
			}
			t.Run(fmt.Sprint(c), func(t *testing.T) {
				r := newCourse(t, gametest.PlayerOptions{Link: c.link, Transport: over(datagrams), FPS: c.fps, Drift: c.drift},
					func(g *courseGame) { g.SendRate = c.sendRate })
				other := r.Join(gametest.PlayerOptions{Link: c.link})
				const shots = 100
				random := tickwire.NewRand(1)
				for i := range 2 * shots {
					input := course.Input{Move: int8(random.Int(3) - 1), Fire: i%2 == 0}
					r.player.SetInput(input)
					other.SetInput(course.Input{Move: -input.Move})
					r.Run(110 * time.Millisecond)
				}
				r.player.SetInput(course.Input{})
				r.Run(2 * time.Second)
				if stats := r.player.Stats(); stats.Rollbacks != 0 || stats.Resyncs != 0 || r.lateInputs() != 0 {
					t.Errorf("%d rollbacks, %d resyncs, %d late inputs", stats.Rollbacks, stats.Resyncs, r.lateInputs())
				}
				r.wantEvents(0, shots, shots, 0)
				wantNear(t, "the drawn runner", r.drawnX(), r.runner().Pos.X.Float(), 0)
			})
		}
	})
}

func TestASurpriseRollsBackOnceAndKeepsNewerInputs(t *testing.T) {
	r := newCourse(t, gametest.PlayerOptions{Link: cleanLink})
	r.player.SetSwitches(client.Switches{NoSmoothing: true})
	r.player.SetInput(course.Input{Move: 1})
	r.frames(2)
	r.command(course.Meddle{ID: r.id(), Shift: 1000 * fixed.One})
	jumps := 0
	drawn := r.record(time.Second, r.drawnX)
	for i := 1; i < len(drawn); i++ {
		moved := drawn[i] - drawn[i-1]
		if moved > 1000 {
			moved, jumps = moved-1000, jumps+1
		}
		wantNear(t, "a frame's motion", moved, stride, 0.1*stride)
	}
	if rollbacks := r.player.Stats().Rollbacks; rollbacks != 1 || jumps != 1 {
		t.Errorf("%d rollbacks and %d jumps, want one of each", rollbacks, jumps)
	}
}

func TestEachTableIsDrawnAtItsOwnMoment(t *testing.T) {
	r := newCourse(t, gametest.PlayerOptions{Link: "rtt=60ms"})
	other := r.Join(gametest.PlayerOptions{})
	r.player.SetInput(course.Input{Move: 1})
	other.SetInput(course.Input{Move: 1})
	r.Run(time.Second)
	// Everything moves at one speed, so the server's world says where each thing is at any tick.
	at := func(pos fixed.Vec2, tick float64) float64 {
		return pos.X.Float() + stride*(tick-float64(r.Room().Tick()))
	}
	for range 30 {
		r.frames(1)
		server, drawn, theirs := r.World(), r.player.World(), other.Seat().ID()
		past, present := r.player.Ticks()
		if now := float64(r.Room().Tick()); past >= now || present <= now {
			t.Fatalf("at tick %v the player draws %v and %v", now, past, present)
		}
		wantNear(t, "the own runner", r.drawnX(), at(r.runner().Pos, present), 0.1)
		wantNear(t, "the other runner", drawn.Runners.Get(theirs).Pos.X.Float(), at(server.Runners.Get(theirs).Pos, past), 0.1)
		wantNear(t, "the target", r.drawnTarget(course.Mover).Float(), at(server.Targets.Get(course.Mover).Pos, past), 0.1)
		wantNear(t, "the comet", drawn.Comets.Get(course.Halley).Pos.X.Float(), at(server.Comets.Get(course.Halley).Pos, present), 0.1)
	}
}

func TestPredictingEverythingUsesTheOthersInputs(t *testing.T) {
	r := newTrial(t, rink.Game, gametest.PlayerOptions{Link: cleanLink, Transport: client.UDP})
	other := r.Join(gametest.PlayerOptions{Link: cleanLink})
	r.Run(time.Second)
	before := r.player.Stats().Rollbacks
	other.SetInput(rink.Input{Move: 1, Horn: true})
	r.Run(2 * time.Second)

	_, present := r.player.Ticks()
	drawn, id := r.player.World(), other.Seat().ID()
	want := r.World().Skaters.Get(id).Pos.X.Float() + stride*(present-float64(r.Room().Tick()))
	wantNear(t, "the other skater", drawn.Skaters.Get(id).Pos.X.Float(), want, 0.1)
	wantNear(t, "the world's own clock", float64(drawn.Clock), present, 1)
	if rollbacks := r.player.Stats().Rollbacks - before; rollbacks != 1 {
		t.Errorf("one change of input caused %d rollbacks", rollbacks)
	}
	r.wantEvents(1, 0, 0, 0)
}

func TestExtrapolationEndsAfterAQuarterOfASecond(t *testing.T) {
	r := newCourse(t, gametest.PlayerOptions{Link: "rtt=60ms", Transport: client.UDP})
	r.player.SetLink("loss=100%")
	r.Run(time.Second)
	latest, drawn := r.player.Latest(), r.player.World()
	for name, beyond := range map[string]fixed.Num{
		"comet":  drawn.Comets.Get(course.Halley).Pos.X - latest.Comets.Get(course.Halley).Pos.X,
		"target": drawn.Targets.Get(course.Mover).Pos.X - latest.Targets.Get(course.Mover).Pos.X,
	} {
		wantNear(t, "the way that the "+name+" was carried", beyond.Float(), course.Speed/4, 0.1)
	}
	if r.player.Stats().FrozenFrames == 0 {
		t.Error("no frame counts as frozen")
	}
}

// pressToPicture returns how many frames pass from a press until it shows.
func pressToPicture(r courseTrial) (frames float64) {
	start := r.drawnX()
	r.player.SetInput(course.Input{Move: 1})
	for ; r.drawnX() == start && frames < 100; frames++ {
		r.frames(1)
	}
	r.player.SetInput(course.Input{})
	return frames
}

func TestAFixedInputDelayHoldsInputsBack(t *testing.T) {
	forEach(t, "%s", []string{"none", cleanLink}, func(t *testing.T, link string) {
		forEach(t, "%d ticks", []int{0, 3, 8}, func(t *testing.T, delay int) {
			r := newCourse(t, gametest.PlayerOptions{Link: link}, func(g *courseGame) { g.InputDelay = delay })
			wantNear(t, "the frames from press to picture", pressToPicture(r), float64(delay+1), 0)
			r.Run(time.Second)
			if stats := r.player.Stats(); stats.Rollbacks+stats.Resyncs != 0 {
				t.Errorf("%+v", stats)
			}
		})
	})
}

func TestAnAdaptiveInputDelayFollowsTheLink(t *testing.T) {
	r := newCourse(t, gametest.PlayerOptions{Link: "rtt=10ms"}, func(g *courseGame) { g.InputDelay, g.MaxInputDelay = 1, 4 })
	for _, c := range []struct {
		link  string
		delay float64
	}{{"rtt=10ms", 1}, {"rtt=250ms", 4}, {"rtt=10ms", 1}} {
		r.player.SetLink(c.link)
		r.Run(10 * time.Second)
		wantNear(t, "the delay on "+c.link, float64(r.player.Stats().InputDelay)/float64(courseTick), c.delay, 0.25)
		wantNear(t, "the frames from press to picture", pressToPicture(r), c.delay+1, 1)
	}
}

func TestWithoutPredictionThePlayerWaitsForTheServer(t *testing.T) {
	r := newCourse(t, gametest.PlayerOptions{Link: cleanLink})
	r.player.SetSwitches(client.Switches{NoPrediction: true})
	r.frames(1)
	if frames := pressToPicture(r); frames < 9 {
		t.Errorf("the press showed after %v frames, which is less than a round trip", frames)
	}
	r.tap()
	r.RunUntil(time.Second, func() bool { return len(r.happened) > 0 })
	r.frames(2)
	if r.player.World().Shots.Len() != 1 {
		t.Error("the event came before its shot was drawn")
	}
	r.Run(time.Second)
	r.wantEvents(1, 0, 0, 0)
}
