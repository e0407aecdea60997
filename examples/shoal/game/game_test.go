package game

import (
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/gametest"
)

func TestEatingHatchesFish(t *testing.T) {
	s := newSea(t)
	ann := s.place(fixed.V2(0, 0), east, 0)
	for x := 10; x <= 30; x += 4 {
		s.drop(fixed.V2(x, 0), 1)
	}
	ann.SetInput(swimming(east))
	s.Run(3 * time.Second)

	if got, want := s.levels(ann), (census{0: 3}); got != want {
		t.Errorf("six plankton left the school as %v, want %v", got, want)
	}
	if got := ann.Latest().Schools.Get(ann.Seat().ID()).Score; got != 9 {
		t.Errorf("the player sees a score of %d, want 9", got)
	}
}

func TestTwoFishOverTheQuotaMergeIntoOne(t *testing.T) {
	s := newSea(t)
	ann := s.place(fixed.V2(0, 0), east, make([]uint8, fryQuota)...)
	s.drop(fixed.V2(0, 0), Worth(0))
	s.Run(2 * time.Second)

	if got, want := s.levels(ann), (census{0: fryQuota - 1, 1: 1}); got != want {
		t.Errorf("the school is %v, want %v", got, want)
	}
	if len(s.merges) != 1 || ann.Latest().Fish.Get(s.merges[0].Fish).Level != 1 {
		t.Errorf("got the events %v, want one about the new fish", s.merges)
	}
}

func TestAFeastLosesNothingAndMakesFewFish(t *testing.T) {
	const feast = 300_000
	s := newSea(t)
	ann := s.place(fixed.V2(0, 0), east, 0)
	s.drop(fixed.V2(0, 0), feast)
	s.Run(20 * time.Second)

	school := s.school(ann)
	if school.Score != feast+Worth(0) || school.Belly >= Worth(0) {
		t.Errorf("the score is %d, with %d undigested", school.Score, school.Belly)
	}
	for level, n := range s.levels(ann) {
		if n > quota(uint8(level)) {
			t.Errorf("%d fish are of level %d", n, level)
		}
	}
	if school.Sight <= baseSight {
		t.Errorf("a giant sees %v, no more than a newcomer", school.Sight)
	}
}

func TestABiteIsJudgedByTheSideItLandsOn(t *testing.T) {
	for blow, heading := range map[Blow]fixed.Angle{Head: west, Flank: north, Tail: east} {
		s := newSea(t)
		ann := s.place(fixed.V2(0, 0), east, 2)
		bob := s.place(fixed.V2(4, 0), heading, 2)
		s.Run(time.Second / 2)

		bites := s.bitesBy(ann)
		if len(bites) == 0 || bites[0].Blow != blow || bites[0].Victim != bob.Seat() {
			t.Errorf("got the bites %+v, want blow %d first", bites, blow)
		}
		if bitBack := len(s.bitesBy(bob)) > 0; blow != Flank && bitBack != (blow == Head) {
			t.Errorf("blow %d: the victim bit back: %v", blow, bitBack)
		}
	}
}

func TestANewcomerBeatsAVeteranFromBehindButNotHeadOn(t *testing.T) {
	duel := func(veteranHeading fixed.Angle) (newcomerLives, veteranLives bool) {
		s := newSea(t)
		newcomer := s.place(fixed.V2(-25, 0), east, make([]uint8, StartingFry)...)
		veteran := s.place(fixed.V2(0, 0), veteranHeading, 8)
		s.RunUntil(20*time.Second, func() bool {
			n, v := s.school(newcomer), s.school(veteran)
			if n == nil || v == nil {
				return true
			}
			// The newcomer closes in, and stops just short.
			gap := v.Pos.X - n.Pos.X - 7*one
			newcomer.SetInput(Input{Steer: fixed.Vec2{X: (gap / 16).Clamp(0, one)}})
			return false
		})
		return s.school(newcomer) != nil, s.school(veteran) != nil
	}
	if newcomer, veteran := duel(east); !newcomer || veteran {
		t.Errorf("from behind: the newcomer lives: %v, the veteran lives: %v", newcomer, veteran)
	}
	if newcomer, veteran := duel(west); newcomer || !veteran {
		t.Errorf("head on: the newcomer lives: %v, the veteran lives: %v", newcomer, veteran)
	}
}

func TestTheKillersNameOutlastsTheirStay(t *testing.T) {
	s := newSea(t)
	ann := s.place(fixed.V2(0, 0), east, 8)
	bob := s.place(fixed.V2(6, 0), east, 3)
	s.World().Players.Get(ann.Seat().ID()).Name = "Ann"
	s.RunUntil(5*time.Second, func() bool { return s.school(bob) == nil })
	ann.Close()
	s.Run(time.Second)
	s.place(fixed.V2(0, 0), east, 1)
	if life := bob.Latest().Players.Get(bob.Seat().ID()).Life; life.KillerName != "Ann" {
		t.Errorf("the game-over screen has %+v", life)
	}
}

