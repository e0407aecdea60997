package room

import (
	"slices"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/rate"
	"github.com/tickwire/tickwire/internal/state/schema"
)

// A player is whoever has a seat. The step function sees each join on one tick and leave on a later
// one, whatever their connections do in between.
type player struct {
	Identity
	seat      uint16
	follows   *player // nil unless this is a spectator
	announced bool    // the step function has seen the join
	gone      bool    // and will next see the leave

	leaving        *closing.Reason // why they have gone, until the Leave hook has been told
	awaitsCommands bool            // those that were waiting when they went have yet to run
	leaveDelays    int

	client *client   // nil while the player is away
	since  int64     // of the last [Arrival]
	away   time.Time // since when
	mail   protocol.Mailbox
	bot    *bot
	topics []string

	waitsLong bool      // the seat waits for as long as the room may sleep
	absent    time.Time // when that wait began, which a restore does not change
	progress  mailProgress

	// As in [roomstate.Seat], until the client has been heard from after a Welcome.
	ahead   bool
	offered int

	journey
	inputStats InputStats

	anyTokens, mailTokens rate.Bucket // not the connection's, so that a new one does not refill them

	firstTick uint32 // zero if that was before the room was restored
	leftovers leftovers
	withheld  func(table int, id uint64) uint8 // leftovers.withheld, bound once
	picture   *schema.Picture                  // for the turn

	orderKey uint64 // its place in the send order
	ordered  bool   // it is in that order
}

// admitWaiting seats the arrivals, in order. One that finds no seat waits if a leaving player, a resting
// seat or a bot can make room.
func (r *Room) admitWaiting() {
	needed := 0 // seats, by the arrivals before i
	for i := 0; i < len(r.waiting) && r.err == nil; {
		a := r.waiting[i]
		if r.takeOverWaits(a) {
			i++
			continue
		}
		if a.Spectator {
			r.waiting = slices.Delete(r.waiting, i, i+1)
			r.admitSpectator(a)
			continue
		}
		if !a.MustResume && r.users.awaitsLeave(a.Identity.User) {
			i++
			continue
		}
		if r.needsAdmission(a) {
			r.askAdmit(i)
			continue
		}
		if r.needsRows(a) {
			if r.awaitRows(i) {
				i++
			}
			continue
		}
		same, seat := r.users.seated(a.Identity.User), r.freeSeat()
		if same == nil && !a.MustResume && seat == 0 {
			again := slices.ContainsFunc(r.waiting[:i], func(b Arrival) bool { return b.Identity.User == a.Identity.User })
			if !again {
				needed++
			}
			if again || r.vacate(needed) || r.err != nil {
				i++
				continue
			}
			needed--
		}
		r.waiting = slices.Delete(r.waiting, i, i+1)
		switch {
		case same != nil && a.Since < same.since && (a.MustResume || same.client != nil):
			r.refuse(a, closing.Replaced.Because("the same player has joined again since this client did"))
		case same != nil:
			r.Release(a.Identity.User)
			r.resume(same, a)
		case a.MustResume:
			r.refuse(a, closing.SeatLost.Because("the seat was given up while the connection was down"))
		case seat == 0:
			r.refuse(a, closing.RoomFull.Because("the room has no free seat"))
		default:
			r.join(&player{Identity: a.Identity, seat: seat}, a)
		}
	}
	r.dropUnusedLoads()
}

func (r *Room) refuse(a Arrival, reason closing.Reason) {
	if !a.Spectator {
		r.Release(a.Identity.User)
	}
	if a.Answer != nil {
		a.Answer(reason)
	} else {
		a.Conn.Close(reason)
	}
}

// Leaving reports whether the step function has yet to see a person leave, or the result is yet to be
// reported.
func (r *Room) Leaving() bool {
	return r.ending || slices.ContainsFunc(r.players, func(p *player) bool { return p != nil && p.gone && p.bot == nil })
}

// vacate reports whether n seats are about to be free, and removes a bot if that makes it so.
func (r *Room) vacate(n int) bool {
	var bot *player
	for _, p := range r.players[1:] {
		if p == nil || p.gone {
			n--
		} else if p.bot != nil {
			bot = p
		}
	}
	if n > 0 && bot != nil {
		r.dismiss(bot, "a person needs the seat")
		n--
	}
	return n <= 0
}

func (r *Room) join(p *player, a Arrival) {
	r.seat(p)
	if p.bot == nil {
		r.seating++
		r.stopPeeking(p.User)
	}
	r.takeRows(p)
	received := a.Route.Received
	p.Arrived, p.mail.Received, p.progress = a.Route.From != "", received, mailProgress{saving: received, durable: received}
	r.connect(p, a, false)
	if r.Hooks.Join != nil {
		r.calls.add(hookCall{run: func() { r.Hooks.Join(r, tickwire.Seat(p.seat)) }, joining: p})
	}
}

func (r *Room) resume(p *player, a Arrival) {
	old := p.client
	if old != nil {
		old.conn.Close(closing.Replaced.Because("the same player connected again"))
	}
	p.Identity = a.Identity
	p.ackOnResume(a.Greeting.Received)
	r.connect(p, a, true)
	if old != nil && a.MustResume {
		r.takeOver(p, old)
	}
}

// drop handles the end of a player's connection. One that merely broke leaves the seat waiting.
func (r *Room) drop(p *player, reason closing.Reason) {
	switch reason.Code {
	case closing.Lost, closing.Timeout:
		if r.ResumeWindow > 0 && p.bot == nil && p.follows == nil {
			p.client.conn.Close(reason)
			r.awaitReturn(p)
			return
		}
	case closing.Malformed, closing.TooLarge, closing.TooSlow:
	default:
		// A client may close with any code, but the Leave hook must not take it for kicked, or the
		// match for over, on its own word.
		reason.Code = closing.Left
	}
	r.remove(p, reason)
}

// disconnect closes a player's connection, if they have one.
func (p *player) disconnect(reason closing.Reason) {
	if p.client != nil {
		p.client.conn.Close(reason)
		p.client = nil
	}
}

// remove takes a player's seat away.
func (r *Room) remove(p *player, reason closing.Reason) {
	if p.follows != nil {
		p.stopWatching(reason)
	}
	if p.gone {
		return
	}
	p.gone, p.leaving, p.awaitsCommands = true, &reason, len(r.commands) > 0
	r.dropTopics(p)
	if reason.Code == closing.Kicked && r.beginParting(p) {
		r.sendHeld(p, p.progress.held) // they may say why
	}
	p.disconnect(reason)
	r.stats.noteLeave(reason.Code)
	if reason.Code == closing.Malformed || reason.Code == closing.TooFast {
		r.Log.Info("dropped a client", "seat", p.seat, "reason", reason)
	}
	if p.bot == nil {
		r.seating++
		r.Release(p.User)
	} else if !p.bot.dismissed {
		r.bots.pause(r.now)
	}
	if !p.announced { // the world has nothing of theirs to save
		r.callLeave(p)
	}
}
