package game

import (
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/gametest"
)

func crowd(m *match, n int) (players []*player) {
	for range n {
		players = append(players, m.Join(thin))
	}
	return players
}

func choose(t *testing.T, p *player, wish Wish) {
	t.Helper()
	if err := p.Command(Choose{Wish: wish}); err != nil {
		t.Fatal(err)
	}
}

// wantSides checks a letter for each player: R, B, or a dash for a spectator.
func wantSides(t *testing.T, m *match, players []*player, want string) {
	t.Helper()
	m.Run(200 * time.Millisecond)
	var got strings.Builder
	for _, p := range players {
		if car := carOf(m, p); car != nil {
			got.WriteByte("RB"[car.Team])
		} else {
			got.WriteByte('-')
		}
	}
	if got.String() != want {
		t.Errorf("the sides are %s, want %s", &got, want)
	}
	var taken [2][TeamSize]bool
	for _, car := range m.World().Cars.All() {
		if taken[car.Team][car.Spot] {
			t.Errorf("two cars of team %d have spot %d", car.Team, car.Spot)
		}
		taken[car.Team][car.Spot] = true
	}
}

func TestNewcomersJoinTheSmallerTeamAndThenWatch(t *testing.T) {
	m := gametest.New(Game, options{})
	wantSides(t, m, crowd(m, 8), "RBRBRB--")
}

func TestAPlayerChoosesATeamThatHasRoom(t *testing.T) {
	m := gametest.New(Game, options{})
	players := crowd(m, 5)
	choose(t, players[1], RedTeam)
	wantSides(t, m, players, "RBRBR")
	choose(t, players[0], BlueTeam)
	wantSides(t, m, players, "BRRBR")
}

func TestASpectatorTakesACarThatComesFree(t *testing.T) {
	m := gametest.New(Game, options{})
	players := crowd(m, 8)
	choose(t, players[6], Watch)
	choose(t, players[1], Watch)
	wantSides(t, m, players, "R-RBRB-B")
	players[0].Close()
	wantSides(t, m, players[1:], "-RBRB-B")
	choose(t, players[6], EitherTeam)
	wantSides(t, m, players[1:], "-RBRBRB")
}

func TestBotsMakeWayForPeopleAndComeBack(t *testing.T) {
	m := gametest.New(Game, options{Bots: 2 * TeamSize})
	m.Run(time.Second)
	players := crowd(m, 3)
	wantSides(t, m, players, "RBR")
	choose(t, players[1], RedTeam)
	wantSides(t, m, players, "RRR")
	choose(t, players[0], Watch)
	players[2].Close()
	wantSides(t, m, players[:2], "-R")
	if cars := m.World().Cars.Len(); cars != 2*TeamSize {
		t.Errorf("there are %d cars", cars)
	}
}

func TestCarsMoveUpToAnEmptySpot(t *testing.T) {
	for _, phase := range []Phase{Countdown, Playing} {
		m := gametest.New(Game, options{Bots: 2*TeamSize - 1})
		m.Run(time.Second / 2)
		players := crowd(m, 1)
		await(t, m, phase)
		choose(t, players[0], RedTeam)
		wantSides(t, m, players, "R")
		choose(t, players[0], Watch)
		wantSides(t, m, players, "-")
		if phase == Playing {
			shoot(m, Red)
			await(t, m, Countdown)
		}
		nearest := [2]fixed.Num{fixed.Max, fixed.Max}
		for _, car := range m.World().Cars.All() {
			nearest[car.Team] = min(nearest[car.Team], car.Body.Pos.Len())
		}
		if nearest[Red] != nearest[Blue] {
			t.Errorf("after a change in phase %d, the teams kick off from %v", phase, nearest)
		}
	}
}
