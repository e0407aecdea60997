package game

import (
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/gametest"
)

const tick = time.Second / Rate

// A bout is two players on a server, just after the countdown.
type bout struct {
	*gametest.Match[World, Input]
	ann, bob *gametest.Player[World, Input]
}

func newBout() bout {
	b := bout{Match: gametest.New(Game, gametest.Options[World, Input]{})}
	b.ann, b.bob = b.Join(gametest.PlayerOptions{}), b.Join(gametest.PlayerOptions{})
	b.RunUntil(time.Minute, func() bool { return b.World().Phase == Fighting })
	return b
}

func (b bout) fighter(seat tickwire.Seat) *Fighter { return b.World().Fighters.Get(seat.ID()) }

// faceOff puts the two within a swing of each other.
func (b bout) faceOff() { b.fighter(1).Pos.X, b.fighter(2).Pos.X = -metre, metre }

func TestASecondJumpGoesHigherAndAThirdDoesNothing(t *testing.T) {
	var peaks [4]fixed.Num
	for jumps := 1; jumps <= 3; jumps++ {
		b := newBout()
		b.fighter(1).Pos.X = -8 * metre // clear of the platforms
		for i := range 120 {
			b.ann.SetInput(Input{Jump: i/24 < jumps && i%24 < 22})
			b.Run(tick)
			peaks[jumps] = max(peaks[jumps], b.fighter(1).Pos.Y)
		}
	}
	if peaks[1] < platforms[0].top || peaks[2] < platforms[2].top || peaks[3] != peaks[2] {
		t.Errorf("one, two and three jumps reach %v", peaks[1:])
	}
}

func TestDamageMakesABlowThrowFurther(t *testing.T) {
	throw := func(damage uint16) (x fixed.Num, stocks uint8) {
		b := newBout()
		b.faceOff()
		b.fighter(2).Damage = damage
		b.ann.SetInput(Input{X: 1, Attack: true})
		b.Run(5 * tick)
		b.ann.SetInput(Input{})
		b.Run(1500 * time.Millisecond)
		return b.fighter(2).Pos.X, b.fighter(2).Stocks
	}
	near, _ := throw(0)
	far, kept := throw(30)
	if _, left := throw(150); near < 2*metre || far < near+metre || kept != 3 || left != 2 {
		t.Errorf("thrown to %v and %v, with %d and then %d stocks", near, far, kept, left)
	}
}

func TestBlowsTradeAndADodgeAvoidsOne(t *testing.T) {
	b := newBout()
	b.faceOff()
	for _, p := range b.World().Fighters.All() {
		p.startAttack(Input{X: 1})
	}
	b.Run(20 * tick)
	if b.fighter(1).Damage != 12 || b.fighter(2).Damage != 12 {
		t.Errorf("a trade did %d and %d", b.fighter(1).Damage, b.fighter(2).Damage)
	}
	b = newBout()
	b.faceOff()
	b.fighter(1).startAttack(Input{X: 1})
	b.bob.SetInput(Input{Dodge: true})
	b.Run(time.Second)
	if b.fighter(2).Damage != 0 {
		t.Error("the dodge was hit")
	}
}

func TestBotsFightToAResult(t *testing.T) {
	for seed := range uint64(6) {
		var result any
		var hits, knockOuts, blunders int
		m := gametest.NewPeerMatch(Game, gametest.PeerMatchOptions{Seed: seed, Players: 1, Bots: 1 + int(seed%3)})
		p := m.Join(gametest.PeerOptions{Bot: true, Handlers: client.Handlers{
			OnEnd: func(r any) { result = r },
			OnEvent: func(event any, _ bool) {
				switch e := event.(type) {
				case Hit:
					hits++
				case KnockOut:
					knockOuts++
					if e.By == tickwire.Nobody {
						blunders++
					}
				}
			},
		}})
		m.RunUntil(4*time.Minute, func() bool { return result != nil })
		t.Logf("%v after %v: %d hits, %d knock-outs", result, m.Elapsed().Round(time.Second), hits, knockOuts)
		winner := p.Latest().Winner
		if result != (Result{Winner: winner}) || winner == tickwire.Nobody || knockOuts < 3 || hits < 4*knockOuts || blunders > 0 {
			t.Errorf("seed %d: %d blunders", seed, blunders)
		}
	}
}

