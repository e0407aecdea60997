package combination

import (
	"log/slog"
	"slices"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/netcode/room"
	"github.com/tickwire/tickwire/internal/netcode/room/roomtest"
	"github.com/tickwire/tickwire/internal/netcode/session"
	"github.com/tickwire/tickwire/internal/testing/games/medley"
	"github.com/tickwire/tickwire/internal/transport/netsim"
)

// A takeover is a run in which the observer starts with the thin client, as a page does, and goes on with the full one.
type takeover struct {
	*run
	rig   *roomtest.Rig[medley.World, medley.Input]
	truth map[uint32]map[medley.Ref]medley.Thing // by tick
}

type peer = *roomtest.Peer[medley.World, medley.Input]

func TestTheFullClientTakesOver(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64, checked *tally) {
		spec, scene := medley.NewSpec(seed), newScene(seed)
		spec.Noise, scene.Thin = 77, false
		k := takeover{run: newRun(t, spec, scene, checked), truth: map[uint32]map[medley.Ref]medley.Thing{}}
		k.open()
		thin, full := k.handOver(seed)
		k.shoot(full)
		if k.log.Holders != 1 {
			k.failf("the step saw the observer join %d times", k.log.Holders)
		}
		if left, _ := thin.LatestTick(); scene.calm() {
			k.checkEventsSince(left)
		}
	}, func(c tally) int { return min(c.Values, c.Sparks, c.Shots) })
}

func (k *takeover) open() {
	game := k.spec.Game(k.log)
	step := game.Step
	game.Step = func(w *medley.World, f *medley.Frame) {
		if f.Complete() {
			k.tick = f.Tick()
			k.judge(f)
			defer func() { k.truth[k.tick] = things(w) }()
		}
		step(w, f)
	}
	k.rig = roomtest.New(k.T, game, room.Options{Budget: k.scene.Budget, Log: slog.New(slog.DiscardHandler)})
}

// handOver plays with a thin client for a few seconds, and returns once a full one draws in its place.
func (k *takeover) handOver(seed uint64) (thin, full peer) {
	link, err := netsim.Parse(k.scene.Link)
	if err != nil {
		k.Fatal(err)
	}
	first := roomtest.PeerOptions{User: "observer", Profile: link, Record: true}
	first.OnEvent = k.heard
	second := first
	second.Datagrams = k.scene.Transport == client.UDP
	if k.scene.Link == "lossy" { // no stream gets through that
		first.Profile.Loss = 0
	}
	thin = k.rig.Attach(first)
	k.rig.Attach(roomtest.PeerOptions{})
	dice := tickwire.NewRand(seed)
	for frames := 200 + dice.Int(100); frames > 0 || !thin.Ready(); frames-- {
		k.advance(thin)
	}

	k.arrived = nil
	second.From = &session.Handover{Welcome: thin.Traffic()[0].Data, Input: k.rig.Rules.Idle}
	full = k.rig.Attach(second)
	// A page's thin client draws on after its connection has gone. This one stops, so a line stands in for it.
	for tick, _ := thin.Ticks(); !full.TakePicture(tick); tick += k.rig.Stride.Seconds() * float64(k.spec.Rate) {
		k.advance(full)
	}
	return thin, full
}

// shoot clicks five times a second, from the full client's very first frame.
func (k *takeover) shoot(full peer) {
	for frame := range uint16(400) {
		in := medley.Input{Frame: frame, Fire: frame%20 == 0}
		if in.Fire {
			drawn := things(full.World())
			interpolated, _ := full.Ticks()
			k.clicks[frame] = click{drawn: drawn, interpolated: interpolated}
		}
		full.SetInput(in)
		k.advance(full)
	}
}

// advance runs a frame, and checks that a client holds what the observer may have, and no more.
func (k *takeover) advance(c peer) {
	k.rig.Run(k.rig.Stride)
	if k.rig.Err != nil || c.Err() != nil || k.tick > uint32(60*k.spec.Rate) {
		k.Fatalf("at tick %d the room has %v, and the observer %v", k.tick, k.rig.Err, c.Err())
	}
	tick, complete := c.LatestTick()
	if !c.Ready() || slices.Contains(k.arrived, tick) {
		return
	}
	k.arrived = append(k.arrived, tick)
	if !complete {
		return
	}
	held := things(c.Latest())
	for ref, want := range k.truth[tick] {
		k.Values++
		got, has := held[ref]
		if has != k.spec.Shows(ref.Table, &want) || has && (got.Life != want.Life || (got.Secret != 0) != k.spec.Tells(ref.Table, &want)) {
			k.failf("the observer has %v (%v) as\n%+v, and the server as\n%+v", ref, has, got, want)
		}
		delete(held, ref)
	}
	if len(held) > 0 {
		k.failf("the observer still has %+v", held)
	}
}
