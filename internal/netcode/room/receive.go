package room

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/state/core"
	"github.com/tickwire/tickwire/internal/transport"
)

// A reading is the message at which a worker stopped, for the room's own goroutine to go on from. It is
// zero if the client had no more.
type reading struct {
	mail    []byte // a command or a message, valid until the connection is next read
	offence error  // the reason to remove the player
}

func (r *reading) stopped() bool { return r.mail != nil || r.offence != nil }

// poll reads every connection, and sees to those that have ended or gone quiet.
func (r *Room) poll() {
	r.resting.release(r.players, r.now)
	r.admitWaiting()
	r.seatBots()
	r.share(errand{(*Room).checkOn, toConn})
	needy := r.needy
	for _, w := range r.workers.all[1:] {
		needy = append(needy, w.needy...)
		clear(w.needy)
		w.needy = w.needy[:0]
	}
	slices.SortFunc(needy, func(a, b *player) int { return cmp.Compare(a.seat, b.seat) })
	r.needy = needy[:0]
	for _, p := range needy {
		r.seeTo(p)
	}
	clear(needy)
}

// checkOn reads a player's connection, and notes if they need the room itself.
func (r *Room) checkOn(w *worker, p *player) {
	if p.gone || !p.announced { // hooks must not hear of a player's doings before the world holds them
		return
	}
	if p.client != nil {
		r.read(w, p)
	}
	if p.client != nil && p.client.reading.stopped() || r.remedy(p) != nil {
		w.needy = append(w.needy, p)
	}
}

// seeTo does for a player what no worker may. Any hook may remove them.
func (r *Room) seeTo(p *player) {
	for c := p.client; c != nil && p.client == c && c.reading.stopped(); {
		stop := c.reading
		c.reading = reading{}
		if stop.mail != nil {
			stop.offence = r.handleMail(p, stop.mail)
		}
		if stop.offence != nil {
			r.remove(p, closing.ReasonOf(stop.offence))
		} else if p.client == c {
			r.read(&r.worker, p)
		}
	}
	if remedy := r.remedy(p); remedy != nil {
		remedy(r, p)
	}
}

// remedy returns what must be done about a player's connection or absence, or nil.
func (r *Room) remedy(p *player) func(*Room, *player) {
	switch c := p.client; {
	case p.gone || c == nil && r.now.Before(r.returnBy(p)):
	case c == nil:
		return (*Room).timeOut
	case c.conn.Err() != nil:
		return func(r *Room, p *player) { r.drop(p, closing.ReasonOf(p.client.conn.Err())) }
	case r.now.Sub(c.keepalive.Heard) >= r.IdleTimeout && p.bot == nil:
		return func(r *Room, p *player) {
			r.drop(p, closing.Timeout.Because("the client has been silent for "+r.IdleTimeout.String()))
		}
	case c.viewer.Sequence() >= r.MaxCount:
		return (*Room).reconnect
	case c.backlog(r.now) >= 2*r.IdleTimeout:
		return func(r *Room, p *player) {
			r.remove(p, closing.TooSlow.Because("the client is "+(2*r.IdleTimeout).String()+" behind"))
		}
	}
	return nil
}

// read takes in a client's inputs and heartbeats, up to the first message that needs the room itself.
func (r *Room) read(w *worker, p *player) {
	for c := p.client; !c.reading.stopped(); {
		msg, ok := c.conn.Receive(r.now)
		if !ok {
			return
		}
		c.keepalive.Heard, p.ahead = r.now, false
		p.anyTokens.CreditSilence(r.now, anyLimit)
		p.mailTokens.CreditSilence(r.now, r.mailLimit())
		if p.anyTokens.Take(r.now, 1, anyLimit) {
			c.reading = r.dispatch(w, p, msg)
		} else {
			c.reading = reading{offence: closing.TooFast.Because("over 400 messages a second")}
		}
	}
}

// dispatch acts on one message, but only if all of it is valid.
func (r *Room) dispatch(w *worker, p *player, msg transport.Message) reading {
	in, c := &w.reader, p.client
	kind := protocol.Open(in, msg.Data)
	w.trafficOf(c).received[kind].add(len(msg.Data))
	switch kind {
	case protocol.Input:
		c.codec.Read(in, &w.inputs, c.viewer.Sequence(), c.inputs.expected(r.sim.Tick()), r.source.Snapshot())
		if in.End() == nil {
			if c.viewer.Ack(w.inputs.Ack) {
				c.noteAck(msg.At)
			}
			c.inputs.add(&w.inputs, r.sim.Tick(), msg.At)
		}
	case protocol.Ping, protocol.Pong:
		beat := protocol.ReadHeartbeat(in)
		if in.End() != nil {
			break
		}
		p.mail.Ack(beat.Received)
		if kind == protocol.Pong {
			c.keepalive.Pong(beat, msg.At)
		} else {
			c.pinged, c.ping, c.pingedAt = true, beat.Number, msg.At
		}
	case protocol.Command, protocol.Message:
		return reading{mail: msg.Data}
	default:
		in.Fail(protocol.ErrUnexpected)
	}
	if in.Err() != nil {
		return reading{offence: malformed(kind, in.Err())}
	}
	return reading{}
}

func malformed(kind protocol.Kind, err error) error {
	return closing.Malformed.Because(kind.String() + ": " + err.Error())
}

// handleMail acts on a command or a message, or returns the reason to remove its sender.
func (r *Room) handleMail(p *player, msg []byte) error {
	if len(msg) > r.MailSize {
		return closing.SizeError(len(msg), r.MailSize)
	}
	kind, types := protocol.Open(&r.reader, msg), r.sim.Types.Messages
	if kind == protocol.Command {
		types = r.sim.Types.Commands
	}
	t, lanes := protocol.ReadTyped(&r.reader, types, nil)
	if t != nil && t.ServerOnly {
		r.reader.Fail(errors.New("only server code may give " + t.Name))
	}
	switch {
	case r.reader.End() != nil:
		return malformed(kind, r.reader.Err())
	case !p.mailTokens.Take(r.now, 1, r.mailLimit()):
		return closing.TooFast.Because("over " + strconv.Itoa(r.MailRate) + " commands and messages a second")
	case p.mail.Received-r.acknowledged(p) >= 2*protocol.MaxMail: // its own mailbox would have been full long ago
		return closing.TooFast.Because("too many commands and messages wait for the room to be saved")
	}
	r.noteReceived(p)
	switch value := t.Value(t.Load(lanes)); {
	case p.follows != nil && kind == protocol.Command:
		r.post(slices.Clone(msg), p) // as one that was discarded
	case p.follows != nil:
	case kind == protocol.Command:
		r.commands = append(r.commands, core.Command{Seat: p.seat, Value: value})
	case r.Hooks.Message != nil:
		r.call(func() { r.Hooks.Message(r, tickwire.Seat(p.seat), value) })
	}
	return nil
}
