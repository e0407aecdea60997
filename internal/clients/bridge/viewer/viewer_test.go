package viewer

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/internal/clients/bridge"
	"github.com/tickwire/tickwire/internal/save/replay"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/testing/games/yard"
)

// The recording has no turns from the first of these ticks to the second.
const gapFrom, gapTo, lastTick = 150, 170, 200

// whispering has one walker go a unit right on each tick, and whispers to it on each.
func whispering() tickwire.Game[yard.World, yard.Input] {
	game := yard.Game
	game.Step = func(w *yard.World, f *yard.Frame) {
		yard.Game.Step(w, f)
		w.Walkers.Get(1).Pos.X = fixed.Num(f.Tick()) * fixed.One
		w.Walkers.Get(1).Name = "Zoë"
		tickwire.Emit(f, yard.Whisper{To: 1})
	}
	return game
}

func record(t *testing.T) []byte {
	rules, err := sim.Compile(whispering())
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	config, _ := rules.PackConfig(nil) // Compile has checked the default
	s, recorder := sim.New(rules, sim.Setup{Config: config}), replay.NewRecorder(&file, rules, sim.Setup{Config: config})
	for s.Start(); s.Tick() < lastTick; {
		turn := sim.Turn{Players: []sim.Player{{Seat: 1, Joined: s.Tick() == 0, Input: rules.Idle}}}
		s.Step(&turn)
		if s.Tick() <= gapFrom || s.Tick() >= gapTo {
			recorder.Step(s, &turn)
		}
	}
	_ = recorder.Close() // a buffer does not fail
	return file.Bytes()
}

// A host reads a viewer's notices, as a page does.
type host struct{ *Viewer }

func newHost(game tickwire.Game[yard.World, yard.Input]) host {
	return host{New(sim.MustCompile(game))}
}

func (h host) load(file []byte) uint32 {
	copy(h.Buffer(uint32(len(file))), file)
	return h.Load(uint32(len(file)))
}

func (h host) bodies(size uint32, kind bridge.Kind) (bodies [][]byte) {
	for data := h.Buffer(0)[:size]; len(data) > 0; {
		n := binary.LittleEndian.Uint32(data[12:])
		if bridge.Kind(binary.LittleEndian.Uint32(data)) == kind {
			bodies = append(bodies, data[bridge.HeaderSize:][:n])
		}
		data = data[bridge.HeaderSize+(n+bridge.Align-1)/bridge.Align*bridge.Align:]
	}
	return bodies
}

func numbers(body []byte) (values []float64) {
	for word := range slices.Chunk(body, 8) {
		values = append(values, math.Float64frombits(binary.LittleEndian.Uint64(word)))
	}
	return values
}

// x returns where the walker is drawn. Its sheet has an ID and an owner before that.
func (h host) x() float64 {
	return fixed.Num(numbers(h.bodies(h.World(), bridge.Sheet)[1])[2]).Float()
}

func TestThePictureFollowsTheMomentAndWaitsOutAGap(t *testing.T) {
	h := newHost(whispering())
	if got := numbers(h.bodies(h.load(record(t)), bridge.Answer)[0]); !slices.Equal(got, []float64{0, lastTick, 20, 0}) {
		t.Fatalf("Load answered %v", got)
	}
	for _, c := range [][2]float64{{2, 2}, {2.25, 2.25}, {120.5, 120.5}, {160, gapFrom}, {gapTo, gapTo}, {999, lastTick}} {
		if failures := h.bodies(h.Play(c[0], 1), bridge.Closed); failures != nil || h.x() != c[1] {
			t.Errorf("played to %v, it draws %v, not %v (%q)", c[0], h.x(), c[1], failures)
		}
	}
	for _, c := range [][2]float64{{7, 7}, {160, gapFrom}, {180, 180}, {101, 101}} {
		if size := h.Seek(uint32(c[0])); size != 0 || h.x() != c[1] {
			t.Errorf("sent to %v, it draws %v, not %v", c[0], h.x(), c[1])
		}
	}
	if seats := numbers(h.bodies(h.Seats(), bridge.Answer)[0]); !slices.Equal(seats, []float64{1}) {
		t.Errorf("the seats are %v", seats)
	}
}

func TestPlayersComeWithTheirStaysAndTheGamesNamesForThem(t *testing.T) {
	h := newHost(whispering())
	if stays := h.bodies(h.load(record(t)), bridge.Answer)[1:]; len(stays) != 2 || !slices.Equal(numbers(stays[0]), []float64{1, 1, 0, 0}) {
		t.Errorf("the stays are %v", stays)
	}
	h.Seek(5)
	if names := h.bodies(h.Seats(), bridge.Answer)[1:]; len(names) != 1 || string(names[0]) != "Zoë" {
		t.Errorf("the names are %q", names)
	}
}

func TestASeatHearsOnlyWhatWasMeantForIt(t *testing.T) {
	h := newHost(whispering())
	h.load(record(t))
	if own, others := len(h.bodies(h.Play(10, 1), bridge.Event)), len(h.bodies(h.Play(20, 2), bridge.Event)); own != 10 || others != 0 {
		t.Errorf("in ten ticks seat 1 heard %d whispers, and seat 2 heard %d", own, others)
	}
}

func TestFailuresAreTold(t *testing.T) {
	h := newHost(yard.Game)
	expect := func(size uint32, want string) {
		t.Helper()
		if got := string(bytes.Join(h.bodies(size, bridge.Closed), nil)); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
	expect(h.load([]byte("a shopping list")), "not a replay")
	h.load(record(t))
	expect(h.Play(5, 1), "tick 1 has another hash")
}

func TestOtherRulesAreVerifiedUntilAHashDiffers(t *testing.T) {
	for want, game := range []tickwire.Game[yard.World, yard.Input]{yard.Game, whispering()} {
		h := newHost(game)
		rebuilt := *h.types
		rebuilt.Rules++
		h.rules.Types = &rebuilt
		h.load(record(t))
		failures := h.bodies(h.Play(5, 1), bridge.Closed)
		if got := numbers(h.bodies(h.Verified(), bridge.Answer)[0]); failures != nil || got[0] != float64(want) {
			t.Errorf("verified is %v, want %d: %q", got, want, failures)
		}
	}
}
