package mesh

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	duel "github.com/tickwire/tickwire/examples/duel/game"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/predict"
	"github.com/tickwire/tickwire/internal/state/bitio"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/transport"
)

// forge sends one member a packet from another, with any run of the sender's inputs.
func forge(from, to *Mesh, run run) {
	p := *from.members.find(to.ID)
	p.acked = from.membership.own.held // so that the packet ends with "no run"
	var honest, w bitio.Writer
	honest.Bits(0b11, 2)
	from.packets.writeProgress(&honest, &p)
	n := honest.Len() - 1
	w.Copy(honest.Bytes(), n)
	w.Bool(true)
	writeRun(&w, duelRules, run, uint32(from.clock.position))
	p.conn.SendUnreliable(w.Bytes())
}

func otherThan(r *tickInput) tickInput {
	row := slices.Clone(r.row)
	row[len(row)-1] ^= 1
	return tickInput{row: row}
}

func TestAPeerThatBreaksTheRulesIsDroppedWithAReason(t *testing.T) {
	offences := map[string]func(bad, to *Mesh){
		"far beyond": func(bad, to *Mesh) {
			forge(bad, to, run{bad.membership.own.held + 1000, []tickInput{{row: duelRules.Idle}}})
		},
		"contradictory": func(bad, to *Mesh) {
			forge(bad, to, run{bad.membership.own.held - 5, []tickInput{otherThan(bad.membership.own.at(bad.membership.own.held - 5))}})
		},
		"no such type": func(bad, to *Mesh) {
			forge(bad, to, run{bad.membership.own.held + 1, []tickInput{{duelRules.Idle, []byte{0, 1, 0x40}}}})
		},
		"ends too soon": func(bad, to *Mesh) { bad.members.find(to.ID).conn.SendUnreliable([]byte{0xc0}) },
		"unexpected":    func(bad, to *Mesh) { bad.members.send(bad.members.find(to.ID), []byte{99}) },
		"too many requests": func(bad, to *Mesh) {
			for range 50 {
				bad.transfer.ask(bad.members.find(to.ID))
			}
		},
		"would undo": func(bad, to *Mesh) {
			entries := bad.membership.entries()
			entries[1].end(5, 0)
			w := newControl(kindCommit)
			w.Bits(0, 32)
			writeDepartures(w, nil)
			writeEntries(w, duelRules, entries)
			bad.members.send(bad.members.find(to.ID), w.Bytes())
		},
	}
	for want, offend := range offences {
		t.Run(want, func(t *testing.T) {
			tb := newTable(3, nil)
			tb.run(300)
			offend(tb.members[2], tb.members[0])
			tb.run(120)
			agree(t, 400, tb.members[:2]...)
			for _, id := range []ID{1, 2} {
				if why := tb.drops[id]; len(why) != 1 || !strings.Contains(why[0].Text, want) {
					t.Errorf("member %d was told %v", id, why)
				}
			}
			if err := tb.members[2].Err(); !errors.Is(err, closing.Kicked) || !strings.Contains(err.Error(), want) {
				t.Errorf("the offender was told %v", err)
			}
		})
	}
}

// twoFaced is a connection on which the packets of a member hold other inputs than it plays.
type twoFaced struct {
	transport.Conn
	from, to *Mesh
	after    uint32
	lying    bool
}

func (c *twoFaced) SendUnreliable(msg []byte) {
	if c.lying {
		c.Conn.SendUnreliable(msg)
		return
	}
	lie := c.from.membership.own.between(nil, c.from.members.find(c.to.ID).acked+1, c.from.membership.own.held)
	for i := range lie.inputs {
		if lie.first+uint32(i) > c.after {
			lie.inputs[i] = otherThan(&lie.inputs[i])
		}
	}
	c.lying = true
	forge(c.from, c.to, lie)
	c.lying = false
}

