package gametest_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	duel "github.com/tickwire/tickwire/examples/duel/game"
	"github.com/tickwire/tickwire/gametest"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/save/replay"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/testing/games/zoo"
	"github.com/tickwire/tickwire/internal/testing/suite"
	"github.com/tickwire/tickwire/internal/transport/netsim"
)

type (
	duelPeers = gametest.PeerMatch[duel.World, duel.Input]
	duelPeer  = gametest.Peer[duel.World, duel.Input]
)

var endlessDuel = duel.Config{Stocks: 99}

var peerSoak = flag.Uint64("peersoak", 1, "play this many times more seeds between peers")

func peerSeeds(n uint64) uint64 {
	return suite.Size(1, n) * *peerSoak
}

// duelOf returns a match of bots that has yet to run.
func duelOf(game tickwire.Game[duel.World, duel.Input], options gametest.PeerMatchOptions, each gametest.PeerOptions) (*duelPeers, []*duelPeer) {
	if options.Config == nil {
		options.Config = endlessDuel
	}
	m := gametest.NewPeerMatch(game, options)
	var peers []*duelPeer
	each.Bot = true
	for range options.Players {
		peers = append(peers, m.Join(each))
	}
	return m, peers
}

// playOn fails unless the peers all go on confirming ticks that an offline run agrees with.
func playOn(t *testing.T, m *duelPeers, peers ...*duelPeer) {
	t.Helper()
	var before []uint32
	for _, p := range peers {
		before = append(before, confirmed(p))
	}
	m.Run(3 * time.Second)
	for i, p := range peers {
		if gained := confirmed(p) - before[i]; p.Err() != nil || gained < duel.Rate {
			t.Fatalf("peer %d of these confirmed %d ticks in 3 s, with error %v", i, gained, p.Err())
		}
	}
	if err := m.Verify(); err != nil {
		t.Fatal(err)
	}
}

func TestEveryModeEqualsAnOfflineRunOnEveryLink(t *testing.T) {
	for _, link := range netsim.Names {
		t.Run(link, func(t *testing.T) {
			for seed := range peerSeeds(6) {
				results, err := gametest.EveryMode(duel.Game, gametest.EveryModeOptions{
					Seed: seed, Link: link, Players: 2 + int(seed%3), For: 5 * time.Second,
				})
				if err != nil {
					t.Fatal(err)
				}
				for _, r := range results {
					if guesses := r.Mode == "predict" || r.Mode == "rollback"; r.Ticks < 60 || guesses != (r.Rollbacks > 0) {
						t.Errorf("seed %d: %+v", seed, r)
					}
				}
			}
		})
	}
}

