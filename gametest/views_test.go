package gametest_test

import (
	"bytes"
	"errors"
	"log/slog"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/gametest"
	"github.com/tickwire/tickwire/internal/testing/games/yard"
	"github.com/tickwire/tickwire/internal/testing/suite"
)

func TestAnEntityThatLeavesAndReturnsDuringAPauseIsHeldOnce(t *testing.T) {
	onStreamAndDatagrams(t, func(t *testing.T, o gametest.PlayerOptions) {
		for _, away := range []time.Duration{100 * time.Millisecond, time.Second, 4 * time.Second} {
			m, id, shown := newYard(t, yard.Game, yardOptions{}), tickwire.Seat(2).ID(), false
			notice := func(enter bool) func(string, tickwire.ID) {
				return func(_ string, which tickwire.ID) {
					if which == id {
						if shown == enter {
							t.Errorf("away %v: two notices in a row of enter=%v", away, enter)
						}
						shown = enter
					}
				}
			}
			o.OnEnter, o.OnLeave = notice(true), notice(false)
			ann := m.Join(o)
			m.Join(gametest.PlayerOptions{})
			leave := func(w *yard.World, _ *yard.Frame) { w.Walkers.Get(id).Pos = yard.At(0, 0) }
			back := yard.Walker{Owner: 2, Pos: yard.At(500, 520), Name: "changed"}
			m.Run(time.Second)

			ann.Pause()
			m.stage(leave)
			m.Run(away)
			m.stage(func(w *yard.World, _ *yard.Frame) { *w.Walkers.Get(id) = back })
			m.Run(200 * time.Millisecond)
			ann.Continue()
			m.Run(time.Second)
			if w := ann.World(); !shown || w.Walkers.Len() != 2 || *w.Walkers.Get(id) != back {
				t.Errorf("away %v: shown=%v, among %d: %v", away, shown, w.Walkers.Len(), w.Walkers.Get(id))
			}
			m.stage(leave)
			m.Run(time.Second)
			if shown || ann.World().Walkers.Len() != 1 {
				t.Errorf("away %v: it is still shown after leaving again", away)
			}
		}
	})
}

func TestAnEntityInAReusedSlotHasNothingOfTheOldOne(t *testing.T) {
	onStreamAndDatagrams(t, func(t *testing.T, o gametest.PlayerOptions) {
		o.Link = "far"
		for delay := range uint32(8) { // the swap falls on each tick of the second player's joining
			m := newYard(t, yard.Game, yardOptions{Seed: uint64(delay)})
			old, fresh := yard.Crate{Pos: yard.At(450, 450), Label: 7, Open: true, Weight: 50}, yard.Crate{Pos: yard.At(550, 550), Weight: 1}
			var oldID tickwire.ID
			m.stage(func(w *yard.World, f *yard.Frame) {
				oldID = f.NewID(tickwire.Nobody)
				w.Crates.Add(oldID, old)
			})
			watch := func(p *yardPlayer) *yardPlayer {
				p.OnFrame = func() {
					for id, c := range p.World().Crates.All() {
						if p.World().Crates.Len() > 1 || id == oldID && *c != old || id != oldID && *c != fresh {
							t.Fatalf("delay %d: seat %d draws %v as %v", delay, p.Seat(), id, *c)
						}
					}
				}
				return p
			}
			first := watch(m.Join(o))
			m.Run(time.Second)
			swap := m.Room().Tick() + 1 + delay
			m.always = func(w *yard.World, f *yard.Frame) {
				if f.Tick() == swap {
					w.Crates.Remove(oldID)
					w.Crates.Add(f.NewID(tickwire.Nobody), fresh)
				}
			}
			joiner := watch(m.Join(o))
			m.Run(2 * time.Second)
			for _, p := range []*yardPlayer{first, joiner} {
				if crates := &p.World().Crates; crates.Len() != 1 || crates.Get(oldID) != nil {
					t.Errorf("delay %d: seat %d does not hold just the new crate", delay, p.Seat())
				}
			}
		}
	})
}