func TestTheSameRulesPlayInEveryMode(t *testing.T) {
	if _, err := gametest.EveryMode(Game, gametest.EveryModeOptions{Link: "far", Players: MaxFighters}); err != nil {
		t.Error(err)
	}
}

func TestTakingABotsSeatIsNoForfeitButLeavingIs(t *testing.T) {
	m := gametest.New(Game, gametest.Options[World, Input]{Seats: 2, Bots: 1})
	m.Join(gametest.PlayerOptions{})
	m.RunUntil(time.Minute, func() bool { return m.World().Phase == Fighting })
	second := m.Join(gametest.PlayerOptions{})
	m.Run(time.Second)
	if m.World().Phase != Fighting || second.Seat() == tickwire.Nobody {
		t.Errorf("with a newcomer in seat %d, the phase is %d", second.Seat(), m.World().Phase)
	}
	b := newBout()
	b.bob.Close()
	b.Run(time.Second)
	if b.World().Winner != 1 {
		t.Errorf("after a rival has left, the winner is %d", b.World().Winner)
	}
}

func TestAFighterWhoReloadsIsNeitherBeatenNorHealed(t *testing.T) {
	for players := 2; players <= 3; players++ {
		m := gametest.NewPeerMatch(Game, gametest.PeerMatchOptions{Players: players, Link: "home"})
		stays, goes := m.Join(gametest.PeerOptions{}), m.Join(gametest.PeerOptions{})
		if players == 3 {
			m.Join(gametest.PeerOptions{})
		}
		fighter := func() *Fighter { return stays.Latest().Fighters.Get(goes.Seat().ID()) }
		m.Run(5 * time.Second)
		goes.SetInput(Input{X: 1})
		m.RunUntil(time.Minute, func() bool { return fighter().Stocks == 2 })
		goes.SetInput(Input{})
		goes.Kill()
		wasAway := m.RunUntil(time.Minute, func() bool { return fighter().Away })
		m.Join(gametest.PeerOptions{Seat: goes.Seat()})
		m.Run(5 * time.Second)
		if !wasAway || fighter().Away || fighter().Stocks != 2 || stays.Latest().Phase != Fighting {
			t.Errorf("among %d, the phase is %d and the fighter %+v", players, stays.Latest().Phase, fighter())
		}
	}
}

func TestARematchTakesEveryPersonAndNoBotStandsInItsWay(t *testing.T) {
	for name, answer := range map[string]func(*gametest.Player[World, Input]) (again bool){
		"accepted": func(p *gametest.Player[World, Input]) bool { return p.Command(Rematch{Accept: true}) == nil },
		"declined": func(p *gametest.Player[World, Input]) bool { return p.Command(Rematch{}) != nil },
		"ignored":  func(*gametest.Player[World, Input]) bool { return false },
	} {
		m := gametest.New(Game, gametest.Options[World, Input]{Bots: 1, Config: Config{Stocks: 2, Seconds: 5, RematchSeconds: 10}})
		ann, bob := m.Join(gametest.PlayerOptions{}), m.Join(gametest.PlayerOptions{})
		ann.SetInput(Input{X: -1})
		m.RunUntil(time.Minute, func() bool { return m.World().Phase == Over })
		ann.SetInput(Input{})
		if err := ann.Command(Rematch{Accept: true}); err != nil {
			t.Fatal(err)
		}
		m.Run(time.Second)
		again := answer(bob)
		m.Run(time.Second)
		if w := m.World(); (w.Phase == Countdown) != again || w.OffersRematch() != (name == "ignored") {
			t.Errorf("%s: the phase is %d, with %d ticks left", name, w.Phase, w.Clock)
		}
		if fighter := m.World().Fighters.Get(ann.Seat().ID()); (fighter.Stocks == 2) != again {
			t.Errorf("%s: the fighter is %+v", name, fighter)
		}
		if ended := m.RunUntil(11*time.Second, func() bool { return ann.Err() != nil }); ended == again {
			t.Errorf("%s: the player has the error %v", name, ann.Err())
		}
	}
}
