package native

import (
	"encoding/binary"
	"math"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/clients/bridge"
	parade "github.com/tickwire/tickwire/internal/testing/games/parade/game"
)

// last returns the last notice that matches.
func last(t *testing.T, notices []notice, match func(notice) bool) notice {
	t.Helper()
	for i := len(notices) - 1; i >= 0; i-- {
		if match(notices[i]) {
			return notices[i]
		}
	}
	t.Fatalf("the notice is not among %d", len(notices))
	return notice{}
}

func TestAPressIsJudgedByTheLastFrame(t *testing.T) {
	game := parade.Game
	game.Config, game.Rewind = &parade.Config{Crowd: 1}, time.Second
	var seen, now atomic.Pointer[parade.Marcher]
	game.Step = func(w *parade.World, f *tickwire.Frame[parade.World, parade.Input]) {
		if f.Complete() && f.Input(1).Wave && seen.Load() == nil {
			for id, marcher := range f.SeenBy(1).Crowd.All() {
				now.Store(new(*w.Crowd.Get(id)))
				seen.Store(new(*marcher))
			}
		}
		parade.Game.Step(w, f)
	}
	l := New(game)
	h := open(t, l, "url", serveGame(t, game), "link", "rtt=100ms")
	must(t, l.Start(h, Join))
	var crowd notice
	for range 100 {
		crowd = last(t, frames(t, l, h, ofKind(ticks)), func(n notice) bool { return n.kind == bridge.Sheet && n.a == 2 })
	}
	must(t, l.SetInput(h, []float64{0, 0, 1}))
	frames(t, l, h, func(notice) bool { return seen.Load() != nil })

	lane := func(i int) float64 { return math.Float64frombits(binary.LittleEndian.Uint64([]byte(crowd.body[8*i:]))) }
	off := func(m *parade.Marcher) float64 { return math.Hypot(m.Pos.X.Float()-lane(1), m.Pos.Y.Float()-lane(2)) }
	if off(seen.Load()) > 0.01 || off(now.Load()) < 1 {
		t.Errorf("the frame is %.3f from what SeenBy gave, and %.3f from the present", off(seen.Load()), off(now.Load()))
	}
}

func TestAPeerIsToldThatItsSeatWasItsOwn(t *testing.T) {
	l, url := New(parade.Game), serveGame(t, parade.Game)
	join := func(options ...string) Handle {
		h := open(t, l, append(options, "url", url, "seats", "2", "relay_only", "true", "timeout", "1")...)
		must(t, l.Start(h, JoinPeers))
		return h
	}
	stays := join()
	room := last(t, frames(t, l, stays, ofKind(lobby)), ofKind(lobby)).body
	seated := func(n notice) bool { return n.kind == bridge.Seated && n.a != 0 }

	before := frames(t, l, join("room", room), seated, stays) // and then it is heard no more
	token := last(t, before, ofKind(bridge.Token)).body
	after := frames(t, l, join("room", room, "resume", token), seated, stays)
	if first, again := last(t, before, seated), last(t, after, seated); first.b != 0 || again.b != 1 || again.a != first.a {
		t.Errorf("it was told of seat %d with %d, and then of seat %d with %d", first.a, first.b, again.a, again.b)
	}
}
