package game

import (
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/gametest"
)

type (
	match  = gametest.Match[World, Input]
	player = gametest.Player[World, Input]
)

// newMatch returns a match in which each player, red and then blue in turn, starts at a place.
func newMatch(t *testing.T, options gametest.PlayerOptions, places ...fixed.Vec3) (m *match, players []*player) {
	t.Helper()
	game := Game
	game.Step = func(w *World, f *Frame) {
		step(w, f)
		for _, p := range f.Players() {
			if p.Joined {
				w.Soldiers.Get(p.Seat.ID()).Body.Pos = above(places[p.Seat-1], centimetre)
			}
		}
	}
	m = gametest.New(game, gametest.Options[World, Input]{Verify: true})
	options.Transport = client.UDP
	for range places {
		players = append(players, m.Join(options))
	}
	m.Run(time.Second)
	t.Cleanup(func() {
		if m.Err() != nil {
			t.Error(m.Err())
		}
	})
	return m, players
}

func soldier(w *World, p *player) *Soldier { return w.Soldiers.Get(p.Seat().ID()) }

func await(t *testing.T, m *match, what string, done func() bool) {
	t.Helper()
	if !m.RunUntil(20*time.Second, done) {
		t.Fatalf("%s did not happen; the first soldier is at %v", what, m.World().Soldiers.Get(1).Body.Pos)
	}
}

// walkTo steers a player by their own screen, to over a point.
func walkTo(t *testing.T, m *match, p *player, x, z int) {
	t.Helper()
	await(t, m, "arriving", func() bool {
		pos := soldier(p.World(), p).Body.Pos
		way := fixed.V3(x, 0, z).Sub(fixed.Vec3{X: pos.X, Z: pos.Z})
		yaw, _ := bearing(way)
		p.SetInput(Input{Move: fixed.V2(0, 1), Yaw: yaw})
		return way.Len() < fixed.Half
	})
	p.SetInput(Input{})
}

func firstOf[T any](table *tickwire.Table[T]) *T {
	for _, entity := range table.All() {
		return entity
	}
	return nil
}

func TestALonePlayerIsNeverCorrected(t *testing.T) {
	options, corrections := gametest.PlayerOptions{Link: "rtt=150ms"}, 0
	options.OnCorrection = func(string, tickwire.ID, fixed.Num) { corrections++ }
	m, players := newMatch(t, options, fixed.V3(-12, 0, 3))
	p, corrections := players[0], 0
	height := func() fixed.Num { return soldier(m.World(), p).Body.Pos.Y }
	lift := func() fixed.Num { return firstOf(&p.World().Lifts).Body.Pos.Y }

	walkTo(t, m, p, -7, 3)
	door := firstOf(&m.World().Doors)
	await(t, m, "opening the door", func() bool { return door.Hinge.Angle(&door.Body, nil).Abs() > fixed.Half })
	walkTo(t, m, p, -5, 3)
	walkTo(t, m, p, -3, 0)
	await(t, m, "the lift rising", func() bool { return lift() > fixed.One })
	await(t, m, "the lift sinking", func() bool { return lift() < fixed.One/4 })
	walkTo(t, m, p, 0, 0)
	await(t, m, "riding up", func() bool { return height() > 399*centimetre })
	for _, corner := range [][2]int{{2, -4}, {2, -8}, {-9, -8}} {
		walkTo(t, m, p, corner[0], corner[1])
	}
	await(t, m, "coming down the stairs", func() bool { return height() < centimetre })
	walkTo(t, m, p, 2, -8)
	await(t, m, "climbing the stairs", func() bool { return height() > 399*centimetre })
	p.SetInput(Input{Throw: true})
	m.Run(4 * time.Second)

	if angle := door.Hinge.Angle(&door.Body, nil); corrections != 0 || angle.Abs() > fixed.One/20 {
		t.Errorf("there were %d corrections, and the door was left at %v radians", corrections, angle)
	}
}

func TestATeamMateOnTheLiftIsDrawnOnIt(t *testing.T) {
	m, players := newMatch(t, gametest.PlayerOptions{Link: "far"}, fixed.V3(-4, 0, 0), fixed.V3(30, 0, 0), fixed.V3(0, 5, 0))
	watcher, rider := players[0], players[2]
	m.Run(time.Second)
	var worst fixed.Num
	watcher.OnFrame = func() {
		w := watcher.World()
		worst = max(worst, (soldier(w, rider).Body.Pos.Y - firstOf(&w.Lifts).Body.Pos.Y).Abs())
	}
	m.Run(10 * time.Second)
	if worst > 3*centimetre {
		t.Errorf("the rider's feet were %v m from the lift", worst)
	}
}

func TestAHeadShotKillsARunningEnemyAndABodyShotDoesNot(t *testing.T) {
	for _, head := range []bool{false, true} {
		m, players := newMatch(t, gametest.PlayerOptions{Link: "far", FPS: 144}, fixed.V3(-10, 0, -11), fixed.V3(10, 0, -11))
		shooter, target := players[0], players[1]
		target.SetInput(Input{Jump: true, Move: fixed.V2(-1, 0)})
		m.Run(time.Second)
		w := shooter.World()
		at, want := soldier(w, target).chest(), MaxHealth-bodyDamage
		if head {
			at, want = soldier(w, target).Eye(), 0
		}
		yaw, pitch := bearing(at.Sub(soldier(w, shooter).Eye()))
		shooter.SetInput(Input{Yaw: yaw, Pitch: pitch, Fire: true})
		shooter.SetInput(Input{Yaw: yaw, Pitch: pitch})
		m.Run(time.Second)
		if got := soldier(m.World(), target); int(got.Health) != want || got.Alive == head {
			t.Errorf("aiming at the head: %v; the target is %+v", head, got)
		}
	}
}