func TestValidNamesArriveUnchangedAndOthersAreRefusedOrMended(t *testing.T) {
	m := newYard(t, yard.Game, yardOptions{Log: slog.New(slog.DiscardHandler)})
	ann, bob := m.Join(gametest.PlayerOptions{}), m.Join(gametest.PlayerOptions{Transport: client.UDP})
	seen := func() string {
		m.Run(500 * time.Millisecond)
		return bob.World().Walkers.Get(ann.Seat().ID()).Name
	}
	for _, name := range []string{"Дмитрий", "小龙", "👩‍🚀🐟", "Zoe\u0308", "", "<script>alert(1)</script>", strings.Repeat("é", 16)} {
		m.must(ann.Command(yard.Rename{Name: name}))
		if seen() != name {
			t.Errorf("%q arrived as %q", name, seen())
		}
	}
	for name, mended := range map[string]string{"a" + strings.Repeat("é", 16): "a" + strings.Repeat("é", 15), "a\xffb": "a?b"} {
		if err := ann.Command(yard.Rename{Name: name}); err == nil || !strings.Contains(err.Error(), "Name") {
			t.Errorf("sending %q: %v", name, err)
		}
		m.stage(func(w *yard.World, _ *yard.Frame) { w.Walkers.Get(ann.Seat().ID()).Name = name })
		if seen() != mended || ann.Err() != nil {
			t.Errorf("%q in the world arrived as %q (%v)", name, seen(), ann.Err())
		}
	}
}

func TestABadValueIsClampedAndItsFieldNamedOnce(t *testing.T) {
	for bad, want := range map[float64]float32{math.NaN(): 1, math.Inf(1): 100, math.Inf(-1): 1, 101: 100} {
		var log bytes.Buffer
		m := newYard(t, yard.Game, yardOptions{Config: yard.Config{Crates: 3}, Log: slog.New(slog.NewTextHandler(&log, nil))})
		m.always = func(w *yard.World, _ *yard.Frame) {
			for _, c := range w.Crates.All() {
				c.Weight = float32(bad)
			}
		}
		ann := m.Join(gametest.PlayerOptions{})
		m.Run(time.Second)
		for _, c := range ann.World().Crates.All() {
			if c.Weight != want {
				t.Errorf("%v arrived as %v", bad, c.Weight)
			}
		}
		if ann.World().Crates.Len() != 3 || strings.Count(log.String(), "Crates.Weight") != 1 {
			t.Errorf("%v: the log says %q", bad, &log)
		}
	}
}

func TestAPositionOutOfRangeIsClampedAndItsFieldNamed(t *testing.T) {
	onStreamAndDatagrams(t, func(t *testing.T, o gametest.PlayerOptions) {
		var log bytes.Buffer
		m := newYard(t, yard.Game, yardOptions{Log: slog.New(slog.NewTextHandler(&log, nil))})
		ann := m.Join(o)
		m.stage(func(w *yard.World, _ *yard.Frame) { w.Walkers.Get(1).Pos = yard.At(-5, 1<<20) })
		m.Run(time.Second)
		if got := ann.World().Walkers.Get(1).Pos; got != yard.At(0, yard.Size) || !strings.Contains(log.String(), "Walkers.Pos") {
			t.Errorf("it arrived at %v, and the log says %q", got, &log)
		}
	})
}

func TestUnchangedEntitiesCostNothing(t *testing.T) {
	suite.Long(t)
	onStreamAndDatagrams(t, func(t *testing.T, o gametest.PlayerOptions) {
		cost := func(crates uint16) int {
			m := newYard(t, yard.Game, yardOptions{Config: yard.Config{Crates: crates}})
			p := m.Join(o)
			m.Run(3 * time.Second)
			if p.Latest().Crates.Len() != int(crates) {
				t.Fatalf("the joiner has %d crates of %d", p.Latest().Crates.Len(), crates)
			}
			before := p.Stats().BytesDown
			m.Run(4 * time.Second)
			return p.Stats().BytesDown - before
		}
		if none, many := cost(0), cost(1000); many != none {
			t.Errorf("1000 still crates cost %d bytes, and none %d", many, none)
		}
	})
}

func TestATightBudgetFavoursPriorityAndStarvesNothing(t *testing.T) {
	onStreamAndDatagrams(t, func(t *testing.T, o gametest.PlayerOptions) {
		const budget, seconds, each = 2000, 10, 50
		m := newYard(t, yard.Game, yardOptions{Budget: budget})
		m.stage(func(w *yard.World, f *yard.Frame) {
			for i := range each {
				w.Crates.Add(f.NewID(tickwire.Nobody), yard.Crate{Pos: yard.At(512+i%2*yard.Reach, 512), Weight: 1})
				w.Lamps.Add(f.NewID(tickwire.Nobody), yard.Lamp{Pos: yard.Home()})
			}
		})
		m.always = func(w *yard.World, f *yard.Frame) {
			yard.Churn(w, f)
			for id, lamp := range w.Lamps.All() {
				rand := f.Rand(id)
				lamp.Label = uint32(rand.Uint64())
			}
		}
		p := m.Join(o)
		m.Run(3 * time.Second)
		labels, updates := map[tickwire.ID]uint32{}, map[string]int{}
		note := func(sort string, id tickwire.ID, label uint32) {
			if last, ok := labels[id]; ok && last != label {
				updates[sort]++
			}
			labels[id] = label
		}
		p.OnFrame = func() {
			for id, c := range p.Latest().Crates.All() {
				note(map[bool]string{true: "near", false: "far"}[c.Pos == yard.Home()], id, c.Label)
			}
			for id, lamp := range p.Latest().Lamps.All() {
				note("lamp", id, lamp.Label)
			}
		}
		before := p.Stats().BytesDown
		m.Run(seconds * time.Second)
		if rate := (p.Stats().BytesDown - before) / seconds; rate > budget*11/10 || rate < budget*3/4 {
			t.Errorf("a budget of %d gave %d bytes a second", budget, rate)
		}
		// There are twice as many lamps as near crates, and as far ones.
		if updates["lamp"] < 2*3*updates["near"] || updates["near"] < 2*updates["far"] || updates["far"] < each/2 {
			t.Errorf("the updates were %v", updates)
		}
		m.always = nil
		m.Run(2 * time.Second)
		if _, complete := p.LatestTick(); !complete {
			t.Error("the view did not converge")
		}
	})
}

