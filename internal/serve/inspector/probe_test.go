package inspector

import (
	"bytes"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/netcode/room"
	"github.com/tickwire/tickwire/internal/save/replay"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/testing/games/yard"
)

// A stage is a room of the yard in virtual time, with two bots.
type stage struct {
	*probe
	t     testing.TB
	now   time.Time
	steps int // that its earlier OnStep saw
}

func turnedOn() *Inspector {
	in := &Inspector{}
	in.Handler()
	return in
}

func newStage(t testing.TB, in *Inspector, crates uint16) *stage {
	return stageOf(t, in, yard.Game, crates)
}

func stageOf(t testing.TB, in *Inspector, game tickwire.Game[yard.World, yard.Input], crates uint16) *stage {
	rules, err := sim.Compile(game)
	check(t, err)
	config, err := rules.PackConfig(yard.Config{Crates: crates})
	check(t, err)
	s := &stage{t: t, now: time.Unix(0, 0)}
	s.probe = newProbe(in, room.New(rules, room.Options{
		Setup: sim.Setup{Seed: 1, Config: config}, Bots: 2, Saves: true, Log: slog.New(slog.DiscardHandler),
		OnStep: func(*sim.Sim, *sim.Turn) { s.steps++ },
	}))
	s.run(1)
	return s
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s *stage) run(ticks uint32) {
	for end := s.Sim().Tick() + ticks; s.Sim().Tick() < end; {
		next, err := s.Advance(s.now)
		check(s.t, err)
		s.now = next
	}
}

// download plays the room's replay, which must end in the room's present state.
func (s *stage) download() (first uint32, size int) {
	s.t.Helper()
	pieces, err := s.replay()
	check(s.t, err)
	data := bytes.Join(pieces, nil)
	file, err := replay.Open(data)
	check(s.t, err)
	player, err := replay.NewPlayer(s.Sim().Rules, file)
	check(s.t, err)
	check(s.t, player.Verify())
	if file.Cut || file.Last != s.Sim().Tick() || player.Sim.Image().Hash() != s.Sim().Image().Hash() {
		s.t.Errorf("the replay ends at tick %d of %d, and cut is %v", file.Last, s.Sim().Tick(), file.Cut)
	}
	if from := s.report().ReplayFrom; from != file.First {
		s.t.Errorf("the replay starts at tick %d, and the report says %d", file.First, from)
	}
	return file.First, len(data)
}

func TestAReplayHoldsTheRoomSoFarEachTimeItIsAskedFor(t *testing.T) {
	s := newStage(t, turnedOn(), 10)
	for _, ticks := range []uint32{0, 130, 0, 7} {
		s.run(ticks)
		if first, _ := s.download(); first != 0 {
			t.Errorf("it starts at tick %d", first)
		}
	}
	if s.steps != 138 {
		t.Errorf("the room's own OnStep saw %d ticks", s.steps)
	}
}

// A room that survives a panic goes on with a new simulation.
func TestAReplayGoesOnAfterAPanic(t *testing.T) {
	game, failing := yard.Game, false
	game.Step = func(w *yard.World, f *yard.Frame) {
		yard.Game.Step(w, f)
		if failing {
			failing = false
			panic("once")
		}
	}
	s := stageOf(t, turnedOn(), game, 10)
	s.run(5)
	failing = true
	s.run(5)
	if first, _ := s.download(); first != 0 || s.Stats().Panics != 1 {
		t.Errorf("it starts at tick %d, after %d panics", first, s.Stats().Panics)
	}
}

func TestOnlyAFewSmallRoomsRecordUnwatched(t *testing.T) {
	if newStage(t, &Inspector{}, 10).recording != nil {
		t.Error("a room records with the inspector off")
	}
	in := turnedOn()
	rooms := []*stage{newStage(t, in, maxUnwatchedLanes/4)}
	for range maxUnwatched + 1 {
		rooms = append(rooms, newStage(t, in, 10))
	}
	var firsts []uint32
	for _, s := range rooms {
		s.run(4)
		s.report()
		s.run(5)
		first, _ := s.download()
		firsts = append(firsts, first)
	}
	if !slices.Equal(firsts, []uint32{5, 0, 0, 0, 0, 5}) || in.unwatched.Load() != 0 {
		t.Errorf("the replays start at %v, and %d slots are taken", firsts, in.unwatched.Load())
	}
}

func TestARecordingDropsItsOldestPartWhenFull(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out long runs")
	}
	s := newStage(t, turnedOn(), 20_000)
	s.Bots = 0 // who would take most of the time
	s.watch()
	for range 60 { // each adds a whole state
		s.run(1)
		s.recording.cut()
	}
	if first, size := s.download(); first <= 1 || size > recordingBytes+segmentBytes || size < recordingBytes/2 {
		t.Errorf("the replay starts at tick %d, and has %d bytes", first, size)
	}
}

func TestTheMedianOfAnEvenNumberLiesBetweenTheMiddleTwo(t *testing.T) {
	for want, values := range map[spread][]float64{{7, 7}: {7}, {105, 200}: {200, 10}, {3, 9}: {9, 1, 3}, {4, 9}: {9, 1, 3, 5}} {
		if got := spreadOf(values); got != want {
			t.Errorf("%v gave %+v", values, got)
		}
	}
}