func TestOnlyEnemiesAreHiddenBehindWalls(t *testing.T) {
	m, players := newMatch(t, gametest.PlayerOptions{}, fixed.V3(-28, 0, 3), fixed.V3(-23, 0, 0), fixed.V3(-23, 0, 1))
	me, enemy, friend := players[0], players[1], players[2]
	if w := me.Latest(); soldier(w, enemy) != nil || soldier(w, friend) == nil || w.Scores.Len() != 3 {
		t.Errorf("from behind a wall, the enemy is %+v and the friend %+v", soldier(w, enemy), soldier(w, friend))
	}
	walkTo(t, m, me, -27, 7)
	walkTo(t, m, me, -24, 7)
	if soldier(me.World(), enemy) == nil {
		t.Error("the enemy is not drawn from round the corner")
	}
}

func TestAGrenadeBouncesOffAWallThatSheltersTheEnemy(t *testing.T) {
	m, players := newMatch(t, gametest.PlayerOptions{}, fixed.V3(-29, 0, 0), fixed.V3(-24, 0, 0))
	players[0].SetInput(Input{Yaw: 3 * fixed.QuarterTurn, Throw: true})
	m.Run(100 * time.Millisecond)
	players[0].SetInput(Input{})
	await(t, m, "bouncing back", func() bool { return firstOf(&m.World().Grenades).Body.Vel.X < -fixed.One })
	m.Run(3 * time.Second)
	if thrower, enemy := soldier(m.World(), players[0]), soldier(m.World(), players[1]); thrower.Health == MaxHealth || enemy.Health < MaxHealth {
		t.Errorf("the thrower has %d health, and the enemy %d", thrower.Health, enemy.Health)
	}
}

func TestEveryPostCanBeReachedFromEverySpawn(t *testing.T) {
	for _, post := range posts {
		route := plan().routeTo(post.Pos)
		for _, spawn := range spawns {
			if _, ok := route.ahead(spawn.Pos); !ok {
				t.Fatalf("there is no way from %v to %v", spawn.Pos, post.Pos)
			}
		}
	}
}

func TestBotsFindTheRoofTheLiftAndEachOther(t *testing.T) {
	if testing.Short() {
		t.Skip("plays for minutes")
	}
	var onRoof, rode bool
	m := gametest.New(Game, gametest.Options[World, Input]{Bots: 3, OnTick: func(w *World, _ uint32) {
		for _, s := range w.Soldiers.All() {
			onRoof = onRoof || s.Body.Grounded && s.Body.Carrier == 0 && s.Body.Pos.Y > 399*centimetre
			rode = rode || s.Body.Carrier != 0 && s.Body.Pos.Y > 3*fixed.One
		}
	}})
	if !m.RunUntil(5*time.Minute, func() bool {
		return onRoof && rode && m.World().Match.Kills[Red] > 0 && m.World().Match.Kills[Blue] > 0
	}) {
		t.Errorf("on the roof: %v, on the lift: %v, in %+v: %v", onRoof, rode, m.World().Match, m.Err())
	}
}

func TestTwoRoundsWinAMatchAndAllMustWantARematch(t *testing.T) {
	game := Game
	game.Step = func(w *World, f *Frame) {
		step(w, f)
		if f.Complete() && f.Input(2).Fire && w.Match.Phase == Fighting {
			w.Match.Kills[Blue] = KillsToWin
		}
	}
	m := gametest.New(game, gametest.Options[World, Input]{})
	red, blue := m.Join(gametest.PlayerOptions{Thin: true}), m.Join(gametest.PlayerOptions{Thin: true})
	blue.SetInput(Input{Fire: true})
	await(t, m, "the end", func() bool { return m.World().Match.Phase == MatchOver })
	blue.SetInput(Input{})
	for _, p := range []*player{red, blue} {
		if end := m.World().Match; end.Phase != MatchOver || end.Winner != Blue || end.Rounds != [2]uint8{Blue: RoundsToWin} {
			t.Fatalf("before seat %d has voted, the match is %+v", p.Seat(), end)
		}
		if err := p.Command(Rematch{}); err != nil {
			t.Fatal(err)
		}
		m.Run(6 * time.Second)
	}
	if next := m.World().Match; next.Phase != Fighting || next.Rounds != [2]uint8{} || next.Kills != [2]uint8{} {
		t.Errorf("after the votes the match is %+v", next)
	}
}

func TestATapForAGrenadeOrAReloadCountsJustAfterAShot(t *testing.T) {
	m, players := newMatch(t, gametest.PlayerOptions{}, fixed.V3(-29, 0, -13))
	p := players[0]
	for _, input := range []Input{{Fire: true}, {Throw: true}, {Throw: true}, {Reload: true}} {
		p.SetInput(input)
		p.SetInput(Input{})
		m.Run(ShotTicks * time.Second / Rate / 3)
	}
	m.Run(time.Second / 2)
	if me := soldier(m.World(), p); me.Shots != 1 || me.Grenades != MaxGrenades-1 || me.Ammo != 0 {
		t.Errorf("after %d shots there are %d grenades and %d rounds, want one throw and a reload", me.Shots, me.Grenades, me.Ammo)
	}
}
