package bridge

import (
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/predict"
	"github.com/tickwire/tickwire/internal/netcode/session"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/transport"
)

// news is what the host has been told of the session so far, and what it has answered.
type news struct {
	seated, ready, ended, closed bool
	corrections                  int

	dialing  bool        // there has been a Redial
	hurried  bool        // the next is for a transfer
	redialed *connection // the host's answer, until the session takes it
	ticket   string
}

// options turns all that a session reports into notices.
func (b *Bridge) options(ticket string) session.Options {
	return session.Options{
		Ticket: ticket,
		Redial: b.redial,
		Hurry:  func() { b.hurried = true },
		OnRawEvent: func(t *schema.Type, lanes []int64, status predict.Status) {
			b.out.value(Event, uint32(t.Index), uint32(status), t.Layout, lanes)
		},
		Handlers: session.Handlers{
			OnMessage:    func(from tickwire.Seat, message any) { b.tellMessage(Message, 0, from, message) },
			OnDiscard:    b.tellDiscard,
			OnRemove:     b.tellRemoval,
			OnEnd:        b.tellEnd,
			OnConnection: b.tellConnection,
			OnTransfer:   b.tellTransfer,
			OnCorrection: func(string, tickwire.ID, fixed.Num) { b.corrections++ },
		},
	}
}

func (b *Bridge) tellMessage(kind Kind, first uint32, from tickwire.Seat, message any) {
	// Packing cannot fail: the session has just unpacked it, from lanes that it checked.
	if t, lanes, err := schema.Pack(b.types.Messages, "Message", message); err == nil {
		b.out.value(kind, first+uint32(t.Index), uint32(from), t.Layout, lanes)
	}
}

func (b *Bridge) tellDiscard(command any) {
	if t, lanes, err := schema.Pack(b.types.Commands, "Command", command); err == nil {
		b.out.value(Discard, uint32(t.Index), 0, t.Layout, lanes)
	}
}

func (b *Bridge) tellRemoval(table string, id tickwire.ID) {
	place := uint32(1)
	for _, t := range b.types.Tables[1:] {
		if t.Name == table {
			break
		}
		place += flag(!t.Server)
	}
	b.out.begin(Removed, place, 0)
	b.out.number(float64(id))
	b.out.end()
}

func (b *Bridge) tellEnd(result any) {
	b.ended = true
	if result == nil {
		b.out.bytes(End, 0, 0, nil)
	} else {
		b.tellMessage(End, 1, tickwire.Nobody, result)
	}
}

func (b *Bridge) tellConnection(connected bool) {
	if connected {
		b.out.text(Token, 0, 0, b.player.Seating().Resume)
	}
	b.out.bytes(Connection, flag(connected), 0, nil)
}

func (b *Bridge) tellTransfer(string) {
	b.ended = false
	b.tellSeating()
	b.out.bytes(Transfer, 0, 0, nil)
}

func (b *Bridge) tellSeating() {
	seating := b.player.Seating()
	b.out.text(Seated, uint32(seating.Seat), flag(seating.Resumed), seating.Room)
	b.out.text(Token, 0, 0, seating.Resume)
	if t := b.types.Config; t != nil {
		b.out.value(Config, 0, 0, t.Layout, seating.Config)
	}
}

// redial is the session's Redialer. If the host gives up, it calls Close.
func (b *Bridge) redial(_ time.Time, resume string) (transport.Conn, string, error) {
	if c := b.redialed; c != nil {
		b.redialed, b.dialing = nil, false
		return c, b.ticket, nil
	}
	if !b.dialing {
		b.dialing = true
		b.out.text(Redial, flag(b.hurried), 0, resume)
		b.hurried = false
	}
	return nil, "", nil
}

// tell reports the changes for which a session has no handler.
func (b *Bridge) tell() {
	b.tellArrival()
	if err := b.player.Err(); err != nil && !b.closed {
		reason := closing.ReasonOf(err)
		b.closed = true
		if b.redialed != nil {
			b.redialed.Close(reason)
		}
		b.out.text(Closed, uint32(reason.Code), 0, reason.Text)
	}
}

func (b *Bridge) tellArrival() {
	if !b.seated && b.player.Seating().Seat != 0 {
		b.seated = true
		b.tellSeating()
	}
	if !b.ready && b.player.Ready() {
		b.ready = true
		b.out.bytes(Ready, 0, 0, nil)
	}
}
