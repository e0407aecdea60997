package savegame

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/testing/games/realm"
	"github.com/tickwire/tickwire/internal/testing/games/yard"
)

var yardRules = sim.MustCompile(yard.Game)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// played returns a match on whose first tick one player joined.
func played(rules *sim.Rules, config any) *Match {
	setup := sim.Setup{Seed: 1<<63 + 7, Config: must(rules.PackConfig(config))}
	s := sim.New(rules, setup)
	s.Start()
	s.Step(&sim.Turn{Players: []sim.Player{{Seat: 2, Joined: true, Input: rules.Idle}}})
	return &Match{Seed: setup.Seed, Config: setup.Config, Seats: []Seat{{2, false}}, Saver: 2, State: s.State()}
}

func yardSave() []byte { return must(Encode(yardRules, played(yardRules, yard.Config{Crates: 3}))) }

// reseal returns a save with the checksum that its bytes now have.
func reseal(data []byte) []byte {
	data = slices.Clone(data[:max(len(data)-crc32.Size, 0)])
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func TestASaveLoadsWhole(t *testing.T) {
	save := yardSave()
	if again := must(Encode(yardRules, must(Decode(yardRules, save)))); !bytes.Equal(again, save) {
		t.Error("what was loaded saves as other bytes")
	}
}

func TestALaterBuildLoadsASaveOnlyIfNothingIsLost(t *testing.T) {
	// The earlier build had boxes where this one has crates.
	earlier, types := *yardRules, *yardRules.Types
	earlier.Types, types.Tables = &types, slices.Clone(types.Tables)
	i := slices.IndexFunc(types.Tables, func(t *schema.Table) bool { return t.Name == "Crates" })
	boxes := *types.Tables[i]
	boxes.Name, types.Tables[i] = "Boxes", &boxes
	save := must(Encode(&earlier, played(yardRules, yard.Config{Crates: 3})))
	if _, err := Decode(yardRules, save); !errors.Is(err, ErrBad) || !strings.Contains(err.Error(), "Boxes was removed") {
		t.Fatalf("got %v", err)
	}

	const newID = 100 << 16
	game := yard.Game
	game.Migrations = []tickwire.Migration{tickwire.Migrate("Boxes", func(old tickwire.Stored, w *yard.World) error {
		w.Crates.Add(newID, yard.Crate{Label: uint32(old.Field("Boxes").Len()), Weight: 1})
		return nil
	})}
	rules := sim.MustCompile(game)
	m := must(Decode(rules, save))
	s := sim.New(rules, sim.Setup{Config: m.Config})
	s.Load(m.State)
	if crate, next := s.World.(*yard.World).Crates.Get(newID), s.NewID(); s.Tick() != 1 || crate.Label != 3 || next <= newID {
		t.Errorf("at tick %d the crate is %+v, and the next ID %d", s.Tick(), crate, next)
	}
}

func TestWhatCannotBeLoadedSaysWhy(t *testing.T) {
	save, realmRules := yardSave(), sim.MustCompile(realm.Game)
	edited := func(edit func(*Match)) []byte {
		m := played(yardRules, nil)
		edit(m)
		return must(Encode(yardRules, m))
	}
	for want, data := range map[string][]byte{
		"does not start as a save": []byte("TWREPLAY and so on"),
		"damaged or cut short":     save[:len(save)/2],
		"a later release":          reseal(slices.Concat([]byte(magic), []byte{Version + 1}, save[len(magic)+1:])),
		`of the game "realm"`:      must(Encode(realmRules, played(realmRules, nil))),
		"more seats than":          edited(func(m *Match) { m.Seats[0].Seat = 5 }),
		"out of order":             edited(func(m *Match) { m.Seats = append(m.Seats, m.Seats[0]) }),
		"no person's seat":         edited(func(m *Match) { m.Seats[0].Bot = true }),
	} {
		if _, err := Decode(yardRules, data); !errors.Is(err, ErrBad) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, which does not say %q", err, want)
		}
	}
}

func TestNoFlippedBitCrashesALoad(*testing.T) {
	save := yardSave()
	for bit := range 8 * len(save) {
		flipped := slices.Clone(save)
		flipped[bit/8] ^= 0x80 >> (bit % 8)
		_, _ = Decode(yardRules, reseal(flipped))
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(yardSave())
	f.Fuzz(func(_ *testing.T, data []byte) { _, _ = Decode(yardRules, reseal(data)) })
}
