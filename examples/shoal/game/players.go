package game

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

const (
	// StartingFry is the number of fish in a new school.
	StartingFry = 6
	// ShieldTicks is how long a new school is safe.
	ShieldTicks = 5 * Rate

	spawnTries     = 12       // places compared for a new school
	safeGap        = 60 * one // a place this far from every school is as good as any
	standingsTicks = 2 * Rate // between updates of a player's public score and spot
)

// seatPlayers keeps a row for each player. The fish of one who leaves become food.
func seatPlayers(w *World, f *frame) {
	for _, p := range f.Players() {
		id := p.Seat.ID()
		switch {
		case p.Joined:
			w.Players.Add(id, Player{Seat: p.Seat})
		case p.Left:
			w.Players.Remove(id)
			w.Schools.Remove(id)
			for id, fish := range w.Fish.All() {
				if fish.Owner == p.Seat {
					bury(w, f, id, fish)
				}
			}
		default:
			w.Players.Get(id).Tall = p.Input.Tall
		}
	}
}

// spawnSchools carries out this tick's Spawn commands.
func spawnSchools(w *World, f *frame) {
	for seat, command := range f.Commands() {
		spawn, ok := command.(Spawn)
		player := w.Players.Get(seat.ID())
		if !ok || player == nil || w.Schools.Get(seat.ID()) != nil {
			continue
		}
		player.Name, player.Watching, player.Life = spawn.Name, seat, Life{}

		dice := f.Rand(seat.ID())
		pos := safeSpot(w, &dice)
		school := w.Schools.Add(seat.ID(), School{
			Owner: seat, Pos: pos, Heading: pos.Neg().Angle(), Sight: baseSight,
			Score: StartingFry * Worth(0), Stamina: one, Shielded: true, Born: f.Tick(),
		})
		w.near.schools.Add(pos, school) // so that the next to spawn keeps away
		for range StartingFry {
			hatch(w, f, school, 0)
		}
	}
}

// safeSpot returns the emptiest of a few random places.
func safeSpot(w *World, dice *tickwire.Rand) (best fixed.Vec2) {
	bestGap := fixed.Min
	for range spawnTries {
		pos := within(dice, SeaRadius-safeGap/2)
		if gap := w.near.clearance(pos, safeGap, nil); gap > bestGap {
			best, bestGap = pos, gap
		}
	}
	return best
}

// updatePlayers keeps the standings, and finds those without a school one to watch.
func updatePlayers(w *World, f *frame) {
	var leader School
	for _, school := range w.Schools.All() {
		if school.Score > leader.Score {
			leader = *school
		}
	}
	for id, player := range w.Players.All() {
		school := w.Schools.Get(id)
		if school == nil {
			if w.Schools.Get(player.Watching.ID()) == nil {
				player.Watching = leader.Owner
			}
			continue
		}
		age := f.Tick() - school.Born
		player.Life.Peak = max(player.Life.Peak, school.Score)
		player.Life.Seconds = uint16(min(age/Rate, 1<<16-1))
		if age%standingsTicks == 0 { // by age, so that the updates are spread over the ticks
			player.Score, player.Spot = school.Score, school.Pos
		}
	}
}

// gameOver ends a school that has no fish left. Its player goes on to watch the killer.
func gameOver(w *World, seat tickwire.Seat) {
	w.Schools.Remove(seat.ID())
	player := w.Players.Get(seat.ID())
	player.Score, player.Watching = 0, player.Life.Killer
	if killer := w.Players.Get(player.Life.Killer.ID()); killer != nil {
		killer.Life.Kills++
		player.Life.KillerName = killer.Name
	}
}
