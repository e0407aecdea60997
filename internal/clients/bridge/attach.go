package bridge

// This file is what the C library builds on. There Go owns the sockets and the clock, so the player is made
// elsewhere and attached.

import (
	"github.com/tickwire/tickwire/internal/netcode/predict"
	"github.com/tickwire/tickwire/internal/netcode/session"
	"github.com/tickwire/tickwire/internal/state/schema"
)

// UseUnits makes the values in notices be in the author's units, for a host that has no schema to scale lanes by.
func (e Extension) UseUnits() { e.b.out.inUnits = true }

// Handlers returns those that turn a player's news into notices. They may be called before Attach.
func (e Extension) Handlers() session.Handlers {
	b, options := e.b, e.b.options("")
	tellEvent := func(event any, status predict.Status) {
		for _, t := range b.types.Events {
			if p := t.Pointer(event); p != nil {
				options.OnRawEvent(t, t.Save(p), status)
			}
		}
	}
	h := options.Handlers
	h.OnEvent = func(event any, predicted bool) {
		if predicted {
			tellEvent(event, predict.Predicted)
		} else {
			tellEvent(event, predict.Happened)
		}
	}
	h.OnConfirm = func(event any) { tellEvent(event, predict.Confirmed) }
	h.OnCancel = func(event any) { tellEvent(event, predict.Cancelled) }
	// What becomes of a connection or a seat before there is a player is part of joining.
	h.OnConnection = func(connected bool) {
		if b.player != nil {
			options.OnConnection(connected)
		}
	}
	h.OnTransfer = func(room string) {
		if b.player != nil {
			options.OnTransfer(room)
		}
	}
	return h
}

// Attach gives the bridge its player, in place of the first Open.
func (e Extension) Attach(p Player) { e.b.player = p }

// TellArrival adds the notices of the player's seat and first world, each once it is true.
func (e Extension) TellArrival() { e.b.tellArrival() }

// TellEntity adds a notice whose body is an ID and then any other numbers.
func (e Extension) TellEntity(kind Kind, table, b uint32, id uint64, more ...float64) {
	e.b.out.begin(kind, table, b)
	e.b.out.number(float64(id))
	for _, v := range more {
		e.b.out.number(v)
	}
	e.b.out.end()
}

// AppendSheets appends an image's Sheets to a buffer. They are most of a frame, and this saves copying them.
func (e Extension) AppendSheets(to []byte, image schema.Image) []byte {
	n := notices{data: to, inUnits: e.b.out.inUnits}
	n.image(e.b.types, image)
	return n.data
}

// LatestImage returns what [Bridge.Latest] answers with, or nil.
func (e Extension) LatestImage() schema.Image { return e.b.latestImage() }

// Types returns the game's types.
func (e Extension) Types() *schema.Schema { return e.b.types }

// Drain moves the notices so far to the end of a buffer, and returns that.
func (e Extension) Drain(to []byte) []byte { return e.b.out.drain(to) }