func TestTheDeadBecomeFoodAndMaySpawnAgain(t *testing.T) {
	s := newSea(t)
	ann := s.place(fixed.V2(0, 0), east, 8)
	bob := s.place(fixed.V2(6, 0), east, 3)
	if !s.RunUntil(5*time.Second, func() bool { return s.school(bob) == nil }) {
		t.Fatal("the small school survived")
	}
	var meat int32
	for _, food := range s.World().Food.All() {
		meat += food.Worth
	}
	if want := Worth(3) * 2 / 3; meat != want {
		t.Errorf("it left %d of meat, want %d", meat, want)
	}

	s.Run(3 * time.Second)
	if got := s.school(ann).Score; got <= Worth(8) {
		t.Errorf("the killer ate nothing, and scores %d", got)
	}
	over := bob.Latest().Players.Get(bob.Seat().ID())
	if over.Life.Killer != ann.Seat() || over.Life.Peak == 0 || over.Watching != ann.Seat() {
		t.Errorf("the game-over screen has %+v", over)
	}
	if seen := ann.Latest().Players.Get(bob.Seat().ID()); seen.Life != (Life{}) || seen.Score != 0 {
		t.Errorf("another player sees %+v", seen)
	}

	s.spawn(bob, "Again")
	again := s.school(bob)
	if s.levels(bob) != (census{0: StartingFry}) || closer(again.Pos, s.school(ann).Pos, safeGap) {
		t.Errorf("the new school is %v at %v", s.levels(bob), again.Pos)
	}
}

func TestSpawnDoesNothingWhileSwimming(t *testing.T) {
	s := newSea(t)
	ann := s.place(fixed.V2(0, 0), east, 5)
	s.spawn(ann, "Another")
	name := s.World().Players.Get(ann.Seat().ID()).Name
	if name == "Another" || s.levels(ann) != (census{5: 1}) {
		t.Errorf("the player is now %q, with %v", name, s.levels(ann))
	}
}

func TestANewSchoolIsShieldedForAWhile(t *testing.T) {
	s := newSea(t)
	s.place(fixed.V2(0, 0), east, 8)
	bob := s.place(fixed.V2(6, 0), west, 0)
	s.school(bob).Shielded = true
	s.Run(ShieldTicks * time.Second / Rate / 2)
	if len(s.bites) > 0 {
		t.Fatalf("got the bites %+v under the shield", s.bites)
	}
	s.Run(ShieldTicks * time.Second / Rate)
	if s.school(bob) != nil {
		t.Error("the shield never dropped")
	}
}

func TestDashingIsFasterUntilWinded(t *testing.T) {
	s := newSea(t)
	ann, bob := s.place(fixed.V2(0, 0), east, 0), s.place(fixed.V2(0, 100), east, 0)
	ann.SetInput(Input{Steer: east.Dir(), Dash: true})
	bob.SetInput(swimming(east))
	s.Run(3 * time.Second)

	a, b := s.school(ann), s.school(bob)
	if lead := a.Pos.X - b.Pos.X; lead < 20*one || !a.Winded || a.Dashing {
		t.Errorf("the dasher leads by %v; winded: %v, dashing: %v", lead, a.Winded, a.Dashing)
	}
}

func TestJellyfishStingGiantsAsHardAsFry(t *testing.T) {
	s := newSea(t)
	ann := s.place(fixed.V2(0, 0), east, 9)
	s.World().Jellies.Add(s.prop(), Jelly{Radius: 8 * one})
	s.Run(4 * time.Second)
	if s.school(ann) != nil || len(s.bites) == 0 || s.bites[0].Blow != Sting {
		t.Errorf("the giant is %v after the bites %+v", s.levels(ann), s.bites)
	}
}

func TestACrabPinchesAndIsCrackedForItsHoard(t *testing.T) {
	s := newSea(t)
	ann := s.place(fixed.V2(0, 0), east, 4, 4)
	s.World().Crabs.Add(s.prop(), Crab{Pos: fixed.V2(12, 0), Health: one, Hoard: crabMeat})
	s.Run(8 * time.Second)
	if len(s.bitesBy(nil)) == 0 || s.World().Crabs.Len() > 0 || s.school(ann).Score <= 2*Worth(4) {
		t.Errorf("the score is %d after the bites %+v", s.school(ann).Score, s.bites)
	}
}

func TestALeaversFishBecomeFood(t *testing.T) {
	s := newSea(t)
	s.place(fixed.V2(100, 0), east, 0) // keeps the room open
	s.place(fixed.V2(0, 0), east, 3, 3).Close()
	s.Run(time.Second)
	if w := s.World(); w.Fish.Len() != 1 || w.Players.Len() != 1 || w.Food.Len() == 0 {
		t.Errorf("left: %d fish, %d players, %d food", w.Fish.Len(), w.Players.Len(), w.Food.Len())
	}
}

func TestBotsGrowAndFightAndEveryViewIsExact(t *testing.T) {
	m := gametest.New(Game, gametest.Options[World, Input]{Seed: 1, Bots: 25, Verify: true})
	bites := 0
	for _, link := range []string{"", "far", "home,loss=10%"} {
		options := gametest.PlayerOptions{Bot: true, FPS: Rate, Link: link}
		if link != "" {
			options.Transport = client.UDP
		}
		options.OnEvent = func(event any, _ bool) {
			bite, ok := event.(Bite)
			if ok && bite.By != tickwire.Nobody && bite.Victim != tickwire.Nobody {
				bites++
			}
		}
		m.Join(options)
	}
	length := 45 * time.Second
	if testing.Short() {
		length = 3 * time.Second
	}
	m.Run(length)
	if err := m.Err(); err != nil {
		t.Fatal(err)
	}
	var top int32
	for _, player := range m.World().Players.All() {
		top = max(top, player.Score)
		if player.Name == "" {
			t.Errorf("seat %d has no name", player.Seat)
		}
	}
	if !testing.Short() && (top < 100 || bites == 0) {
		t.Errorf("the top score is %d, and schools were seen to bite %d times", top, bites)
	}
}
