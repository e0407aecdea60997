package gametest_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/gametest"
	"github.com/tickwire/tickwire/internal/save/replay"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/testing/games/yard"
	"github.com/tickwire/tickwire/internal/testing/suite"
	"github.com/tickwire/tickwire/internal/transport/netsim"
)

type yardPeer = gametest.Peer[yard.World, yard.Input]

// diaryYard is a yard in which each seat's lamp counts the ticks for which it was disconnected, and a walker's name
// has a "j" for joining and a "d" for each time away. Every second, each seat makes a crate.
var diaryYard = func() tickwire.Game[yard.World, yard.Input] {
	g := yard.Game
	g.Step = func(w *yard.World, f *yard.Frame) {
		yard.Game.Step(w, f)
		for _, p := range f.Players() {
			id := p.Seat.ID()
			if w.Lamps.Get(id) == nil {
				w.Lamps.Add(id, yard.Lamp{})
			}
			switch walker, lamp := w.Walkers.Get(id), w.Lamps.Get(id); {
			case p.Left:
				w.Sum++
			case p.Joined:
				walker.Name += "j"
			case p.Disconnected && p.Input != yard.Input{}:
				panic("a player who is disconnected gave an input")
			case p.Disconnected:
				lamp.Label++
				if lamp.Pos.X == 0 {
					walker.Name += "d"
				}
				lamp.Pos = yard.At(1, 0)
			default:
				lamp.Pos = yard.At(0, 0)
			}
			if f.Tick()%uint32(g.Rate) == 0 {
				rand := f.Rand(id)
				w.Crates.Add(f.NewID(p.Seat), yard.Crate{Label: uint32(rand.Uint64()), Weight: 1})
			}
		}
	}
	return g
}()

// A diaryMatch is bots in a diaryYard, each of which records a replay.
type diaryMatch struct {
	*gametest.PeerMatch[yard.World, yard.Input]
	t       *testing.T
	peers   []*yardPeer
	replays []*bytes.Buffer
}

func newDiaryMatch(t *testing.T, options gametest.PeerMatchOptions, seats ...tickwire.Seat) *diaryMatch {
	options.AllowHidden, options.Players = true, len(seats)
	m := &diaryMatch{PeerMatch: gametest.NewPeerMatch(diaryYard, options), t: t}
	for _, seat := range seats {
		m.add(gametest.PeerOptions{Seat: seat})
	}
	m.until("it starts", func() bool { return !slices.ContainsFunc(m.peers, func(p *yardPeer) bool { return !p.Started() }) })
	return m
}

func (m *diaryMatch) add(options gametest.PeerOptions) *yardPeer {
	m.replays = append(m.replays, new(bytes.Buffer))
	options.Bot, options.Record = true, m.replays[len(m.peers)]
	m.peers = append(m.peers, m.Join(options))
	return m.peers[len(m.peers)-1]
}

func (m *diaryMatch) until(what string, done func() bool) {
	m.t.Helper()
	if !m.RunUntil(time.Minute, done) {
		m.t.Fatalf("gave up waiting until %s", what)
	}
}

// comeBack has a peer die, and its player come for the seat again.
func (m *diaryMatch) comeBack(p *yardPeer) *yardPeer {
	m.t.Helper()
	p.Kill()
	back := m.add(gametest.PeerOptions{Seat: p.Seat()})
	m.until("it has its seat", func() bool { return back.Seat() == p.Seat() })
	return back
}

// expectDiaries takes each seat's diary, or "-" if it has no walker, and then how many have left.
func (m *diaryMatch) expectDiaries(p *yardPeer, want string) {
	m.t.Helper()
	var got []string
	for seat := range tickwire.Seat(diaryYard.Seats) {
		got = append(got, "-")
		if walker := p.Latest().Walkers.Get((seat + 1).ID()); walker != nil {
			got[seat] = walker.Name
		}
	}
	if got := fmt.Sprint(strings.Join(got, " "), " ", p.Latest().Sum); got != want {
		m.t.Errorf("the step has seen %q, want %q", got, want)
	}
}

// verify checks the match against an offline run, and every peer's replay.
func (m *diaryMatch) verify() {
	m.t.Helper()
	if err := m.Verify(); err != nil {
		m.t.Fatal(err)
	}
	for i, p := range m.peers {
		p.Close()
		recording, err := replay.Open(m.replays[i].Bytes())
		if err != nil {
			m.t.Fatal(err)
		}
		player, err := replay.NewPlayer(sim.MustCompile(diaryYard), recording)
		if err != nil {
			m.t.Fatal(err)
		}
		if err := errors.Join(player.Verify(), player.Unverified); err != nil || recording.Last < confirmed(p) {
			m.t.Errorf("the replay of peer %d, up to tick %d of %d: %v", i+1, recording.Last, confirmed(p), err)
		}
	}
}

func (m *diaryMatch) setPaused(p *yardPeer, paused bool) {
	m.t.Helper()
	if err := p.SetPaused(paused); err != nil {
		m.t.Fatal(err)
	}
}

