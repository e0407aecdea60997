package game_test

import (
	"testing"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/examples/arena/game"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/gametest"
)

type (
	match   = gametest.Match[game.World, game.Input]
	player  = gametest.Player[game.World, game.Input]
	options = gametest.Options[game.World, game.Input]
)

// duel puts two players face to face, the first on the left and on a slow link.
func duel(walls ...game.Wall) (m *match, left, right *player) {
	m = gametest.New(game.Game, options{Verify: true, Config: game.Level{
		Size: fixed.V2(1000, 2000), Walls: walls,
		Spawns: []fixed.Vec2{fixed.V2(200, 500), fixed.V2(600, 500)},
		Crates: []fixed.Vec2{fixed.V2(100, 500)},
	}})
	left, right = m.Join(gametest.PlayerOptions{Link: "rtt=200ms"}), m.Join(gametest.PlayerOptions{})
	m.Run(time.Second)
	return m, left, right
}

func fighter(w *game.World, p *player) *game.Fighter { return w.Fighters.Get(p.Seat().ID()) }

// tap gives an input for one tick, and lets its effects play out.
func tap(m *match, p *player, input game.Input) {
	p.SetInput(input)
	p.SetInput(game.Input{Aim: input.Aim})
	m.Run(time.Second)
}

func TestWeaponsHurtAndCostPrivateAmmunition(t *testing.T) {
	m, left, right := duel()
	tap(m, left, game.Input{Bolt: true})
	tap(m, left, game.Input{Rail: true})
	if got := fighter(m.World(), right).Health; got != game.MaxHealth-game.BoltDamage-game.RailDamage {
		t.Errorf("the target has %d health", got)
	}
	own, other := fighter(left.World(), left).Ammo, fighter(right.World(), left).Ammo
	if own != game.MaxAmmo-game.BoltCost-game.RailCost || other != 0 {
		t.Errorf("the shooter sees %d rounds, and the target sees %d", own, other)
	}
	if rollbacks := left.Stats().Rollbacks; rollbacks != 0 || m.Err() != nil {
		t.Errorf("%d rollbacks, and error %v", rollbacks, m.Err())
	}
}

func TestARailTapFiresDuringABoltsReloadButNotItsOwn(t *testing.T) {
	for wait := range game.BoltReload {
		m, left, _ := duel()
		left.SetInput(game.Input{Bolt: true})
		m.Run(time.Duration(1+wait) * time.Second / game.Rate)
		left.SetInput(game.Input{Rail: true})
		left.SetInput(game.Input{})
		m.Run(time.Second / 2)
		tap(m, left, game.Input{Rail: true, Bolt: true})
		if spent := game.MaxAmmo - fighter(m.World(), left).Ammo; spent != game.BoltCost+game.RailCost {
			t.Errorf("with a tap %d ticks after a bolt, %d rounds were spent", 1+wait, spent)
		}
	}
}

func TestTheRailHitsARunnerWhereTheShooterSawThem(t *testing.T) {
	m, left, right := duel()
	right.SetInput(game.Input{Move: fixed.V2(0, 1)})
	m.Run(time.Second)
	drawn := fighter(left.World(), right).Pos
	tap(m, left, game.Input{Rail: true, Aim: drawn.Sub(fighter(left.World(), left).Pos).Angle()})
	if fighter(m.World(), right).Health == game.MaxHealth {
		t.Error("the shot missed")
	}
}

func TestTheRailStartsWhereARunningShooterWasDrawn(t *testing.T) {
	m, left, _ := duel()
	var shots []game.Railed
	onEvent := func(event any, _ bool) {
		if shot, ok := event.(game.Railed); ok {
			shots = append(shots, shot)
		}
	}
	m.Join(gametest.PlayerOptions{Handlers: client.Handlers{OnEvent: onEvent}})
	left.SetInput(game.Input{Move: fixed.V2(0, 1)})
	m.Run(time.Second)
	drawn := fighter(left.World(), left).Pos
	tap(m, left, game.Input{Move: fixed.V2(0, 1), Rail: true})
	if len(shots) != 1 || shots[0].From.Dist(drawn) > fixed.One/64 {
		t.Errorf("the shooter was drawn at %v, and fired %+v", drawn, shots)
	}
}

func TestWallsStopShotsAndFighters(t *testing.T) {
	wall := game.Wall{Min: fixed.V2(400, 400), Max: fixed.V2(420, 600)}
	m, left, right := duel(wall)
	tap(m, left, game.Input{Bolt: true})
	tap(m, left, game.Input{Rail: true})
	left.SetInput(game.Input{Move: fixed.V2(1, 0)})
	m.Run(2 * time.Second)
	w := m.World()
	if x := fighter(w, left).Pos.X; x != wall.Min.X-game.Radius {
		t.Errorf("the fighter stopped at %v", x)
	}
	if fighter(w, right).Health != game.MaxHealth || w.Bolts.Len() != 0 {
		t.Error("a shot got through")
	}
}

func TestAKillScoresAndTheVictimRespawns(t *testing.T) {
	m, left, right := duel()
	life := fighter(m.World(), right).Life
	left.SetInput(game.Input{Rail: true})
	if !m.RunUntil(5*time.Second, func() bool { return fighter(m.World(), right).Health == 0 }) {
		t.Fatal("the target lives")
	}
	left.SetInput(game.Input{})
	m.Run(3 * time.Second)
	w := right.World()
	if w.Scores.Get(left.Seat().ID()).Kills != 1 || w.Scores.Get(right.Seat().ID()).Deaths != 1 {
		t.Error("the kill was not scored once")
	}
	if again := fighter(w, right); again.Health != game.MaxHealth || again.Life == life {
		t.Errorf("the victim is %+v", *again)
	}
}

func TestAShotCountsUntilItsShooterHasSeenTheirOwnDeath(t *testing.T) {
	for after, want := range map[time.Duration]uint8{
		50 * time.Millisecond:  game.MaxHealth - game.RailDamage,
		400 * time.Millisecond: game.MaxHealth,
	} {
		m, left, right := duel()
		fighter(m.World(), left).Health = 1
		right.SetInput(game.Input{Rail: true, Aim: fixed.HalfTurn})
		if !m.RunUntil(time.Second, func() bool { return fighter(m.World(), left).Health == 0 }) {
			t.Fatal("the target lives")
		}
		m.Run(after)
		tap(m, left, game.Input{Rail: true})
		if got := fighter(m.World(), right).Health; got != want {
			t.Errorf("a shot %v after its shooter's death leaves %d health, want %d", after, got, want)
		}
	}
}

func TestACrateRefillsAmmunition(t *testing.T) {
	m, left, _ := duel()
	tap(m, left, game.Input{Rail: true})
	left.SetInput(game.Input{Move: fixed.V2(-1, 0)})
	m.Run(time.Second)
	if ammo := fighter(left.World(), left).Ammo; ammo != game.MaxAmmo {
		t.Errorf("the fighter has %d rounds", ammo)
	}
}

func TestEveryBotScores(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out long runs")
	}
	m := gametest.New(game.Game, options{Bots: 6})
	m.Run(time.Minute)
	if m.World().Scores.Len() != 6 {
		t.Fatalf("there are %d scores", m.World().Scores.Len())
	}
	for id, score := range m.World().Scores.All() {
		if score.Kills == 0 {
			t.Errorf("bot %v has %+v", id, *score)
		}
	}
}