func TestEntitiesAndEventsReachOnlyTheirAudience(t *testing.T) {
	onStreamAndDatagrams(t, func(t *testing.T, o gametest.PlayerOptions) {
		game := yard.Game
		game.Sees = func(w *yard.World, seat tickwire.Seat, id tickwire.ID) bool {
			c := w.Crates.Get(id)
			return c == nil || c.Open || seat != 2
		}
		m := newYard(t, game, yardOptions{})
		var heard [3][]any
		var players [3]*yardPlayer
		for i := range players {
			o.OnEvent = func(event any, _ bool) { heard[i] = append(heard[i], event) }
			players[i] = m.Join(o)
		}
		bell, whisper, bang, creak := yard.Bell{N: 1}, yard.Whisper{To: 3}, yard.Bang{Pos: yard.Home()}, yard.Creak{}
		m.stage(func(w *yard.World, f *yard.Frame) {
			w.Walkers.Get(3).Pos, creak.Crate = yard.At(0, 0), f.NewID(tickwire.Nobody)
			w.Crates.Add(creak.Crate, yard.Crate{Pos: yard.Home(), Weight: 1})
			w.Lamps.Add(f.NewID(tickwire.Nobody), yard.Lamp{Pos: yard.Home()})
			tickwire.Emit(f, bang)
			tickwire.Emit(f, bell)
			tickwire.Emit(f, creak)
			tickwire.Emit(f, whisper)
		})
		m.Run(time.Second)
		for i, want := range [][]any{{bang, bell, creak}, {bang, bell}, {bell, whisper}} {
			w := players[i].World()
			if !slices.Equal(heard[i], want) || (w.Crates.Len() == 1) != (i == 0) || w.Lamps.Len() != 1 {
				t.Errorf("seat %d heard %v, and sees %d crates and %d lamps", i+1, heard[i], w.Crates.Len(), w.Lamps.Len())
			}
		}
		m.stage(func(w *yard.World, _ *yard.Frame) { w.Crates.Get(creak.Crate).Open = true })
		m.Run(time.Second)
		if players[1].World().Crates.Len() != 1 || errors.Join(players[1].Err(), m.Err()) != nil {
			t.Error("the crate stayed hidden once Sees allowed it")
		}
	})
}

func TestStatisticsAccountForTrafficByKindTableAndField(t *testing.T) {
	m := newYard(t, yard.Game, yardOptions{Config: yard.Config{Crates: 20}})
	m.always = yard.Churn
	p := m.Join(gametest.PlayerOptions{Link: "rtt=100ms"})
	m.must(errors.Join(p.Command(yard.Add{}), p.Send(yard.Note{}), p.Send(yard.Note{})))
	m.Run(10 * time.Second)
	stats := m.Room().Stats()
	m.Room().Close("")
	m.Run(time.Second)

	sent := 0
	for _, volume := range stats.Sent {
		sent += int(volume.Bytes)
	}
	if sent != p.Stats().BytesDown || stats.Received["command"].Messages != 1 || stats.Received["message"].Messages != 2 {
		t.Errorf("the client got %d bytes, and the room counted %v and %v", p.Stats().BytesDown, stats.Sent, stats.Received)
	}
	if rtt := stats.Players[0].RTT; rtt < 95*time.Millisecond || rtt > 110*time.Millisecond {
		t.Errorf("the round trip is given as %v", rtt)
	}
	// 20 random labels of four bytes, 200 times, are nearly all of it.
	crates := stats.Tables[2]
	if labels := crates.Fields["Label"]; crates.Name != "Crates" || labels < 16_000 || labels > crates.Bytes ||
		crates.Bytes > stats.Sent["snapshot"].Bytes || crates.Fields["Pos"] > labels/10 {
		t.Errorf("the tables are %+v", stats.Tables)
	}
}