func TestAPeerThatTellsEachADifferentInputIsDropped(t *testing.T) {
	for victim := range 2 {
		tb := newTable(3, nil)
		tb.run(300)
		bad, to := tb.members[2], tb.members[victim]
		p := bad.members.find(to.ID)
		p.conn = &twoFaced{Conn: p.conn, from: bad, to: to, after: bad.membership.own.held}
		tb.run(600)
		agree(t, 800, tb.members[:2]...)
		if why := tb.drops[1]; len(why) != 1 || !strings.Contains(why[0].Text, "contradictory") || tb.members[0].membership.seatOf(3) != 0 {
			t.Errorf("member 1 was told %v", why)
		}
	}
}

func TestAPeerThatWithholdsInputsIsDropped(t *testing.T) {
	tb := newTable(3, nil)
	tb.run(100)
	tb.members[2].clock.inputDelay, tb.members[2].clock.adapted = -50, tb.now.Add(time.Hour)
	tb.run(30 * duel.Rate)
	agree(t, 300, tb.members[:2]...)
	if why := tb.drops[1]; len(why) != 1 || why[0].Code != closing.TooSlow {
		t.Errorf("member 1 was told %v", why)
	}
}

func TestPeersThatAllStopAtOnceDropNobody(t *testing.T) {
	tb := newTable(3, nil)
	tb.run(100)
	_ = tb.members[0].Update(tb.now) // so that nothing is left on its way to it
	tb.now = tb.now.Add(time.Minute)
	tb.run(100)
	agree(t, 190, tb.members...)
	if len(tb.drops) > 0 {
		t.Errorf("they dropped %v", tb.drops)
	}
}

func TestEachTickGetsTheInputsThatWereSetAndNoTapIsLost(t *testing.T) {
	var attacks, lefts int
	tb := newTable(2, func(o *Options) {
		o.Bot = 0
		if o.ID == 2 {
			o.OnTick = func(_ uint32, turn *sim.Turn, _ schema.Image) {
				packer := duelRules.NewInputPacker()
				if in := packer.Unpack(turn.Players[0].Input).(*duel.Input); in.Attack {
					attacks++
				} else if in.X < 0 {
					lefts++
				}
			}
		}
	})
	tb.run(30)
	for range 10 {
		tb.members[0].SetInput(duel.Input{Attack: true})
		tb.members[0].SetInput(duel.Input{})
		tb.run(5)
	}
	tb.members[0].SetInput(duel.Input{X: -1})
	from := tb.members[0].membership.own.held
	tb.run(20)
	tb.members[0].SetInput(duel.Input{})
	held := int(tb.members[0].membership.own.held - from)
	tb.run(20)
	if attacks != 10 || lefts != held {
		t.Errorf("%d attacks, and left on %d ticks of %d", attacks, lefts, held)
	}
}

func TestAnotherBuildIsRefusedAndTheMatchGoesOn(t *testing.T) {
	for want, edit := range map[string]func(*schema.Schema){
		"different schemas": func(s *schema.Schema) { s.Hash++ },
		"different rules":   func(s *schema.Schema) { s.Rules++ },
	} {
		tb := newTable(2, nil)
		rules, types := *duelRules, *duelRules.Types
		edit(&types)
		rules.Types = &types
		tb.add(must(New(&rules, Options{ID: 3}, tb.now)))
		tb.run(60)
		if err := tb.members[2].Err(); !errors.Is(err, closing.Mismatch) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v", err)
		}
		agree(t, 50, tb.members[:2]...)
	}
}

