package server

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/room"
	"github.com/tickwire/tickwire/internal/serve/crew"
	"github.com/tickwire/tickwire/internal/serve/gate"
	"github.com/tickwire/tickwire/internal/serve/lobby"
	"github.com/tickwire/tickwire/internal/serve/matchmaking"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// reopenAfter is the pause before the bots' room opens again, so that a game that ends or panics at
// once does not spin.
const reopenAfter = time.Second

// A hosted is what the server needs of a room of any kind. Attach and AskForStats may be called from
// any goroutine, and the rest only from the room's own. [room.Room] documents them.
type hosted interface {
	Attach(room.Arrival) error
	Advance(now time.Time) (next time.Time, err error)
	Leaving() bool
	Close(closing.Reason)
	Stats() room.Stats
	// AskForStats has the room send its figures soon, on a channel with room for them.
	AskForStats(answer chan<- room.Stats) error
}

// simulated is a room in which the server runs the game.
type simulated struct{ *room.Room }

func (s simulated) AskForStats(answer chan<- room.Stats) error {
	return s.Do(func(r *room.Room) { answer <- r.Stats() })
}

// A host is the goroutine of one room.
type host struct {
	*supervisor
	ready chan struct{} // closed once room or err is set
	done  chan struct{}
	room  hosted
	err   error  // why it could not open
	ended error  // why it closed, once done
	claim *claim // if it has checkpoints; set by the time that it is ready
}

func (s *engine) openRoom(name string) (*room.Handle, error) {
	if name == "" {
		return nil, errRoomName
	}
	if err := checkRoomName(name); err != nil {
		return nil, err
	}
	name, err := s.roomID(s.ctx, name)
	if err != nil {
		return nil, err
	}
	if err := s.restorer.named(name); err != nil {
		return nil, err
	}
	e, err := s.lobby.Keep(name)
	if err != nil {
		return nil, err
	}
	<-e.Room.ready
	if e.Room.err != nil {
		return nil, e.Room.err
	}
	r, ok := e.Room.room.(simulated)
	if !ok {
		return nil, errors.New("tickwire: that room is between peers, and has no world on the server")
	}
	return r.Handle(), nil
}

// keepBotsRoomOpen keeps a public room open for the bots, if there are any.
func (s *engine) keepBotsRoomOpen() {
	if s.options.Bots == 0 {
		return
	}
	e, err := s.lobby.Keep("")
	s.work.Go(func() {
		for ; ; e, err = s.lobby.Keep("") {
			if err == nil {
				<-e.Room.done
			}
			select {
			case <-s.ctx.Done():
				return
			case <-time.After(reopenAfter):
			}
		}
	})
}

// open starts a room's goroutine. The lobby is locked, so all that may block happens there.
func (s *engine) open(e *lobby.Entry[*host]) {
	h := &host{ready: make(chan struct{}), done: make(chan struct{})}
	if e.Room != nil { // it is being adopted
		h.claim = e.Room.claim
	}
	e.Room = h
	previous, _ := s.latest.Swap(e.ID, h)
	finish := func() {
		s.lobby.Remove(e)
		s.latest.CompareAndDelete(e.ID, h)
		close(h.done)
	}
	s.supervise(e, func() {
		if previous != nil { // so that what its Close hook saves is there for Config and Open to load
			<-previous.(*host).done
		}
		if err := s.run(e); err != nil {
			s.options.Log.Warn("a room could not open", "room", e.ID, "error", err)
			h.err = err
			if !fromStore(err) {
				h.err = refusalFor(err)
				h.claim.giveUp()
			}
			s.lobby.Remove(e) // first, so that whoever asks again gets a new answer
			close(h.ready)
		}
	}, finish)
}

