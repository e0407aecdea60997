package hub

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/save/savegame"
	"github.com/tickwire/tickwire/internal/testing/games/yard"
	"github.com/tickwire/tickwire/internal/transport/netsim"
)

// name gives a player's walker a name, which a leave and a join would lose.
func (v *venue) name(p *player) {
	v.t.Helper()
	if err := p.Command(yard.Rename{Name: p.user}); err != nil {
		v.t.Fatal(err)
	}
	v.run(time.Second)
}

func (p *player) walkerName() string {
	if walker := p.Latest().(*yard.World).Walkers.Get(tickwire.Seat(p.Seated()).ID()); walker != nil {
		return walker.Name
	}
	return "nobody"
}

func TestAPlayerWhoRestartsHasItsStateBackWithoutAWait(t *testing.T) {
	ways := map[string]func(*player){
		"without a word": func(*player) {},
		"as a page does": func(p *player) { p.Close(closing.Lost.Because("the page was left")) },
	}
	for way, goAway := range ways {
		for _, direct := range []bool{false, true} {
			for players := 2; players <= 3; players++ {
				t.Run(fmt.Sprint(way, "/", direct, "/", players), func(t *testing.T) {
					v := newVenue(t, players, func(o *RoomOptions) { o.Seats = players })
					for i := range players {
						v.join(fmt.Sprint("user ", i), mesh.Player)
					}
					gone, stays := v.players[0], v.players[1]
					if direct {
						v.wire(gone, stays, netsim.Home)
					}
					v.run(time.Second)
					v.name(gone)
					goAway(gone)
					gone.frozen = true
					v.run(frame)
					if stranger := v.join("stranger", mesh.Player); !errors.Is(stranger.Err(), closing.RoomFull) {
						t.Errorf("a stranger got %v", stranger.Err())
					}
					back := v.join(gone.user, mesh.Player)
					v.run(mesh.DefaultTimeout / 2)
					v.advance(time.Second, stays, back)
					if back.Seated() != 1 || back.walkerName() != gone.user {
						t.Errorf("it has seat %d, and the walker %q", back.Seated(), back.walkerName())
					}
				})
			}
		}
	}
}

func TestOnePlayerOfThreeKeepsTheMatchWhileTwoPagesReload(t *testing.T) {
	v := newVenue(t, 3, nil)
	a, b, c := v.join("a", mesh.Player), v.join("b", mesh.Player), v.join("c", mesh.Player)
	v.name(a)
	for _, p := range []*player{a, b} {
		p.Close(closing.Lost.Because("the page was left"))
		p.frozen = true
	}
	v.advance(10*time.Second, c)
	a, b = v.join("a", mesh.Player), v.join("b", mesh.Player)
	v.advance(3*time.Second, c, a, b)
	if a.walkerName() != "a" || b.Seated() != 2 {
		t.Errorf("the first has the walker %q, and the second seat %d", a.walkerName(), b.Seated())
	}
}

func TestAPageThatReloadsAgainBeforeItIsSeatedKeepsItsPlace(t *testing.T) {
	v := newVenue(t, 2, func(o *RoomOptions) { o.Seats = 2 })
	a, b := v.join("a", mesh.Player), v.join("b", mesh.Player)
	v.name(b)
	for range 3 {
		b.Close(closing.Lost.Because("the page was left"))
		v.run(2 * lingerFor)
		if stranger := v.join("stranger", mesh.Player); !errors.Is(stranger.Err(), closing.RoomFull) {
			t.Fatalf("a stranger got %v", stranger.Err())
		}
		b = v.join("b", mesh.Player)
	}
	v.advance(2*time.Second, a, b)
	if b.walkerName() != "b" {
		t.Errorf("it has the walker %q", b.walkerName())
	}
}

func TestAPlayerWhoWasDroppedForSilenceKeepsItsPlace(t *testing.T) {
	v := newVenue(t, 2, func(o *RoomOptions) { o.Seats = 2 })
	a, b := v.join("a", mesh.Player), v.join("b", mesh.Player)
	v.name(b)
	b.frozen = true
	v.run(mesh.DefaultTimeout + time.Second/2)
	b.frozen = false
	v.run(2 * time.Second)
	if stranger := v.join("stranger", mesh.Player); !errors.Is(b.Err(), closing.Kicked) || !errors.Is(stranger.Err(), closing.RoomFull) {
		t.Fatalf("it got %v, and a stranger %v", b.Err(), stranger.Err())
	}
	b = v.join("b", mesh.Player)
	v.advance(2*time.Second, a, b)
	if b.walkerName() != "b" {
		t.Errorf("it has the walker %q", b.walkerName())
	}
}