func TestImpossibleOptionsAreRefused(t *testing.T) {
	for want, options := range map[string]Options{
		"may not be zero":  {},
		"no such seat":     {ID: 1, Seat: 5},
		"must be a player": {ID: 1, Role: Referee, Terms: &Terms{}},
		"1 to 4 players":   {ID: 1, Terms: &Terms{Players: 5}},
		"a window":         {ID: 1, Terms: &Terms{Window: MaxWindow + 1}},
		"an input delay":   {ID: 1, Terms: &Terms{InputDelay: -1}},
		"is not a Config":  {ID: 1, Terms: &Terms{Config: 7}},
	} {
		if _, err := New(duelRules, options, time.Time{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestTheFounderMayStartWithWhoeverIsThere(t *testing.T) {
	tb := newTable(2, func(o *Options) {
		if o.Terms != nil {
			o.Terms.Players, o.Terms.Bots = 0, 8
		}
	})
	tb.run(600)
	if tb.members[0].Ready() {
		t.Fatal("it started unasked")
	}
	tb.members[0].Start()
	tb.run(60)
	agree(t, 50, tb.members...)
	if tb.members[1].Latest().(*duel.World).Fighters.Len() != duel.MaxFighters {
		t.Errorf("the seats are %v", tb.members[1].Seatings())
	}
}

func TestOnRemoveAloneHearsOfAFighterWhoLeaves(t *testing.T) {
	var removed []tickwire.ID
	tb := newTable(3, func(o *Options) {
		if o.ID == 1 {
			o.OnRemove = func(table string, id tickwire.ID) {
				if table == "Fighters" {
					removed = append(removed, id)
				}
			}
		}
	})
	tb.run(30)
	tb.members[2].Close(closing.Left.Because(""))
	tb.run(60)
	if want := []tickwire.ID{tickwire.Seat(3).ID()}; !slices.Equal(removed, want) {
		t.Errorf("it heard of %v, want %v", removed, want)
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	tb := newTable(4, func(o *Options) { o.OnRawEvent = func(*schema.Type, []int64, predict.Status) {} })
	for _, m := range tb.members {
		m.local.terms.InputDelay, m.local.terms.MaxInputDelay = 0, 0 // so that even perfect pipes cause rollbacks
	}
	frame := func() {
		tb.run(1)
		tb.members[0].World()
	}
	for range 60 * duel.Rate { // until each tick of the ring has held events
		frame()
	}
	before := tb.members[0].Stats().Rollbacks
	if n := testing.AllocsPerRun(1000, frame); n != 0 || tb.members[0].Stats().Rollbacks == before {
		t.Errorf("%v allocations a tick, over %d rollbacks", n, tb.members[0].Stats().Rollbacks-before)
	}
}

// BenchmarkRollback compares going back eight ticks in a fight of four with running those ticks.
func BenchmarkRollback(b *testing.B) {
	const ticks = 8
	tb := newTable(4, nil)
	tb.run(20 * duel.Rate)
	m := tb.members[0]
	m.World() // so that the correction is smoothed too
	present := m.timeline.sim.Tick()
	b.Run("rollback", func(b *testing.B) {
		for b.Loop() {
			m.timeline.invalidate(present - ticks + 1)
			m.simulator.rollBack(present - ticks)
		}
	})

	// The same ticks, so that the work of the rules is the same. Putting the world back is not timed.
	var turns [ticks]sim.Turn
	for i := range turns {
		turns[i].Players = slices.Clone(m.timeline.gather(present - ticks + 1 + uint32(i)).Players)
	}
	var inRules time.Duration
	steps := func(b *testing.B, rules *sim.Rules, timed *time.Duration) {
		s, total := sim.New(rules, m.local.setup), time.Duration(0)
		for b.Loop() {
			s.Restore(present-ticks, m.timeline.at(present-ticks).image)
			start := time.Now()
			for i := range turns {
				s.Step(&turns[i])
			}
			total += time.Since(start)
		}
		if timed != nil {
			total = *timed
		}
		b.ReportMetric(float64(total)/float64(b.N), "ns/op")
	}
	b.Run("steps", func(b *testing.B) { steps(b, duelRules, nil) })

	// Game.Step alone, without the rounding that is part of every tick on every machine.
	timed := duel.Game
	timed.Step = func(w *duel.World, f *tickwire.Frame[duel.World, duel.Input]) {
		start := time.Now()
		duel.Game.Step(w, f)
		inRules += time.Since(start)
	}
	b.Run("rules", func(b *testing.B) { steps(b, sim.MustCompile(timed), &inRules) })
}