func (s *engine) setup(h *host, info tickwire.RoomInfo) (setup sim.Setup, err error) {
	h.Enter()
	defer h.Leave()
	defer func() {
		if cause := recover(); cause != nil {
			s.options.Log.Error("the Config hook panicked", "room", info.ID, "panic", fmt.Sprint(cause), "stack", string(debug.Stack()))
			err = errors.New("the room's config could not be made")
		}
	}()
	var config any
	if s.options.Config != nil {
		if config, err = s.options.Config(info); err != nil {
			return setup, err
		}
	}
	setup.Seed = mathrand.Uint64()
	rand.Read(setup.Secret[:])
	setup.Config, err = s.rules.PackConfig(config)
	return setup, err
}

// newRoom makes the kind of room that a mode needs. It is the one place that tells them apart.
func (s *engine) newRoom(info tickwire.RoomInfo, options room.Options) (hosted, error) {
	if info.Mode != matchmaking.Server {
		return s.newHub(info, options)
	}
	return simulated{room.New(s.rules, options)}, nil
}

// run makes a room, and runs it until it ends. It returns an error only if the room could not open.
func (s *engine) run(e *lobby.Entry[*host]) error {
	saved, err := s.prepare(e)
	if err != nil {
		return err
	}
	info := e.Info()
	var setup sim.Setup
	if saved != nil {
		setup = saved.Setup
	} else if setup, err = s.setup(e.Room, info); err != nil {
		return err
	}
	o, wake := &s.options, make(chan struct{}, 1)
	released, helpers, share := false, new(crew.Crew), new(gate.Share)
	options := room.Options{
		ID: e.ID, Listing: e.Listing, Setup: setup, Seats: info.Seats, Bots: info.Bots, Budget: o.Budget,
		IdleTimeout: o.IdleTimeout, ResumeWindow: o.ResumeWindow, Log: o.Log, Saved: saved, Doze: true,
		MailSize: o.Limits.MessageSize, MailRate: o.Limits.MessageRate,
		Workers: min(cmp.Or(o.Workers, runtime.GOMAXPROCS(0)), runtime.GOMAXPROCS(0)), Parallel: helpers.Run,
		Watchdog: e.Room.Watch, Topics: s.topics, Zones: zones{s, e},
		Hooks: room.Bind(s.hooks, (*room.Room).Handle),
		Wake:  func() { signal(wake) },
		Release: func(user string) {
			released = true
			s.lobby.Release(e, user)
		},
	}
	s.configureSaving(e, &options)
	defer s.record(&options, e.Room)()
	r, err := s.newRoom(info, options)
	if err != nil {
		return err
	}
	took, closed, forget := s.watch(r)
	defer e.Room.release(forget)()
	defer closed()
	e.Room.room, r = r, s.keep(e, r)
	close(e.Room.ready)

	timer := time.NewTimer(0)
	defer timer.Stop()
	o.Log.Debug("a room opened", "room", e.ID, "mode", info.Mode)
	var next time.Time
	for {
		now, late := time.Now(), time.Duration(0)
		if !next.IsZero() {
			late = now.Sub(next)
		}
		next, err = r.Advance(now)
		worked := time.Since(now)
		s.admission.meter.Note(share, gate.Wake{At: now, Late: late, Took: worked, Helped: helpers.Helped()})
		took(worked)
		if err != nil {
			o.Log.Debug("a room closed", "room", e.ID, "reason", err)
			e.Room.ended = err
			s.tally.noteClosed(r.Stats(), err)
			return nil
		}
		// The step function sees the last player leave too, and may end the match for it.
		if released && !r.Leaving() {
			released = false
			if k, kept := r.(*keeper); (!kept || !k.journal.persistent) && s.lobby.RemoveIfEmpty(e) {
				r.Close(closing.Shutdown.Because("the room is empty"))
				continue
			}
		}
		timer.Stop()
		if !next.IsZero() {
			timer.Reset(time.Until(next))
		}
		select {
		case <-timer.C:
		case <-wake:
		case <-e.Lapsed:
			released = true
		case <-s.ctx.Done():
			r.Close(errStopping)
		}
	}
}

// signal wakes whoever waits on a channel with room for one, and never blocks.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