func TestEveryModeSaysWhatItCannotDo(t *testing.T) {
	_, err := gametest.EveryMode(zoo.Game, gametest.EveryModeOptions{})
	if err == nil || !strings.Contains(err.Error(), "World.Code is hidden") {
		t.Errorf("a game with hidden fields gave %v", err)
	}
	results, err := gametest.EveryMode(zoo.Game, gametest.EveryModeOptions{AllowHidden: true, Link: "far", For: 3 * time.Second})
	if err != nil || !strings.Contains(results[1].Skipped, "predicts nothing") || results[3].Ticks == 0 {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestEveryModeCatchesStateOutsideTheWorld(t *testing.T) {
	game, steps := duel.Game, 0
	game.Step = func(w *duel.World, f *tickwire.Frame[duel.World, duel.Input]) {
		duel.Game.Step(w, f)
		steps++
		w.Winner = tickwire.Seat(steps % 3)
	}
	if _, err := gametest.EveryMode(game, gametest.EveryModeOptions{}); err == nil || !strings.Contains(err.Error(), "World.Winner") {
		t.Errorf("got %v", err)
	}
}

func TestSurvivorsAgreeOnWhenAPeerDropped(t *testing.T) {
	const blackout = "loss=100%"
	ways := map[string]func(m *duelPeers, victim *duelPeer, rest []*duelPeer){
		"before its first tick": func(m *duelPeers, _ *duelPeer, rest []*duelPeer) {
			m.RunUntil(time.Minute, func() bool { return slices.ContainsFunc(rest, (*duelPeer).Started) })
		},
		"caught up": func(m *duelPeers, _ *duelPeer, _ []*duelPeer) { m.Run(5 * time.Second) },
		"behind": func(m *duelPeers, victim *duelPeer, _ []*duelPeer) {
			m.Run(5 * time.Second)
			victim.Pause()
			m.Run(time.Second)
		},
		"heard unevenly": func(m *duelPeers, victim *duelPeer, rest []*duelPeer) {
			m.Run(5 * time.Second)
			for _, p := range rest {
				m.SetLink(victim, p, blackout)
				m.Run(70 * time.Millisecond)
			}
		},
	}
	for name, prepare := range ways {
		t.Run(name, func(t *testing.T) {
			for seed := range peerSeeds(8) { // each seat is the victim in turn, the founder's too
				var dropped []tickwire.Seat
				options := gametest.PeerMatchOptions{Seed: seed, Players: 4, Link: "far", Lockstep: seed%8 >= 4, ResumeWindow: time.Second}
				note := func(seat tickwire.Seat, _ error) { dropped = append(dropped, seat) }
				m, peers := duelOf(duel.Game, options, gametest.PeerOptions{OnDrop: note})
				i := int(seed % 4)
				victim, rest := peers[i], slices.Delete(slices.Clone(peers), i, i+1)
				prepare(m, victim, rest)
				victim.Kill()
				m.RunUntil(20*time.Second, func() bool { return len(dropped) == len(rest) })
				playOn(t, m, rest...)
				if seat := tickwire.Seat(i + 1); !slices.Equal(dropped, []tickwire.Seat{seat, seat, seat}) || rest[0].Latest().Fighters.Len() != 3 {
					t.Fatalf("seed %d: dropped %v, leaving %d fighters", seed, dropped, rest[0].Latest().Fighters.Len())
				}
			}
		})
	}
}

func TestAMatchSurvivesASecondDropDuringTheVote(t *testing.T) {
	for seed := range peerSeeds(12) {
		m, peers := duelOf(duel.Game, gametest.PeerMatchOptions{Seed: seed, Players: 4, Link: "far,loss=25%"}, gametest.PeerOptions{})
		m.Run(3 * time.Second)
		peers[3].Close()
		m.Run(time.Duration(seed%12) * 30 * time.Millisecond)
		peers[0].Kill()
		m.Run(5 * time.Second)
		playOn(t, m, peers[1], peers[2])
	}
}

func TestOnlyASideWithHalfThePlayersGoesOn(t *testing.T) {
	m, peers := duelOf(duel.Game, gametest.PeerMatchOptions{Players: 3, Link: "home", ResumeWindow: -1}, gametest.PeerOptions{})
	m.Run(2 * time.Second)
	m.SetLink(peers[0], peers[1], "loss=100%")
	m.SetLink(peers[0], peers[2], "loss=100%")
	m.Run(5 * time.Second)
	if !errors.Is(peers[0].Err(), mesh.ErrPartitioned) {
		t.Errorf("the lone peer has error %v", peers[0].Err())
	}
	playOn(t, m, peers[1:]...)

	m.SetLink(peers[1], peers[2], "loss=100%")
	m.Run(7 * time.Second)
	for _, p := range peers[1:] { // each wins its own match
		if !errors.Is(p.Err(), tickwire.ErrEnded) || p.Latest().Winner != p.Seat() {
			t.Errorf("after an even split: error %v, %d fighters", p.Err(), p.Latest().Fighters.Len())
		}
	}
}

func TestClocksComeLevel(t *testing.T) {
	m := gametest.NewPeerMatch(duel.Game, gametest.PeerMatchOptions{Link: "rtt=100ms", Config: endlessDuel})
	early, late := m.Join(gametest.PeerOptions{Bot: true, Drift: 0.005}), m.Join(gametest.PeerOptions{Bot: true})
	m.RunUntil(time.Second, early.Started)
	late.Pause()
	m.RunUntil(time.Second, func() bool { return drawn(early) >= 6 })
	late.Continue()
	m.RunUntil(time.Second, late.Started)
	if gap := drawn(early) - drawn(late); gap < 6 {
		t.Fatalf("the head start is only %.1f ticks", gap)
	}
	m.Run(9 * time.Second)
	var leads [2]float64
	const samples = 600
	for range samples {
		m.Run(time.Second / samples)
		leads[0] += early.Stats().Lead.Seconds() * duel.Rate / samples
		leads[1] += late.Stats().Lead.Seconds() * duel.Rate / samples
	}
	if frozen := early.Stats().FrozenFrames + late.Stats().FrozenFrames; math.Abs(leads[0]-leads[1]) > 1 || frozen > 3 {
		t.Errorf("they predict %.2f ticks, after %d frozen frames", leads, frozen)
	}
}

func TestSpectatorsNeverHoldPlayersUp(t *testing.T) {
	for _, stream := range []bool{false, true} {
		m, players := duelOf(duel.Game, gametest.PeerMatchOptions{Players: 2, Link: "home", Transport: over(!stream)}, gametest.PeerOptions{})
		killed, frozen := m.Join(gametest.PeerOptions{Spectate: true}), m.Join(gametest.PeerOptions{Spectate: true})
		m.Run(3 * time.Second)
		playOn(t, m, killed, frozen)
		killed.Kill()
		frozen.Pause()
		m.Run(10 * time.Second)
		frozen.Continue()
		m.Run(2 * time.Second)
		if lag := drawn(players[0]) - drawn(frozen); lag > duel.Rate/2 || frozen.Seat() != tickwire.Nobody {
			t.Errorf("the spectator is %.0f ticks behind, in seat %d", lag, frozen.Seat())
		}
		playOn(t, m, append(players, frozen)...)
		for _, p := range players {
			if n := p.Stats().FrozenFrames; n > 0 {
				t.Errorf("a player had %d frozen frames", n)
			}
		}
	}
}

func TestAMangledStartIsStillOneStart(t *testing.T) {
	for seed := range peerSeeds(12) {
		options := gametest.PeerMatchOptions{Seed: seed, Players: 3, Lockstep: seed%2 == 0, Link: "rtt=80ms,loss=50%,duplicate=40%,reorder=40%"}
		m, peers := duelOf(duel.Game, options, gametest.PeerOptions{})
		m.Run(4 * time.Second)
		playOn(t, m, peers...)
		for i, p := range peers {
			if p.Seat() != tickwire.Seat(i+1) || p.Latest().Fighters.Len() != 3 {
				t.Fatalf("seed %d: peer %d has seat %d and %d fighters", seed, i, p.Seat(), p.Latest().Fighters.Len())
			}
		}
	}
}

func TestPlayersLeaveRejoinAndJoinLate(t *testing.T) {
	suite.Long(t)
	for _, link := range netsim.Names {
		for seed := range peerSeeds(2) {
			t.Run(fmt.Sprint(link, "/", seed), func(t *testing.T) {
				options := gametest.PeerMatchOptions{Seed: seed, Players: 2, Bots: 2, Link: link, Lockstep: seed%2 == 1}
				m, peers := duelOf(duel.Game, options, gametest.PeerOptions{})
				m.Run(6 * time.Second)
				late := m.Join(gametest.PeerOptions{Bot: true})
				if !m.RunUntil(20*time.Second, func() bool { return late.Seat() == 4 }) {
					t.Fatalf("the latecomer did not get a bot's seat: %v", late.Err())
				}
				m.Run(2 * time.Second)
				peers[0].Kill() // the founder, who ran the bots
				back := m.Join(gametest.PeerOptions{Bot: true, Seat: 1})
				if !m.RunUntil(30*time.Second, func() bool { return back.Seat() == 1 }) {
					t.Fatalf("the founder did not get its seat back: %v", back.Err())
				}
				m.Run(4 * time.Second)
				playOn(t, m, peers[1], late, back)
				if n := back.Latest().Fighters.Len(); n != 4 {
					t.Errorf("%d fighters", n)
				}
			})
		}
	}
}

func TestCommandsAndMessagesOutliveConnections(t *testing.T) {
	m := gametest.NewPeerMatch(zoo.Game, gametest.PeerMatchOptions{Link: "lossy", AllowHidden: true})
	var got, want []string
	ann := m.Join(gametest.PeerOptions{})
	bob := m.Join(gametest.PeerOptions{Handlers: client.Handlers{OnMessage: func(_ tickwire.Seat, v any) { got = append(got, v.(zoo.Chat).Text) }}})
	m.RunUntil(time.Minute, bob.Started)
	for i := range 40 {
		want = append(want, fmt.Sprint("n", i))
		if err := errors.Join(ann.Send(zoo.Chat{Text: want[i]}), ann.Command(zoo.Rename{Name: want[i]})); err != nil {
			t.Fatal(err)
		}
		m.Run(100 * time.Millisecond)
		if i%8 == 3 {
			m.Connect(ann, bob, "far", over(i%16 != 3))
		}
	}
	m.Run(3 * time.Second)
	if name := bob.Latest().Keepers.Get(ann.Seat().ID()).Name; !slices.Equal(got, want) || name != "n39" {
		t.Errorf("got the name %q and the messages %q", name, got)
	}
	if err := m.Verify(); err != nil {
		t.Error(err)
	}
	if ann.Command(zoo.Donate{}) == nil {
		t.Error("a player gave a server's command")
	}
}

func TestAWholeMatchEndsAlikeForPlayersRefereeAndReplay(t *testing.T) {
	for seed := range peerSeeds(4) {
		m := gametest.NewPeerMatch(duel.Game, gametest.PeerMatchOptions{Seed: seed, Link: netsim.Names[seed%4], Config: duel.Config{Stocks: 1}})
		var results []any
		var hits [3]int // shown, less those cancelled
		var file bytes.Buffer
		var peers []*duelPeer
		for i := range hits {
			count := func(event any, n int) {
				if _, ok := event.(duel.Hit); ok {
					hits[i] += n
				}
			}
			options := gametest.PeerOptions{Bot: true, Spectate: i == 2, Handlers: client.Handlers{
				OnEnd:    func(result any) { results = append(results, result) },
				OnEvent:  func(event any, _ bool) { count(event, 1) },
				OnCancel: func(event any) { count(event, -1) },
			}}
			if i == 0 {
				options.Record = &file
			}
			peers = append(peers, m.Join(options))
		}
		m.RunUntil(10*time.Minute, func() bool { return !slices.ContainsFunc(peers, func(p *duelPeer) bool { return p.Err() == nil }) })
		for _, p := range peers {
			if !errors.Is(p.Err(), tickwire.ErrEnded) || confirmed(p) != confirmed(peers[0]) {
				t.Fatalf("seed %d: a peer is at tick %d with error %v", seed, confirmed(p), p.Err())
			}
		}
		want := duel.Result{Winner: peers[0].Latest().Winner}
		if !slices.Equal(results, []any{want, want, want}) || hits[2] == 0 || hits != [3]int{hits[2], hits[2], hits[2]} {
			t.Errorf("seed %d: results %v, hits %v", seed, results, hits)
		}
		rules, _ := sim.Compile(duel.Game)
		recording, err := replay.Open(file.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		player, _ := replay.NewPlayer(rules, recording)
		if err := errors.Join(m.Verify(), player.Verify()); err != nil || recording.Cut || player.Sim.World.(*duel.World).Phase != duel.Over {
			t.Errorf("seed %d: %v, with the replay at tick %d", seed, err, player.Sim.Tick())
		}
	}
}

func TestEightPeersPlay(t *testing.T) {
	m := gametest.NewPeerMatch(zoo.Game, gametest.PeerMatchOptions{Players: 8, Link: "far", AllowHidden: true, Config: zoo.Config{Crowd: 2, Reach: 1 << 32}})
	var last *gametest.Peer[zoo.World, zoo.Input]
	for range 9 {
		last = m.Join(gametest.PeerOptions{Bot: true})
	}
	m.Run(5 * time.Second)
	if err := m.Verify(); err != nil || last.Latest().Keepers.Len() != 8 || confirmed(last) < 70 {
		t.Errorf("%v, with %d keepers at tick %d", err, last.Latest().Keepers.Len(), confirmed(last))
	}
}

func TestTheDrawnMomentNeverGoesBackOrLeaps(t *testing.T) {
	m, peers := duelOf(duel.Game, gametest.PeerMatchOptions{Players: 2, Link: "far"}, gametest.PeerOptions{FPS: 144})
	m.Run(2 * time.Second)
	last := drawn(peers[0])
	peers[0].OnFrame = func() {
		const usual = duel.Rate / 144.0
		now := drawn(peers[0])
		if step := now - last; math.Abs(step-usual) > usual/10 {
			t.Fatalf("the picture moved by %.2f ticks in a frame, at tick %.1f", step, now)
		}
		last = now
	}
	m.Run(10 * time.Second)
}

func TestPeersAgreeThroughRandomComingsAndGoings(t *testing.T) {
	suite.Long(t)
	for seed := range peerSeeds(6) {
		dice, link := tickwire.NewRand(seed), netsim.Names[seed%4]
		options := gametest.PeerMatchOptions{Seed: seed, Players: 3, Bots: 1, Link: link, Lockstep: seed%3 == 0}
		options.Config = zoo.Config{Crowd: 1, Reach: 1 << 32}
		options.AllowHidden = true
		game := zoo.Game
		game.Seats = 5
		m := gametest.NewPeerMatch(game, options)
		join := func() *gametest.Peer[zoo.World, zoo.Input] { return m.Join(gametest.PeerOptions{Bot: true, FPS: 30}) }
		peers := []*gametest.Peer[zoo.World, zoo.Input]{join(), join(), join()}
		m.Run(5 * time.Second)
		for range 12 {
			seated := 0
			for _, p := range peers {
				if p.Seat() != tickwire.Nobody {
					seated++
				}
			}
			i := dice.Int(len(peers))
			switch p, other := peers[i], peers[(i+1)%len(peers)]; {
			case seated < 3 || dice.Int(3) == 0:
				peers = append(peers, join())
			case dice.Int(3) == 0:
				m.Connect(p, other, link, client.UDP)
			case dice.Int(2) == 0:
				p.Close()
				peers = slices.Delete(peers, i, i+1)
			default:
				p.Kill()
				peers = slices.Delete(peers, i, i+1)
				m.Run(4 * time.Second) // or two more such would leave a minority
			}
			m.Run(time.Duration(dice.Int(1500)) * time.Millisecond)
		}
		m.Run(20 * time.Second)
		before := confirmed(peers[0])
		m.Run(2 * time.Second)
		for i, p := range peers {
			if p.Err() != nil || confirmed(p) <= before-uint32(game.Rate) || confirmed(peers[0]) == before {
				t.Errorf("seed %d: peer %d in seat %d is at tick %d of %d, with error %v", seed, i, p.Seat(), confirmed(p), before, p.Err())
			}
		}
		if err := m.Verify(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func confirmed[W, I any](p *gametest.Peer[W, I]) uint32 {
	tick, _ := p.LatestTick()
	return tick
}

func drawn[W, I any](p *gametest.Peer[W, I]) float64 {
	_, tick := p.Ticks()
	return tick
}
