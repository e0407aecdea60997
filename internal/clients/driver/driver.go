// Package driver gives a session or a peer its clock, behind the one interface that a public client holds.
package driver

import (
	"context"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/session"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// A Driver is one player, on a server or among peers. Package client documents the methods.
type Driver interface {
	sim.Controlled
	Update() error
	Wait(ctx context.Context) error
	Close()
	Command(command any) error
	Send(message any) error
	World() any
	Ticks() (interpolated, predicted float64)
	Latest() any
	LatestTick() (tick uint32, complete bool)
	Place() Place
	Stats() session.Stats
	SetSwitches(session.Switches)
}

// A Place is where a player sits, and how to get back there.
type Place struct {
	Seat         tickwire.Seat
	Room, Resume string
	Resumed      bool // the seat was this user's already
}

// Served is the Driver of a player on a server.
type Served struct {
	*session.Session
	Now func() time.Time
	// Wake is signalled when something arrives. It is nil in virtual time.
	Wake chan struct{}
	// Finish, if set, releases what the connections hold, once the session has ended.
	Finish func()
}

// Update updates the session by the clock.
func (d *Served) Update() error { return d.Session.Update(d.Now()) }

// Wait blocks until Update has something to do.
func (d *Served) Wait(ctx context.Context) error {
	if d.Wake == nil || d.Err() != nil {
		return ctx.Err()
	}
	return Wait(ctx, d.Wake, d.Due())
}

// Close gives up the seat.
func (d *Served) Close() {
	d.Session.Close(closing.Left.Because(""))
	if d.Finish != nil {
		d.Finish()
	}
}

// Place returns what the last Welcome said.
func (d *Served) Place() Place {
	seating := d.Seating()
	return Place{tickwire.Seat(seating.Seat), seating.Room, seating.Resume, seating.Resumed}
}

// SetSwitches turns parts of the netcode off or on.
func (d *Served) SetSwitches(s session.Switches) { d.Switches = s }

// Wait blocks until wake is signalled, a time has come or ctx is done. It returns ctx's error.
func Wait(ctx context.Context, wake <-chan struct{}, due time.Time) error {
	timer := time.NewTimer(time.Until(due))
	defer timer.Stop()
	select {
	case <-wake:
	case <-timer.C:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// Await updates a driver until done reports true. An error in that same update is left for the next,
// as a match may end in the very update that brings its first state.
func Await(ctx context.Context, d Driver, done func() bool) error {
	for {
		err := d.Update()
		if done() {
			return nil
		}
		if err != nil {
			return err
		}
		if err := d.Wait(ctx); err != nil {
			return err
		}
	}
}