func TestOfTwoPlayersOnlyTheOneWhoStillHearsTheRoomPlaysOn(t *testing.T) {
	v := newVenue(t, 2, nil)
	a, b := v.join("a", mesh.Player), v.join("b", mesh.Player)
	v.name(b)
	b.conn.SetProfile(netsim.Profile{Loss: 1})
	v.run(2 * mesh.DefaultTimeout)
	if a.Err() != nil || !errors.Is(b.Err(), mesh.ErrPartitioned) {
		t.Fatalf("the errors are %v and %v", a.Err(), b.Err())
	}
	b = v.join("b", mesh.Player)
	v.advance(2*time.Second, a, b)
	if b.walkerName() != "b" {
		t.Errorf("it has the walker %q", b.walkerName())
	}
}

func TestTheOnlyPlayerIsToldAtOnceThatARestartHasLostTheMatch(t *testing.T) {
	v := newVenue(t, 1, nil)
	a := v.join("a", mesh.Player)
	v.run(time.Second)
	a.frozen = true
	a = v.join("a", mesh.Player)
	v.run(frame)
	if !errors.Is(a.Err(), closing.Ended) {
		t.Errorf("it got %v", a.Err())
	}
}

func TestARoomIsDesertedWhileNobodyWhoHasTheMatchIsHeard(t *testing.T) {
	v := newVenue(t, 1, nil)
	expect := func(when string, want bool) {
		t.Helper()
		if v.room.Deserted() != want {
			t.Errorf("%s, deserted is %v", when, !want)
		}
	}
	expect("before the start", false)
	a := v.join("a", mesh.Player)
	v.run(2 * mesh.DefaultTimeout)
	expect("in play", false)
	a.frozen = true
	v.run(mesh.DefaultTimeout + time.Second)
	expect("in a silence", true)
	a.frozen = false
	v.run(time.Second)
	expect("after it", false)
	a.Close(closing.Lost.Because("the page was left"))
	v.run(2 * lingerFor)
	v.join("stranger", mesh.Player)
	v.run(frame)
	expect("with only a newcomer", true)
}

func TestWhoeverBringsASaveFoundsTheMatchOnceItsPeopleAreThere(t *testing.T) {
	first := newVenue(t, 3, nil)
	a, b, c := first.join("a", mesh.Player), first.join("b", mesh.Player), first.join("c", mesh.Player)
	for _, p := range []*player{a, b, c} {
		first.name(p)
	}
	saved := must(savegame.Decode(rules, must(c.Save())))

	v := newVenue(t, 4, func(o *RoomOptions) { o.MayLoad, o.Terms.Seed = true, 8 })
	a = v.join("a", mesh.Player)
	c = v.joinWith("c", mesh.Player, saved)
	v.run(time.Second)
	if v.room.Started() {
		t.Fatal("it started with two of three")
	}
	b = v.join("b", mesh.Player)
	v.run(time.Second)
	v.advance(time.Second, c, a, b)
	if tick, _ := a.LatestTick(); tick <= saved.State.Tick || a.walkerName()+b.walkerName()+c.walkerName() != "abc" {
		t.Errorf("at tick %d the walkers are %q, %q and %q", tick, a.walkerName(), b.walkerName(), c.walkerName())
	}

	for want, edit := range map[string]func(*RoomOptions){
		"unauthorized: a save can be loaded only in a private room": nil,
		"room full: the save needs 3 seats, and the room has 2":     func(o *RoomOptions) { o.MayLoad, o.Seats = true, 2 },
	} {
		if err := newVenue(t, 2, edit).joinWith("c", mesh.Player, saved).Err(); fmt.Sprint(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestThoseWhoWaitAreToldWhoMayStart(t *testing.T) {
	v := newVenue(t, 4, nil)
	a, b, c := v.join("a", mesh.Player), v.join("b", mesh.Player), v.join("c", mesh.Player)
	if got := c.Hub.Waiting(); got != (Waiting{3, a.Hub.Welcome().ID}) {
		t.Errorf("at first: %+v", got)
	}
	a.frozen = true
	a.conn.Close(closing.Lost.Because("the tab was closed"))
	v.run(3 * frame)
	if got := c.Hub.Waiting(); got != (Waiting{2, b.Hub.Welcome().ID}) {
		t.Errorf("with the first away: %+v", got)
	}
}
