// Package game is the rules of Duel, a platform fighter for two to four.
//
// Hits add damage, damage makes the next hit throw further, and whoever is thrown off the screen
// loses a stock. The last with a stock wins.
//
// Nothing here knows of the network. The same code runs between peers, in lockstep or with rollback,
// and on a server with clients that predict. Lengths are in metres, with Y up, and times in ticks.
package game

import (
	"time"

	"github.com/tickwire/tickwire"
)

//go:generate go tool tickwire gen --ts ../web/schema.gen.ts

// Rate is the number of ticks a second.
const Rate = 60

// MaxFighters is the number of seats.
const MaxFighters = 4

// Game is Duel.
var Game = tickwire.Game[World, Input]{
	Schema: schema,
	Rate:   Rate,
	Seats:  MaxFighters,
	Config: &Config{Stocks: 3, Seconds: 180},
	Step:   step,
	Bot:    newBot,
	// Every move winds up for longer than this, so a late input seldom changes a blow already seen.
	InputDelay:    2,
	MaxInputDelay: 3,
	Smoothing:     tickwire.Smoothing{Local: 80 * time.Millisecond, Remote: 120 * time.Millisecond},
}

// The lengths of the phases before and after the fight.
const countdownTicks, victoryTicks = 3 * Rate, 2 * Rate

// Config is a match's settings.
type Config struct {
	Stocks uint8 `net:"range=1..99"`
	// Seconds limits the fight, unless it is zero.
	Seconds uint16 `net:"range=0..900"`
	// Fighters is how many to wait for, bots included, if that is more than two.
	Fighters uint8 `net:"range=0..MaxFighters"`
	// RematchSeconds is how long the fighters have to agree on a rematch, before the match ends.
	RematchSeconds uint8
}

// World is the state of a match.
type World struct {
	Phase Phase
	// Clock is the ticks left in the phase, or zero if it has no limit.
	Clock  uint16
	Winner tickwire.Seat
	// Fighters hit each other, so they must share a timeline.
	Fighters tickwire.Table[Fighter] `net:"predict=all"`

	Config *Config `net:"config"`
}

// Phase is how far a match has come.
type Phase uint8

// The phases.
const (
	Waiting Phase = iota // for enough fighters; those who are there may warm up
	Countdown
	Fighting
	Over
)

// Input is the controls as they are held. Presses are worked out in the step, so that a guess that
// repeats the last input never repeats a blow.
type Input struct {
	X      int8 `net:"range=-1..1"`
	Y      int8 `net:"range=-1..1"`
	Jump   bool
	Attack bool
	Dodge  bool
}

// Result ends a match. In a draw the winner is nobody.
type Result struct {
	tickwire.Message
	Winner tickwire.Seat
}

type frame = tickwire.Frame[World, Input]

func step(w *World, f *frame) {
	for _, p := range f.Players() {
		if p.Joined {
			w.Fighters.Add(p.Seat.ID(), newFighter(p.Seat, w.startingStocks()))
		} else if p.Left {
			w.Fighters.Remove(p.Seat.ID())
		}
		if fighter := w.Fighters.Get(p.Seat.ID()); fighter != nil && f.Complete() {
			fighter.Away = p.Disconnected
		}
	}
	for _, fighter := range w.Fighters.All() {
		input := f.Input(fighter.Seat)
		if w.Phase == Countdown {
			input = Input{}
		}
		fighter.step(f, input)
		if fighter.Action != Gone && !inBounds(fighter.Pos) {
			fighter.knockOut(f, w.Phase == Fighting)
		}
	}
	if w.Phase == Fighting {
		w.landBlows(f)
	}
	if w.OffersRematch() {
		w.arrangeRematch(f)
	}
	w.keepTime(f)
}

// startingStocks gives a latecomer no more than the fighter who has fewest.
func (w *World) startingStocks() uint8 {
	stocks := w.Config.Stocks
	for _, fighter := range w.Fighters.All() {
		if fighter.Stocks > 0 {
			stocks = min(stocks, fighter.Stocks)
		}
	}
	return stocks
}

func (w *World) keepTime(f *frame) {
	timeUp := w.Clock == 1
	if w.Clock > 0 {
		w.Clock--
	}
	// A seat that changes hands is empty for a tick, which must not count as a forfeit.
	vacated := false
	for _, p := range f.Players() {
		vacated = vacated || p.Left
	}
	switch leader, standing := w.leader(); {
	case w.Phase == Waiting && standing >= max(2, int(w.Config.Fighters)):
		w.startCountdown()
	case w.Phase == Countdown && timeUp:
		w.Phase, w.Clock = Fighting, w.Config.Seconds*Rate
	case w.Phase == Fighting && (standing < 2 && !vacated || timeUp):
		w.Phase, w.Clock, w.Winner = Over, victoryTicks+uint16(w.Config.RematchSeconds)*Rate, leader
	case w.Phase == Over && timeUp:
		f.End(Result{Winner: w.Winner})
	}
}

// startCountdown begins a fight, with everyone in place and unhurt.
func (w *World) startCountdown() {
	w.Phase, w.Clock, w.Winner = Countdown, countdownTicks, tickwire.Nobody
	for _, fighter := range w.Fighters.All() {
		fighter.reset(startingPlace(fighter.Seat))
		fighter.Stocks, fighter.Again = w.Config.Stocks, false
	}
}

// leader returns who has the most stocks and then the least damage, or nobody if that is a tie, and
// how many have a stock at all.
func (w *World) leader() (leader tickwire.Seat, standing int) {
	best := 0
	for _, fighter := range w.Fighters.All() {
		if fighter.Stocks == 0 {
			continue
		}
		standing++
		if score := int(fighter.Stocks)*(MaxDamage+1) - int(fighter.Damage); score > best {
			leader, best = fighter.Seat, score
		} else if score == best {
			leader = tickwire.Nobody
		}
	}
	return leader, standing
}