// eachWay runs a test in lockstep and with rollback, on every link.
func eachWay(t *testing.T, test func(*testing.T, gametest.PeerMatchOptions)) {
	for _, link := range netsim.Names {
		for seed := range 2 * peerSeeds(1) {
			options := gametest.PeerMatchOptions{Seed: seed, Link: link, Lockstep: seed%2 == 0}
			t.Run(fmt.Sprint(link, "/", seed), func(t *testing.T) { test(t, options) })
		}
	}
}

func TestAPeerWhoComesBackWasOnlyDisconnected(t *testing.T) {
	suite.Long(t)
	eachWay(t, func(t *testing.T, options gametest.PeerMatchOptions) {
		two := newDiaryMatch(t, options, 0, 0)
		two.Run(3 * time.Second)
		second := two.comeBack(two.peers[1])
		two.Run(3 * time.Second)
		two.comeBack(two.peers[0]) // so that no first member is left
		two.Run(3 * time.Second)
		two.expectDiaries(second, "jd jd - - 0")
		two.verify()

		options.Bots = 1
		four := newDiaryMatch(t, options, 0, 0, 0)
		four.Run(3 * time.Second)
		back := four.comeBack(four.peers[0]) // who ran the bot
		four.Run(3 * time.Second)
		back = four.comeBack(back)
		four.Run(3 * time.Second)
		four.expectDiaries(back, "jdd j j j 0")
		four.verify()
		recording, _ := replay.Open(four.replays[len(four.peers)-1].Bytes())
		if stays := recording.Stays; len(stays) != 4 || stays[0].Bot || !stays[3].Bot {
			t.Errorf("the last replay has the players %+v", stays)
		}
	})
}

func TestAPeersSeatIsHeldFromOthersUntilTheResumeWindowEnds(t *testing.T) {
	suite.Long(t)
	eachWay(t, func(t *testing.T, options gametest.PeerMatchOptions) {
		options.ResumeWindow = 10 * time.Second
		m := newDiaryMatch(t, options, 0, 0, 0, 0)
		m.Run(3 * time.Second)
		m.peers[1].Kill()
		stranger := m.add(gametest.PeerOptions{})
		m.Run(10 * time.Second)
		m.expectDiaries(stranger, "j jd j j 0")
		m.until("the stranger has the seat", func() bool { return stranger.Seat() == 2 })
		m.peers[2].Close() // which holds nothing
		m.Run(4 * time.Second)
		m.expectDiaries(stranger, "j j - j 2")
		if away := stranger.Latest().Lamps.Get(tickwire.Seat(2).ID()).Label; int(away) != 10*diaryYard.Rate {
			t.Errorf("the seat was held for %d ticks", away)
		}
		m.verify()
	})
}

func TestANegativeResumeWindowHoldsNoPeersSeat(t *testing.T) {
	m := newDiaryMatch(t, gametest.PeerMatchOptions{ResumeWindow: -1}, 0, 0)
	m.Run(time.Second)
	back := m.comeBack(m.peers[1])
	m.Run(2 * time.Second)
	m.expectDiaries(back, "j j - - 1")
}

func TestPeersPauseOnOneTickForAsLongAsTheyLike(t *testing.T) {
	suite.Long(t)
	eachWay(t, func(t *testing.T, options gametest.PeerMatchOptions) {
		options.Bots = 1
		m := newDiaryMatch(t, options, 0, 0, 0)
		watcher := m.add(gametest.PeerOptions{Spectate: true})
		m.Run(3 * time.Second)
		if watcher.SetPaused(true) == nil {
			t.Error("a spectator paused the match")
		}
		m.setPaused(m.peers[1], true)
		m.setPaused(m.peers[2], true)
		m.until("it has stopped", func() bool { return watcher.PausedBy() != tickwire.Nobody })
		tick, by := confirmed(watcher), watcher.PausedBy()

		// Nobody loses a seat meanwhile, and the pause outlasts those who made it.
		m.Run(40 * time.Second)
		present := []*yardPeer{watcher, m.comeBack(m.peers[1]), m.comeBack(m.peers[2]), m.comeBack(m.peers[0])}
		m.Run(2 * time.Second)
		for i, p := range present {
			if confirmed(p) != tick || p.PausedBy() != by || by < 2 || p.Err() != nil {
				t.Fatalf("peer %d of these is at tick %d of %d, paused by %d and not %d: %v", i, confirmed(p), tick, p.PausedBy(), by, p.Err())
			}
		}

		m.setPaused(present[3], false)
		m.Run(5 * time.Second)
		if gained := int(confirmed(watcher) - tick); watcher.PausedBy() != 0 || gained < diaryYard.Rate || gained > 6*diaryYard.Rate {
			t.Errorf("%d ticks ran in the five seconds after the pause", gained)
		}
		if w := watcher.Latest(); w.Walkers.Len() != 4 || w.Sum != 0 {
			t.Errorf("%d walkers are there, and %d have left", w.Walkers.Len(), w.Sum)
		}
		m.verify()
	})
}

