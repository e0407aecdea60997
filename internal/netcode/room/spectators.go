package room

import (
	"iter"
	"slices"
	"strconv"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/closing"
)

// A spectator is a [player] who is in no seat, and whose seat number is that of the player they follow. They are
// sent what that player is, and the simulation never hears of them.
//
// The room keeps nothing of a spectator beyond their connection. One whose connection has ended, or whose player has
// left, is admitted anew, and so spectators need no saving when a room moves.

var (
	errNoSpectators = closing.Unauthorized.Because("this game takes no spectators: Game.Spectators is zero")
	errPlaying      = closing.Unauthorized.Because("a player in a room cannot also watch it")
	errNobody       = closing.NotFound.Because("there is no such player to follow")
	errPlayerLeft   = closing.Transferred.Because("the player whom you followed has left")
)

// everyone visits the players and then the spectators.
func (r *Room) everyone() iter.Seq[*player] {
	return func(yield func(*player) bool) {
		for _, group := range [...][]*player{r.players, r.spectators} {
			for _, p := range group {
				if p != nil && !yield(p) {
					return
				}
			}
		}
	}
}

func (r *Room) admitSpectator(a Arrival) {
	r.pruneSpectators()
	if p := r.stillWatching(a); p != nil {
		r.resume(p, a)
		return
	}
	followed, err := r.whomToFollow(a)
	if r.err != nil { // a hook has ended the room
		err = r.err
	}
	if err != nil {
		r.refuse(a, closing.ReasonOf(err))
		return
	}
	p := &player{Identity: a.Identity, seat: followed.seat, follows: followed, announced: true, firstTick: r.sim.Tick() + 1}
	r.spectators = append(r.spectators, p)
	r.order.reset()
	r.connect(p, a, false)
}

// whomToFollow returns the player that a spectator asked for. One who asked for none, or has come back to find
// theirs gone, gets the first that they may follow.
func (r *Room) whomToFollow(a Arrival) (*player, error) {
	switch limit := r.sim.Spectators; {
	case limit == 0:
		return nil, errNoSpectators
	case r.users.seated(a.Identity.User) != nil:
		return nil, errPlaying
	case len(r.spectators) >= limit && !r.replaceSpectator(a):
		return nil, closing.RoomFull.Because("the room has its " + strconv.Itoa(limit) + " spectators")
	}
	if r.Hooks.Admit != nil {
		if err := r.ask(func() error { return r.Hooks.Admit(r, a.Identity) }); err != nil {
			return nil, err
		}
	}
	candidates := []*player{r.players.at(a.Follow)}
	if a.Follow == tickwire.Nobody || a.MustResume {
		candidates = append(candidates, r.players...)
	}
	var refusal error = errNobody
	for _, p := range candidates {
		if p == nil || p.gone || !p.announced || r.err != nil {
			continue
		}
		if r.Hooks.Watch == nil {
			return p, nil
		}
		if refusal = r.ask(func() error { return r.Hooks.Watch(r, a.Identity, tickwire.Seat(p.seat)) }); refusal == nil {
			return p, nil
		}
	}
	return nil, refusal
}

// replaceSpectator makes room for one who comes back, in place of their connection that the room still takes for alive.
func (r *Room) replaceSpectator(a Arrival) bool {
	i := slices.IndexFunc(r.spectators, func(p *player) bool { return p.User == a.Identity.User })
	if i >= 0 {
		r.spectators[i].stopWatching(closing.Replaced.Because("the same spectator connected again"))
		r.pruneSpectators()
	}
	return i >= 0
}

func (p *player) stopWatching(reason closing.Reason) {
	p.disconnect(reason)
	p.gone = true
}

// stopPeeking sends away any spectator who is a user that has just taken a seat.
func (r *Room) stopPeeking(user string) {
	for _, p := range r.spectators {
		if p.User == user {
			p.stopWatching(errPlaying)
		}
	}
}

// pruneSpectators forgets those who have gone, and sends away those whose player has. It runs before each round of
// publishing, so none is ever sent what is the seat's next holder's.
func (r *Room) pruneSpectators() {
	before := len(r.spectators)
	r.spectators = slices.DeleteFunc(r.spectators, func(p *player) bool {
		if p.follows.gone && !r.ending {
			p.stopWatching(errPlayerLeft)
		}
		return p.gone
	})
	if len(r.spectators) < before {
		r.order.reset()
	}
}
