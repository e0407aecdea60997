package room

import (
	"math"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/netcode/replicate"
	"github.com/tickwire/tickwire/internal/state/bitio"
	"github.com/tickwire/tickwire/internal/transport"
)

// A client is one connection of a player's.
type client struct {
	conn      transport.Conn
	link      string // the profile that the inspector set
	keepalive protocol.Keepalive
	codec     protocol.InputCodec
	inputs    inputQueue
	viewer    *replicate.Viewer
	outlet    replicate.Outlet
	reading   reading
	interest  replicate.Interest // for the round of publishing at hand
	worker    *worker            // the one that is publishing to it

	pinged   bool // a ping awaits its answer
	ping     uint8
	pingedAt time.Time

	pacing
}

// connect makes a connection the player's, and welcomes it.
func (r *Room) connect(p *player, a Arrival, resumed bool) {
	rules, lossy := r.sim.Rules, a.Conn.Path(r.now).Lossy
	headers := protocol.HeaderCodec{Lossy: lossy, Predicts: a.Greeting.Predicts && !a.Spectator && rules.Types.Simulated()}
	c := &client{
		conn: a.Conn, keepalive: protocol.Keepalive{Heard: r.now},
		inputs: newInputQueue(rules, headers.Predicts), viewer: r.source.NewViewer(p.seat, headers),
		pacing: pacing{credit: float64(r.Budget), refilled: r.now, window: math.MaxInt32},
	}
	c.viewer.Local = p.Bot
	c.outlet.Send = func(packet []byte) {
		c.noteSent(len(packet), r.now)
		if r.ending { // no later snapshot would make up for a loss
			c.worker.send(c, protocol.Snapshot, packet)
		} else {
			c.worker.sendUnreliable(c, protocol.Snapshot, packet)
		}
	}
	p.client, p.since, p.resume = c, a.Since, a.Resume
	r.setAbsent(p, time.Time{})
	if rules.Rate == 0 {
		c.conn.Notify(r.Wake)
	} else {
		c.conn.Notify(nil)
	}

	seating := protocol.Seating{
		Seat: p.seat, Resumed: resumed, Timing: rules.Timing, Sights: rules.Rewind > 0 && !a.Spectator, Snapshot: r.source.Snapshot(),
		Origin: r.sim.Origin(), Seed: r.Setup.Seed, Received: p.mail.Received, Sent: p.mail.Acked,
		Room: r.ID, Resume: a.Resume, Config: r.Setup.Config, Thin: a.Greeting.Predicts && a.Spectator,
	}
	seating.ConfigID = r.configID()
	seating.ConfigHeld = slices.Contains(a.Greeting.Configs, seating.ConfigID)
	c.codec = protocol.NewInputCodec(rules.Types, &seating, headers)
	if seating.Sights {
		c.viewer.KeepPictures()
	}
	seating.Write(&r.writer, rules.Types)
	r.send(c, protocol.Welcome, r.writer.Bytes())
	for _, msg := range p.unheld() {
		r.sendMail(c, msg)
	}
	c.conn.Flush(r.now, &r.batch)
	if a.Answer != nil {
		a.Answer(nil)
	}
}

// send queues a reliable message. Should that fail, the connection has ended, and poll finds out.
func (w *worker) send(c *client, kind protocol.Kind, msg []byte) {
	w.trafficOf(c).sent[kind].add(len(msg))
	_ = c.conn.Send(msg)
}

// sendMail sends a message, or a command that was discarded.
func (r *Room) sendMail(c *client, msg []byte) {
	var in bitio.Reader
	r.send(c, protocol.Open(&in, msg), msg)
}

func (w *worker) sendUnreliable(c *client, kind protocol.Kind, msg []byte) {
	w.trafficOf(c).sent[kind].add(len(msg))
	c.conn.SendUnreliable(msg)
}

// flush sends what is queued for a client, with any ping or pong that is due.
func (r *Room) flush(w *worker, p *player) {
	c := p.client
	if c == nil {
		return
	}
	if c.pinged {
		protocol.Heartbeat{Number: c.ping, Held: r.now.Sub(c.pingedAt), Received: r.acknowledged(p)}.Write(&w.writer, protocol.Pong)
		w.sendUnreliable(c, protocol.Pong, w.writer.Bytes())
		c.pinged = false
	}
	if c.keepalive.Ping(&w.writer, r.now, r.acknowledged(p)) {
		w.sendUnreliable(c, protocol.Ping, w.writer.Bytes())
	}
	c.conn.Flush(r.now, &w.batch)
}

// nextDuty returns when a sleeping room must next see to a player.
func (r *Room) nextDuty(p *player) time.Time {
	c := p.client
	if c == nil {
		return r.returnBy(p)
	}
	next := transport.Sooner(c.keepalive.Due(), c.conn.Path(r.now).Due)
	if p.bot != nil && p.bot.behind {
		next = transport.Sooner(next, p.bot.rested)
	}
	if !c.viewer.Settled() && !r.holdingTurn() {
		next = transport.Sooner(next, r.now.Add(resendEvery))
	}
	return next
}