func TestTheRoomsOwnBotsAreInNoFigureOfTraffic(t *testing.T) {
	s := newStage(t, turnedOn(), 10)
	s.run(40)
	r := s.report()
	if all := s.Stats(); all.Sent["snapshot"].Bytes == 0 || all.Tables[1].Fields["Pos"] == 0 {
		t.Fatalf("the bots were sent nothing: %+v", all)
	}
	if r.Connected != 0 || len(r.Sent)+len(r.Received) != 0 {
		t.Errorf("%d are connected, and were sent %v", r.Connected, r.Sent)
	}
	for _, table := range r.Tables {
		if table.Bytes != 0 || slices.Max(append(slices.Collect(maps.Values(table.Fields)), 0)) != 0 {
			t.Errorf("a table has cost %+v", table)
		}
	}
}

func TestAStillAnswersAsTheRoomDidAtItsTick(t *testing.T) {
	s := newStage(t, turnedOn(), 40)
	s.run(10)
	kept, err := s.still()
	check(t, err)
	queries := []stateQuery{{table: 1}, {seat: 1, table: 1}, {seat: 2, table: 2, offset: 16}, {seat: 4}}
	var then []state
	for _, q := range queries {
		live, err := s.state(q)
		check(t, err)
		then = append(then, inOrder(live))
	}
	s.run(30)
	for i, q := range queries {
		if got, err := kept.state(q); err != nil || !reflect.DeepEqual(inOrder(got), then[i]) {
			t.Errorf("%+v: got %+v, with %v; want %+v", q, got, err, then[i])
		}
	}
	for range maxStills + 1 {
		s.in.hold(&still{})
	}
	if s.in.findStill(1) != nil || s.in.findStill(2) == nil || len(s.in.stills) != maxStills {
		t.Errorf("it holds %d stills", len(s.in.stills))
	}
}

// inOrder sorts the dots, some of which come from a map.
func inOrder(s state) state {
	for _, table := range s.Tables {
		slices.SortFunc(table.Dots, func(a, b dot) int { return slices.Compare(a[:], b[:]) })
	}
	return s
}

func TestCellsShowEachKindOfFieldAndWhatIsWithheld(t *testing.T) {
	digit := schema.Field{Kind: schema.Int, Max: 9}
	layout := schema.NewLayout([]schema.Field{
		{Name: "Name", Kind: schema.String, Len: 3},
		{Name: "Hand", Kind: schema.List, Len: 3, Fields: []schema.Field{digit}},
		{Name: "Team", Kind: schema.Seats},
		{Name: "Cheats", Kind: schema.Bool, Server: true},
		{Name: "Board", Kind: schema.Array, Len: 100, Fields: []schema.Field{digit}},
	})
	row := make([]int64, len(layout.Lanes))
	copy(row, []int64{2, 'h', 'i', 0, 2, 7, 8, 0, 0b101, 1, 0, 0, 0, 0, 0, 0, 1})
	board := string(bytes.Repeat([]byte("0, "), maxCell/3)) + "…"
	want := []cell{{`"hi"`, false}, {"7, 8", false}, {"{1 3 33}", false}, {"true", true}, {board, false}}
	if got := cellsOf(layout, row, schema.AllParts); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestTimingATickAllocatesNothingAndGivesPercentiles(t *testing.T) {
	s := newStage(t, &Inspector{}, 0)
	s.Took(time.Hour) // which the ring forgets
	for i := range time.Duration(300) {
		s.run(1)
		s.Took((i + 1) * time.Microsecond)
		s.Took(time.Hour) // no tick ran
	}
	want := room.TickTime{Median: 250 * time.Microsecond, P99: 299 * time.Microsecond, Max: 300 * time.Microsecond}
	if got := s.TickTime(100); got != want || s.Stats().TickTime.Max != want.Max {
		t.Errorf("got %+v, and in all %+v", got, s.Stats().TickTime)
	}
	plain := testing.AllocsPerRun(50, func() { s.run(1) })
	if timed := testing.AllocsPerRun(50, func() { s.run(1); s.Took(time.Millisecond) }); timed > plain {
		t.Errorf("a timed tick allocates %v times, and a plain one %v", timed, plain)
	}
}

func BenchmarkTick(b *testing.B) {
	for _, recording := range []bool{false, true} {
		b.Run("recording="+strconv.FormatBool(recording), func(b *testing.B) {
			s := newStage(b, &Inspector{}, 3000)
			if recording {
				s.watch()
			}
			for b.Loop() {
				s.run(1)
			}
		})
	}
}

func BenchmarkState(b *testing.B) {
	s := newStage(b, &Inspector{}, 3000)
	s.run(100)
	for b.Loop() {
		_, err := s.state(stateQuery{seat: 1, table: 2})
		check(b, err)
	}
}

func TestAViewTellsApartEntitiesOfOneIDInTwoTables(t *testing.T) {
	s := newStage(t, &Inspector{}, 0)
	const id = 1 << 20
	s.Sim().World.(*yard.World).Lamps.Add(id, yard.Lamp{})            // seen from anywhere
	s.Sim().World.(*yard.World).Crates.Add(id, yard.Crate{Weight: 1}) // too far away
	s.run(3)
	got, err := s.state(stateQuery{seat: 1})
	check(t, err)
	if crates, lamps := got.Tables[2], got.Tables[3]; crates.Count != 1 || crates.Held != 0 || lamps.Held != 1 {
		t.Errorf("the crates are %+v, and the lamps %+v", crates, lamps)
	}
}