func TestACommandWaitsOutAPause(t *testing.T) {
	m := newDiaryMatch(t, gametest.PeerMatchOptions{Lockstep: true}, 0, 0)
	m.Run(time.Second)
	m.setPaused(m.peers[0], true)
	m.Run(time.Second)
	if err := m.peers[1].Command(yard.Add{N: 7}); err != nil {
		t.Fatal(err)
	}
	m.Run(time.Second)
	m.expectDiaries(m.peers[0], "j j - - 0")
	m.setPaused(m.peers[1], false)
	m.Run(time.Second)
	m.expectDiaries(m.peers[0], "j j - - 7")
}

// savedYard returns a save of three people and a bot, and the peer that made it.
func savedYard(t *testing.T, options gametest.PeerMatchOptions) ([]byte, *diaryMatch) {
	options.Bots, options.Config = 1, yard.Config{Title: "saved", Crates: 2}
	m := newDiaryMatch(t, options, 0, 0, 0)
	m.Run(5 * time.Second)
	save, err := m.peers[1].Save()
	if err != nil {
		t.Fatal(err)
	}
	return save, m
}

func crates(p *yardPeer) (all []string) {
	for id, crate := range p.Latest().Crates.All() {
		all = append(all, fmt.Sprint(schema.FormatID(uint64(id)), "=", crate.Label))
	}
	return all
}

func TestALoadedMatchGoesOnAsTheSavedOneDoes(t *testing.T) {
	suite.Long(t)
	eachWay(t, func(t *testing.T, options gametest.PeerMatchOptions) {
		save, original := savedYard(t, options)
		saver := original.peers[1]
		tick := confirmed(saver)
		options.Load, options.Seed = save, options.Seed+100
		loaded := newDiaryMatch(t, options, 3, 0, 1)
		founder := loaded.peers[0]
		if seats := fmt.Sprint(founder.Seat(), loaded.peers[1].Seat(), loaded.peers[2].Seat()); seats != "3 2 1" {
			t.Errorf("the players have the seats %s", seats)
		}

		// Each crate's ID comes from a counter, and its label from the seed and the tick.
		goal := (tick/uint32(diaryYard.Rate)+3)*uint32(diaryYard.Rate) + 1
		original.until("the first goes on", func() bool { return confirmed(saver) >= goal })
		loaded.until("the second goes on", func() bool { return confirmed(founder) >= goal })
		if got, want := crates(founder), crates(saver); !slices.Equal(got, want) || founder.Latest().Config.Title != "saved" {
			t.Errorf("the loaded match has %+v and the crates %v, want %v", founder.Latest().Config, got, want)
		}
		loaded.expectDiaries(founder, "j j j j 0")
		loaded.verify()
	})
}

func TestALoadedMatchHoldsTheSeatsOfThoseWhoAreNotThere(t *testing.T) {
	save, _ := savedYard(t, gametest.PeerMatchOptions{Lockstep: true})
	m := newDiaryMatch(t, gametest.PeerMatchOptions{Lockstep: true, Link: "home", Load: save}, 2)
	m.Run(2 * time.Second)
	m.expectDiaries(m.peers[0], "jd j jd j 0")
	late := m.add(gametest.PeerOptions{})
	m.Run(time.Minute)
	m.expectDiaries(late, "jd j - j 1")
	if late.Seat() != 1 {
		t.Errorf("the latecomer has seat %d", late.Seat())
	}
	m.verify()
}

func TestAStateTooLargeToSendIsToldToThoseWhoHaveIt(t *testing.T) {
	suite.Long(t)
	const fromTick = 20
	game := yard.Game
	swell := func(w *yard.World, f *yard.Frame) { yard.Scatter(w, f, 130_000) }
	expect := func(who string, err error) {
		t.Helper()
		if !errors.Is(err, tickwire.ErrTooLarge) || !strings.Contains(err.Error(), "at most 1572864") {
			t.Errorf("%s was told %v", who, err)
		}
	}
	options := gametest.PeerMatchOptions{AllowHidden: true, Lockstep: true}

	game.Init = swell
	m := gametest.NewPeerMatch(game, options)
	founder, other := m.Join(gametest.PeerOptions{}), m.Join(gametest.PeerOptions{})
	m.RunUntil(time.Minute, func() bool { return other.Err() != nil })
	expect("the founder", founder.Err())
	expect("the other player", other.Err())
	if founder.Started() {
		t.Error("the match has started")
	}

	game.Init, game.Rate = nil, 2
	game.Step = func(w *yard.World, f *yard.Frame) {
		if f.Tick() == fromTick {
			swell(w, f)
		}
	}
	var told error
	options.Players = 1
	m = gametest.NewPeerMatch(game, options)
	founder = m.Join(gametest.PeerOptions{OnTooLarge: func(err error) { told = err }})
	m.RunUntil(time.Minute, func() bool { return confirmed(founder) >= fromTick })
	late := m.Join(gametest.PeerOptions{})
	m.RunUntil(time.Minute, func() bool { return late.Err() != nil })
	expect("the founder's handler", told)
	expect("the latecomer", late.Err())
	if founder.Err() != nil {
		t.Errorf("the founder is out: %v", founder.Err())
	}
}
