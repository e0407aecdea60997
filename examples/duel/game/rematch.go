package game

import "github.com/tickwire/tickwire"

// Rematch answers the offer of another fight in the same room. It takes every fighter to accept, and one to decline.
type Rematch struct {
	tickwire.Command
	Accept bool
}

// OffersRematch reports whether the fighters may still agree to fight again. The last ticks of a match only
// show its result.
func (w *World) OffersRematch() bool { return w.Phase == Over && w.Clock > victoryTicks }

func (w *World) arrangeRematch(f *frame) {
	declined := w.Fighters.Len() < 2
	for seat, command := range f.Commands() {
		if fighter := w.Fighters.Get(seat.ID()); fighter != nil {
			fighter.Again = command.(Rematch).Accept
			declined = declined || !fighter.Again
		}
	}
	agreed := true
	for _, fighter := range w.Fighters.All() {
		agreed = agreed && fighter.Again
	}
	if declined {
		w.Clock = victoryTicks
	} else if agreed {
		w.startCountdown()
	}
}
