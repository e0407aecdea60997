package replay

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/state/sim"
)

func TestAFileTellsWhoHadEachSeatAndWhen(t *testing.T) {
	long := "a" + strings.Repeat("é", maxPlayerName)
	const gapFrom, gapTo, last = 40, 50, 69
	played := []Stay{
		{Label{Bot: true}, 1, 1, 10},
		{Label{Name: "ann"}, 2, 5, 0},
		{Label{Name: long}, 1, 12, 45},
		{Label{Name: "bob"}, 3, 47, 69},
	}
	rules := newRules()
	setup := sim.Setup{Config: must(rules.PackConfig(nil))}
	var out bytes.Buffer
	s, r := sim.New(rules, setup), NewRecorder(&out, rules, setup)
	labels := map[uint16]Label{}
	r.Label = func(seat uint16) (string, bool) { return labels[seat].Name, labels[seat].Bot }
	for s.Start(); s.Tick() < last; {
		var turn sim.Turn
		for _, p := range played {
			if tick := s.Tick() + 1; tick >= p.From && (tick <= p.To || p.To == 0) {
				turn.Players = append(turn.Players, sim.Player{Seat: p.Seat, Joined: tick == p.From, Left: tick == p.To, Input: rules.Idle})
				labels[p.Seat] = p.Label
			}
		}
		slices.SortFunc(turn.Players, func(a, b sim.Player) int { return int(a.Seat) - int(b.Seat) })
		s.Step(&turn)
		if s.Tick() <= gapFrom || s.Tick() >= gapTo {
			r.Step(s, &turn)
		}
	}

	// What happened in the gap shows at its end.
	want := slices.Clone(played)
	want[2].Name, want[2].To, want[3].From = long[:maxPlayerName-1], gapTo, gapTo
	unfinished := slices.Clone(want)
	unfinished[3].To = 0
	if f := must(Open(bytes.Clone(out.Bytes()))); f.Last >= 69 || !slices.Equal(f.Stays, unfinished) {
		t.Errorf("cut short at tick %d, it has %+v", f.Last, f.Stays)
	}
	must(0, r.Close())
	if f := must(Open(out.Bytes())); f.Cut || !slices.Equal(f.Stays, want) {
		t.Errorf("it has %+v", f.Stays)
	}
}
