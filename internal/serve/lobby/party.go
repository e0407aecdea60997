package lobby

import (
	"strconv"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/serve/matchmaking"
)

// A player whom one room sends to another has a reservation in their own name, and needs no key.

// userPrefix starts the key of such a reservation. No key from a client may have it.
const userPrefix = "@"

// ReserveParty sets a seat aside for each of some users, or for none, and opens the room. With no ID it is a
// new one with the given settings, which nobody else can enter. Its error is a [closing.Reason].
func (l *Lobby[R]) ReserveParty(id string, s matchmaking.Settings, users []string) (e *Entry[R], err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if id == "" {
		e, err = l.add(matchmaking.Room{Settings: s, Private: true, Locked: true})
	} else {
		e, err = l.find(id)
	}
	if err != nil {
		return nil, err
	}
	var needy []string
	for _, user := range users {
		if !e.expects(user) {
			needy = append(needy, user)
		}
	}
	switch free := e.info.Seats - e.taken(); {
	case e.info.Mode != matchmaking.Server:
		err = closing.NotFound.Because("the room is one between peers")
	case id != "" && len(needy) > 0 && e.shunned():
		err = closing.Locked.Because("the room takes nobody new")
	case len(needy) > free:
		err = closing.RoomFull.Because("the room has " + strconv.Itoa(free) + " free seats")
	default:
		err = l.start(e)
	}
	if err != nil {
		if !e.opened && e.taken() == 0 && e.info.Code == "" {
			l.remove(e)
		}
		return nil, err
	}
	for _, user := range users {
		if e.holds[user] == 0 {
			e.cancel(user) // so that it lasts from now
			l.reserveAs(e, userPrefix+user, 0)
		}
	}
	return e, nil
}

// CancelParty undoes ReserveParty.
func (l *Lobby[R]) CancelParty(e *Entry[R], users []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, user := range users {
		e.cancel(user)
	}
	e.lapse()
}

// Expects reports whether a user has a seat in a room, or one reserved in their name.
func (l *Lobby[R]) Expects(id, user string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.rooms[id] != nil && l.rooms[id].expects(user)
}

func (e *Listing) expects(user string) bool { return e.reservedFor(user) || e.holds[user] > 0 }

func (e *Listing) reservedFor(user string) bool {
	_, reserved := e.reserved[userPrefix+user]
	return reserved
}

func (e *Listing) cancel(user string) {
	if r, ok := e.reserved[userPrefix+user]; ok {
		r.lapse.Stop()
		delete(e.reserved, userPrefix+user)
	}
}
