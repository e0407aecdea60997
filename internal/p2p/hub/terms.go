package hub

import (
	"cmp"
	"errors"
	"strconv"
	"time"

	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// defaultResumeWindow is how long a seat is held, as in a server's own rooms.
const defaultResumeWindow = 30 * time.Second

// A Tuning is how whoever runs a room wants its matches played. Package peer documents the settings.
type Tuning struct {
	Window, InputDelay int
	Repair             bool
	ResumeWindow       time.Duration
}

// Check returns an error that names the limit, if a setting is over one.
func (t Tuning) Check() error {
	if t.Window < 0 || t.Window > mesh.MaxWindow || t.InputDelay < 0 || t.InputDelay > mesh.MaxDelay {
		return errors.New("tickwire: a match between peers takes a window of 0 to " + strconv.Itoa(mesh.MaxWindow) +
			" ticks, and an input delay of 0 to " + strconv.Itoa(mesh.MaxDelay))
	}
	return nil
}

// Terms returns a game's usual terms for a mode, tuned.
func Terms(rules *sim.Rules, rollback bool, t Tuning) mesh.Terms {
	terms := mesh.Lockstep(rules)
	if rollback {
		terms = mesh.Rollback(rules)
		if t.Window > 0 {
			terms.Window = t.Window
		}
	}
	if t.InputDelay > 0 {
		terms.InputDelay, terms.MaxInputDelay = t.InputDelay, t.InputDelay
	}
	terms.Repair = t.Repair
	hold := max(cmp.Or(t.ResumeWindow, defaultResumeWindow), 0).Seconds() * float64(rules.Rate)
	terms.Hold = uint32(min(hold, 1<<mesh.HoldBits-1))
	return terms
}

// Playable returns why a game cannot be played between peers on some terms, or nil.
func Playable(rules *sim.Rules, terms mesh.Terms, allowHidden bool) error {
	_, err := mesh.New(rules, mesh.Options{ID: 1, Terms: &terms, AllowHidden: allowHidden}, time.Time{})
	return err
}
