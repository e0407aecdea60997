package game

import (
	"testing"
	"time"

	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/gametest"
)

// These tests run a real server and real clients over a simulated network, in virtual time.

func TestAPuckMovesBeforeTheServerKnows(t *testing.T) {
	match := gametest.New(Game, gametest.Options[World, Input]{})
	ann := match.Join(gametest.PlayerOptions{Link: "rtt=300ms"})
	match.Run(2 * time.Second)
	id := ann.Seat().ID()
	start := match.World().Pucks.Get(id).Pos

	ann.SetInput(Input{Move: fixed.V2(1, 0)})
	match.Run(100 * time.Millisecond)
	if drawn := ann.World().Pucks.Get(id).Pos; drawn.X <= start.X {
		t.Errorf("her screen still shows %v", drawn)
	}
	if served := match.World().Pucks.Get(id).Pos; served != start {
		t.Errorf("the server has her at %v, before her input can have arrived", served)
	}
}

func TestABotScoresOnABadNetwork(t *testing.T) {
	match := gametest.New(Game, gametest.Options[World, Input]{Verify: true})
	bot := match.Join(gametest.PlayerOptions{Bot: true, Link: "far"})
	match.Run(time.Minute)
	if err := match.Err(); err != nil {
		t.Fatal(err)
	}
	if score := match.World().Pucks.Get(bot.Seat().ID()).Score; score < 5 {
		t.Errorf("it took only %d coins in a minute", score)
	}
}

func TestAReleasedPuckStops(t *testing.T) {
	match := gametest.New(Game, gametest.Options[World, Input]{})
	ann := match.Join(gametest.PlayerOptions{})
	ann.SetInput(Input{Move: fixed.V2(1, -1)})
	match.Run(time.Second / 2)
	ann.SetInput(Input{})
	match.Run(3 * time.Second)
	if vel := match.World().Pucks.Get(ann.Seat().ID()).Vel; vel != (fixed.Vec2{}) {
		t.Errorf("it still moves at %v", vel)
	}
}

func TestBotsKeepApart(t *testing.T) {
	match := gametest.New(Game, gametest.Options[World, Input]{Bots: 3})
	touching := 0
	for range 100 {
		match.Run(time.Second)
		if pucks := &match.World().Pucks; pucks.Get(1).Pos.Dist(pucks.Get(2).Pos) < reach {
			touching++
		}
	}
	if touching > 10 {
		t.Errorf("two bots were on top of each other %d%% of the time", touching)
	}
}
