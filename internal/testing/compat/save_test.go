package compat

import (
	"testing"

	"github.com/tickwire/tickwire/internal/save/savegame"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/testing/compat/relic"
)

func describeSave(m *savegame.Match) (s sample) {
	match := sim.New(rules, sim.Setup{Config: m.Config})
	match.Load(m.State)
	s.add("match", "tick %d, seed %d, seats %v, saved by %d, next ID %d", match.Tick(), m.Seed, m.Seats, m.Saver, match.NewID())
	s.describe("match", match.World.(*relic.World))
	return s
}

func TestSaveSamples(t *testing.T) {
	eachSample(t, "save", savegame.Version, recordSave, func(t *testing.T, s sample, _ int) {
		m, err := savegame.Decode(rules, s.file(t))
		must(t, err)
		s.expect(t, "match", describeSave(m))
	})
}

func recordSave(t *testing.T) sample {
	r := busyRoom(t, nil)
	m := &savegame.Match{
		Seed: r.Setup.Seed, Config: r.Setup.Config, Saver: 2, State: sim.State{Tick: r.Sim().Tick(), Image: r.Sim().Image()},
		Seats: []savegame.Seat{{Seat: 1}, {Seat: 2}, {Seat: 3, Bot: true}},
	}
	data, err := savegame.Encode(rules, m)
	must(t, err)
	s := describeSave(m)
	s.addFile(data)
	return s
}
