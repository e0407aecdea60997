package room_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/internal/netcode/room/roomtest"
	"github.com/tickwire/tickwire/internal/netcode/session"
	glide "github.com/tickwire/tickwire/internal/testing/games/glide/game"
	"github.com/tickwire/tickwire/internal/transport/netsim"
)

// A handover is a match of glide in which two players move right all along, and the first changes client.
type handover struct {
	*roomtest.Rig[glide.World, glide.Input]
	thin, full *roomtest.Peer[glide.World, glide.Input]

	halts, honks int // by the first player, on the server
	heard        int // honks, by their clients
}

var rightward = glide.Input{Move: fixed.Vec2{X: fixed.One}}

// startHandover plays for a time, and then has the full client connect.
func startHandover(t *testing.T, after time.Duration, datagrams bool) *handover {
	h := &handover{}
	game := glide.Game
	game.Rate, game.SendRate = 60, 20
	game.Step = func(w *glide.World, f *tickwire.Frame[glide.World, glide.Input]) {
		if g := w.Gliders.Get(1); g != nil && f.Complete() {
			input := f.Players()[0].Input
			h.halts += int(1 - input.Move.X/fixed.One)
			if input.Honk && !g.Honking {
				h.honks++
			}
		}
		glide.Game.Step(w, f)
	}
	game.Init = func(w *glide.World, f *tickwire.Frame[glide.World, glide.Input]) {
		w.Motes.Add(f.NewID(0), glide.Mote{})
	}
	game.Visible = func(_ *glide.World, s tickwire.Sighting) bool { return s.Table != "Motes" }
	h.Rig = roomtest.New(t, game, options{})
	link, err := netsim.Parse("rtt=150ms")
	must(t, err)
	client := session.Options{Handlers: session.Handlers{
		OnEvent: func(any, bool) { h.heard++ },
	}}
	h.thin = h.Attach(roomtest.PeerOptions{Options: client, User: "ann", Profile: link, Record: true})
	h.thin.SetInput(rightward)
	h.Attach(roomtest.PeerOptions{}).SetInput(rightward)
	h.Run(after)

	h.halts = 0
	packer := h.Rules.NewInputPacker()
	client.From = &session.Handover{Welcome: h.thin.Traffic()[0].Data, Input: packer.Pack(nil, rightward)}
	h.full = h.Attach(roomtest.PeerOptions{Options: client, User: "ann", Profile: link, Datagrams: datagrams})
	return h
}

// eachHandover tries each sort of connection, at each tick between two snapshots.
func eachHandover(t *testing.T, test func(*testing.T, *handover)) {
	for _, datagrams := range []bool{false, true} {
		for _, after := range []time.Duration{2000, 2020, 2040} {
			t.Run(fmt.Sprint("datagrams=", datagrams, ",after=", int(after)), func(t *testing.T) {
				test(t, startHandover(t, after*time.Millisecond, datagrams))
			})
		}
	}
}

func TestAHandoverLosesNoInput(t *testing.T) {
	eachHandover(t, func(t *testing.T, h *handover) {
		const taps = 3
		for range taps {
			h.full.SetInput(glide.Input{Move: rightward.Move, Honk: true})
			h.full.SetInput(rightward)
		}
		h.Run(time.Second)
		h.full.TakePicture(0)
		h.Run(time.Second)
		if h.halts != 0 || h.honks != taps || h.heard != taps {
			t.Errorf("the player stood still for %d ticks; of %d taps the server had %d, and the client told of %d",
				h.halts, taps, h.honks, h.heard)
		}
	})
}

func TestAFullClientGoesOnFromTheThinOnesLastSnapshot(t *testing.T) {
	eachHandover(t, func(t *testing.T, h *handover) {
		for !h.full.Ready() {
			h.Run(h.Stride)
		}
		first, _ := h.full.LatestTick()
		if w := h.full.Latest(); w.Gliders.Len() != 2 || w.Motes.Len() != 0 || h.World().Motes.Len() != 1 {
			t.Errorf("its first snapshot has %d gliders of 2, and %d hidden motes", w.Gliders.Len(), w.Motes.Len())
		}
		h.Run(time.Second)
		if last, _ := h.thin.LatestTick(); first != last {
			t.Errorf("the thin client had tick %d last, and the full one had %d first", last, first)
		}
	})
}

func TestAHandoverShowsNoJump(t *testing.T) {
	eachHandover(t, func(t *testing.T, h *handover) {
		// A page's thin client draws on after its connection has gone. This one stops, so a line stands in for it.
		const ticksAFrame = 0.6
		tick, _ := h.thin.Ticks()
		at := func(p *roomtest.Peer[glide.World, glide.Input], seat tickwire.ID) float64 {
			return p.World().Gliders.Get(seat).Pos.X.Float()
		}
		own, other := at(h.thin, 1), at(h.thin, 2)
		for frames := 0; !h.full.TakePicture(tick); frames++ {
			if frames > 40 {
				t.Fatal("the full client is late to draw")
			}
			h.Run(h.Stride)
			tick, own, other = tick+ticksAFrame, own+ticksAFrame, other+ticksAFrame
		}
		for frame := range 300 {
			h.Run(h.Stride)
			nowOwn, nowOther := at(h.full, 1), at(h.full, 2)
			if speed := (nowOther - other) / ticksAFrame; speed < 0.7 || speed > 1.3 {
				t.Errorf("on frame %d the other player moves at %.2f times their speed", frame, speed)
			}
			if speed := (nowOwn - own) / ticksAFrame; speed < 0 || speed > 3 {
				t.Errorf("on frame %d the player moves at %.2f times their speed", frame, speed)
			}
			own, other = nowOwn, nowOther
		}
		if interpolated, predicted := h.full.Ticks(); predicted-interpolated < 9 {
			t.Errorf("the player is drawn at tick %v, and others at %v", predicted, interpolated)
		}
	})
}
