package gametest_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/gametest"
	"github.com/tickwire/tickwire/internal/testing/games/ferry"
	"github.com/tickwire/tickwire/internal/testing/suite"
)

type ferryPlayer = gametest.Player[ferry.World, ferry.Input]

// newFerry returns a match in which the first player watches the second, who stands on something.
func newFerry(on tickwire.ID, options gametest.PlayerOptions, onTick func(*ferry.World, uint32)) (
	m *gametest.Match[ferry.World, ferry.Input], watcher, rider *ferryPlayer,
) {
	m = gametest.New(ferry.Game, gametest.Options[ferry.World, ferry.Input]{OnTick: onTick, Verify: true})
	options.Transport = client.UDP
	watcher, rider = m.Join(options), m.Join(gametest.PlayerOptions{})
	watcher.SetInput(ferry.Input{Look: rider.Seat()})
	rider.SetInput(ferry.Input{On: on})
	m.Run(2 * time.Second)
	return m, watcher, rider
}

func TestARiderIsDrawnFixedToItsCarrier(t *testing.T) {
	suite.Long(t)
	for _, on := range []tickwire.ID{ferry.RaftID, ferry.CartID} {
		for _, options := range []gametest.PlayerOptions{{Link: "far"}, {Link: "lossy"}, {Link: "lossy", Thin: true}} {
			t.Run(fmt.Sprint(on, options.Link, options.Thin), func(t *testing.T) {
				m, watcher, rider := newFerry(on, options, nil)
				var worst, worstTurn fixed.Num
				watcher.OnFrame = func() {
					w := watcher.World()
					raft, other := w.Rafts.Get(ferry.RaftID), w.Passengers.Get(rider.Seat().ID())
					worst = max(worst, other.Pos.Dist(raft.Pos.Add(raft.Rot.Rotate(ferry.Aboard))))
					facing := fixed.AxisAngle(fixed.V3(0, 1, 0), other.Yaw).Rotate(fixed.V3(1, 0, 0))
					worstTurn = max(worstTurn, facing.Dist(raft.Rot.Rotate(fixed.V3(1, 0, 0))))
				}
				m.Run(10 * time.Second)
				// Extrapolating magnifies the wire's rounding, which is 8 mm.
				if m.Err() != nil || worst == 0 || worst > fixed.One/16 || worstTurn > fixed.One/100 {
					t.Errorf("the rider slid by %v m and turned by %v radians: %v", worst, worstTurn, m.Err())
				}
			})
		}
	}
}

func TestSeenByHasRidersWhereTheyWereDrawnAndTheyLeaveSmoothly(t *testing.T) {
	var saw, drew []fixed.Vec3
	m, watcher, rider := newFerry(ferry.CartID, gametest.PlayerOptions{Link: "rtt=150ms", FPS: 144}, func(w *ferry.World, _ uint32) {
		if me := w.Passengers.Get(1); me != nil {
			saw = append(saw, me.Saw)
		}
	})
	watcher.OnFrame = func() { drew = append(drew, watcher.World().Passengers.Get(rider.Seat().ID()).Pos) }
	m.Run(time.Second)
	saw = nil
	m.Run(time.Second)
	rider.SetInput(ferry.Input{})
	m.Run(2 * time.Second)
	for i, seen := range saw {
		if !slices.Contains(drew, seen) {
			t.Fatalf("on tick %d of %d SeenBy had the rider at %v, where it was never drawn", i, len(saw), seen)
		}
	}
	for i := 1; i < len(drew); i++ {
		if step := drew[i].Dist(drew[i-1]); step > fixed.One/10 {
			t.Fatalf("the rider jumped by %v m on frame %d", step, i)
		}
	}
	if last := m.World().Passengers.Get(rider.Seat().ID()).Pos; len(saw) == 0 || drew[len(drew)-1].Dist(last) > fixed.One/64 {
		t.Errorf("having left, the rider is at %v and is drawn at %v", last, drew[len(drew)-1])
	}
}
