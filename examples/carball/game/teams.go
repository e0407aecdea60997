package game

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

// TeamSize is the most cars in a team.
const TeamSize = 3

// Team is a side.
type Team uint8

// The teams.
const (
	Red Team = iota
	Blue
)

// attack returns the direction along X in which a team shoots.
func (t Team) attack() fixed.Num { return fixed.One - 2*fixed.Int(t) }

// Wish is what a player would like to do.
type Wish uint8

// The wishes. A player whose wish cannot be met carries on as before, until it can.
const (
	EitherTeam Wish = iota
	RedTeam
	BlueTeam
	Watch
)

// Player is someone in the room. One without a car is a spectator.
type Player struct {
	Seat tickwire.Seat
	Wish Wish
	// Bot players give up their cars to people.
	Bot bool
}

// Choose changes a player's wish.
type Choose struct {
	tickwire.Command
	Wish Wish
}

// DeclareBot is a bot's first command. It needs no proof, since it only gives up a right.
type DeclareBot struct {
	tickwire.Command
}

// admit keeps the table of players up to date.
func (w *World) admit(f *frame) {
	for _, p := range f.Players() {
		if p.Joined {
			w.Players.Add(p.Seat.ID(), Player{Seat: p.Seat})
		} else if p.Left {
			w.Players.Remove(p.Seat.ID())
			w.Cars.Remove(p.Seat.ID())
		}
	}
	for seat, command := range f.Commands() {
		player := w.Players.Get(seat.ID())
		if player == nil {
			continue
		}
		switch command := command.(type) {
		case Choose:
			player.Wish = command.Wish
		case DeclareBot:
			player.Bot = true
		}
	}
}

// handOutCars grants every wish that it can, people's first.
func (w *World) handOutCars() {
	for _, bots := range [...]bool{false, true} {
		for id, player := range w.Players.All() {
			if player.Bot != bots {
				continue
			}
			switch car := w.Cars.Get(id); {
			case player.Wish == Watch:
				w.Cars.Remove(id)
			case player.Wish == EitherTeam && car == nil:
				w.enlist(player, w.smallerTeam())
			case player.Wish == RedTeam && (car == nil || car.Team != Red):
				w.enlist(player, Red)
			case player.Wish == BlueTeam && (car == nil || car.Team != Blue):
				w.enlist(player, Blue)
			}
		}
	}
}

// closeRanks moves cars up to the spots that others have left. With nobody on the first, a team would
// lose every kick-off. A car that is in play goes to its new spot at the next one.
func (w *World) closeRanks() {
	var taken [2][TeamSize]bool
	for _, car := range w.Cars.All() {
		taken[car.Team][car.Spot] = true
	}
	for _, car := range w.Cars.All() {
		if car.Spot > 0 && !taken[car.Team][car.Spot-1] {
			car.Spot--
			if w.Phase == Countdown {
				car.lineUp()
			}
		}
	}
}

// smallerTeam returns the team with fewer cars, or else the one with fewer people.
func (w *World) smallerTeam() Team {
	var cars, people [2]int
	for id, car := range w.Cars.All() {
		cars[car.Team]++
		if !w.Players.Get(id).Bot {
			people[car.Team]++
		}
	}
	if cars[Blue] < cars[Red] || cars[Blue] == cars[Red] && people[Blue] < people[Red] {
		return Blue
	}
	return Red
}

// enlist gives a player a car in a team, if it has a free spot or a bot that must make way.
func (w *World) enlist(player *Player, team Team) {
	var drivers [TeamSize]*Player
	for id, car := range w.Cars.All() {
		if car.Team == team {
			drivers[car.Spot] = w.Players.Get(id)
		}
	}
	spot := -1
	for i, driver := range drivers {
		if driver == nil {
			spot = i
			break
		} else if spot < 0 && driver.Bot && !player.Bot {
			spot = i
		}
	}
	if spot < 0 {
		return
	}
	if bot := drivers[spot]; bot != nil {
		w.Cars.Remove(bot.Seat.ID())
	}
	car := w.Cars.Get(player.Seat.ID())
	if car == nil {
		car = w.Cars.Add(player.Seat.ID(), Car{Driver: player.Seat})
	}
	car.Team, car.Spot = team, uint8(spot)
	car.lineUp()
}
