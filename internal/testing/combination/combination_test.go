package combination

import (
	"flag"
	"fmt"
	"log/slog"
	"strconv"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/gametest"
	"github.com/tickwire/tickwire/internal/testing/games/medley"
	"github.com/tickwire/tickwire/internal/testing/suite"
)

var (
	first = flag.Uint64("first", 1, "the first seed")
	seeds = flag.Uint64("seeds", 0, "how many seeds to try, if not the usual number")
)

// A scene is how the observer plays a game.
type scene struct {
	Link      string
	Transport client.Transport
	Thin      bool
	FPS       int
	Budget    int
	Workers   int
	Reused    bool // another player had the seat first
}

func pick[T any](dice *tickwire.Rand, choices ...T) T { return choices[dice.Int(len(choices))] }

func newScene(seed uint64) scene {
	dice := tickwire.NewRand(^seed)
	s := scene{
		Link: pick(&dice, "none", "home", "far", "far", "lossy", "world"), Transport: pick(&dice, client.UDP, client.UDP, client.WebSocket),
		Thin: dice.Int(4) == 0, FPS: pick(&dice, 30, 60, 144), Budget: pick(&dice, 0, 0, 0, 1500), Reused: dice.Int(2) == 0,
		Workers: pick(&dice, 1, 2),
	}
	if s.Link == "lossy" { // no stream gets through that
		s.Transport = client.UDP
	}
	return s
}

// calm reports whether the observer is sent everything, and seldom misses a snapshot.
func (s scene) calm() bool {
	return s.Budget == 0 && (s.Link == "none" || s.Transport == client.UDP && (s.Link == "home" || s.Link == "far"))
}

// starved reports whether entities often wait for room: in a small budget, or on a stream that stalls.
func (s scene) starved() bool {
	return s.Budget > 0 || s.Link == "world" && s.Transport == client.WebSocket
}

// eachSeed runs a subtest for each seed. Least returns the smallest of the counts that they are to add to.
func eachSeed(t *testing.T, test func(t *testing.T, seed uint64, checked *tally), least func(tally) int) {
	count := suite.Size[uint64](40, 200)
	if testing.Short() {
		count = 10
	}
	if *seeds > 0 {
		count = *seeds
	}
	var checked tally
	for seed := *first; seed < *first+count; seed++ {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			defer func() {
				if t.Failed() {
					t.Logf("%+v\n%v", newScene(seed), medley.NewSpec(seed))
				}
			}()
			test(t, seed, &checked)
		})
	}
	t.Logf("checked %+v", checked)
	if count >= 40 && least(checked) < 50 {
		t.Errorf("too little was checked: %+v", checked)
	}
}

func TestCombinations(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64, checked *tally) {
		spec, scene := medley.NewSpec(seed), newScene(seed)
		plain := play(t, seed, spec, scene, checked)
		spec.Noise = 77
		if noisy := play(t, seed, spec, scene, checked); !t.Failed() {
			compareDecoded(t, plain, noisy)
		}
	}, func(c tally) int {
		return min(c.Values, c.Handovers, c.Removals, c.Sparks, c.Shots, c.Snapshots, c.HiddenInputs)
	})
}

// A tally counts what the checks have covered. Passing proves nothing of what never happened.
type tally struct{ Values, Handovers, Removals, Sparks, Shots, Snapshots, HiddenInputs int }

// A run is one match, as the observer had it.
type run struct {
	*testing.T
	*tally
	spec     medley.Spec
	scene    scene
	log      *medley.Log
	match    *gametest.Match[medley.World, medley.Input]
	observer *gametest.Player[medley.World, medley.Input]
	tick     uint32 // the server's

	screen
	aiming
	decoded
}

func (r *run) failf(format string, args ...any) {
	if !r.Failed() {
		r.Errorf("at tick %d, noise %d: %s", r.tick, r.spec.Noise, fmt.Sprintf(format, args...))
	}
}

func newRun(t *testing.T, spec medley.Spec, scene scene, checked *tally) *run {
	return &run{T: t, tally: checked, spec: spec, scene: scene, log: medley.NewLog(), screen: newScreen(), aiming: newAiming(), decoded: newDecoded()}
}

func play(t *testing.T, seed uint64, spec medley.Spec, scene scene, checked *tally) *run {
	r := newRun(t, spec, scene, checked)
	game := spec.Game(r.log)
	step := game.Step
	game.ParallelVisible = seed%2 == 0
	game.Step = func(w *medley.World, f *medley.Frame) {
		if f.Complete() {
			r.tick = f.Tick()
			r.judge(f)
		} else {
			r.overhear(f)
		}
		step(w, f)
	}
	m := gametest.New(game, gametest.Options[medley.World, medley.Input]{
		Seed: seed, Budget: scene.Budget, Verify: true, Workers: scene.Workers, Log: slog.New(slog.DiscardHandler),
	})
	r.match = m
	if scene.Reused {
		before := m.Join(gametest.PlayerOptions{Thin: true})
		m.Run(2 * time.Second)
		before.Close()
		m.Run(300 * time.Millisecond)
	}
	r.observer = m.Join(gametest.PlayerOptions{
		Link: scene.Link, Transport: scene.Transport, Thin: scene.Thin, FPS: scene.FPS,
		Handlers: client.Handlers{OnEvent: r.heard, OnRemove: r.removed, OnCorrection: r.corrected},
	})
	enemy := m.Join(gametest.PlayerOptions{Thin: true, FPS: 30})
	if r.observer.Seat() != medley.Observer || enemy.Seat() != 2 {
		t.Fatalf("the seats are %d and %d (%v, %v)", r.observer.Seat(), enemy.Seat(), r.observer.Err(), m.Err())
	}
	enemy.OnFrame = func() { enemy.SetInput(medley.Input{Aim: 1}) }
	r.observer.OnFrame = func() {
		r.decode()
		r.watch()
		r.aim()
	}
	m.RunUntil(12*time.Second, t.Failed)
	if m.Err() != nil || r.observer.Err() != nil {
		r.failf("the match has %v, and the observer %v", m.Err(), r.observer.Err())
	}
	r.checkNothingWasLost()
	return r
}

// things returns a copy of every entity in a world.
func things(w *medley.World) map[medley.Ref]medley.Thing {
	all := map[medley.Ref]medley.Thing{}
	for table := range medley.Tables {
		for id, t := range w.Table(table).All() {
			all[medley.Ref{Table: table, ID: id}] = *t
		}
	}
	return all
}

// ahead reports whether the observer may draw a table's entities ahead of its snapshots.
func (r *run) ahead(table int) bool { return !r.scene.Thin && r.spec.Tables[table].Mode != 0 }

// guessed reports whether a thing is another player's shot, which the observer may have fired for them in
// its prediction. It can do that only while it has their inputs.
func (r *run) guessed(ref medley.Ref) bool {
	return r.ahead(ref.Table) && ref.Table == medley.Shots && ref.ID.Creator() != medley.Observer
}
