// Package lobby decides which room a player goes to, and counts seats so that none is given twice. It
// is also the [match.Directory] of a server that runs alone.
//
// A room learns of an arrival some time after the lobby has promised it a seat. So the count is of
// holds: one for each arrival on its way, and one for each seat that is taken. A user with any holds
// in a room uses one seat, as does each reservation, and a room closes only when it has neither.
package lobby

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/serve/matchmaking"
)

var errClosed = closing.Shutdown.Because("the server is stopping")

// Why a wish for one room cannot be met.
var (
	ErrSeatLost = closing.SeatLost.Because("the seat was given up while the connection was down")
	ErrNoRoom   = closing.NotFound.Because("the room has closed, or nobody came to it in time")
)

// Options configures a lobby.
type Options struct {
	// Usual is the settings of a room that is opened by name, or for a player who asks for none.
	Usual matchmaking.Settings
	// MaxRooms bounds the rooms that are open, and apart from them, those that nobody has entered yet.
	MaxRooms int
	Queue    matchmaking.Policy

	// Seat, if set, makes the queue's rooms in place of [Lobby.Seat], as on another server.
	Seat func(matchmaking.Match) (map[string]matchmaking.Room, error)
	// CodeID, if set, gives the end of the ID of the room with a code.
	CodeID func(code string) string
}

// A Lobby is the rooms of one server, each with an R. It is safe for concurrent use.
type Lobby[R any] struct {
	options Options
	usual   string // the key of the usual settings
	open    func(*Entry[R])
	queue   waitingRoom

	mu     sync.Mutex
	rooms  map[string]*Entry[R]
	public map[string][]*Entry[R] // by the key of the settings they were made with, oldest first
	codes  map[string]*Entry[R]
	opened int // how many of the rooms
	closed bool
}

// New returns an empty lobby. It calls open, with its lock held, to set an entry's Room when the first
// player comes. Until then a room is only an entry, and costs no goroutine.
func New[R any](options Options, open func(*Entry[R])) *Lobby[R] {
	l := &Lobby[R]{
		options: options, usual: matchmaking.Key(options.Usual), open: open,
		rooms: map[string]*Entry[R]{}, public: map[string][]*Entry[R]{}, codes: map[string]*Entry[R]{},
	}
	l.queue = waitingRoom{queue: matchmaking.NewQueue(options.Queue), seat: l.Seat, waiters: map[string]waiter{}}
	if options.Seat != nil {
		l.queue.seat = options.Seat
	}
	return l
}

// A Wish is where a user wants to go.
type Wish struct {
	User string
	// Room is a name, which is opened if need be; an ID from matchmaking, which never is; or empty for
	// any public room with the usual settings.
	Room       string
	Previous   string // a room where the user may still have a seat
	MustResume bool
	Reserved   bool // only a seat that the user has, or that is reserved in their name
}

// Place takes a hold for a user, and returns the room. Its error is a [closing.Reason].
func (l *Lobby[R]) Place(w Wish) (*Entry[R], error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var key string
	if strings.HasPrefix(w.Room, madePrefix) {
		w.Room, key, _ = strings.Cut(w.Room, keySeparator)
	}
	switch named := l.rooms[w.Room]; {
	case named != nil && named.reservedFor(w.User):
		key = userPrefix + w.User
	case w.Reserved:
		w.MustResume = true
	case strings.HasPrefix(key, userPrefix):
		key = ""
	}
	e := l.seated(w)
	if e == nil && w.MustResume {
		return nil, ErrSeatLost
	}
	if e == nil {
		var err error
		if e, err = l.find(w.Room); err != nil {
			return nil, err
		}
		if err = e.admits(key); err != nil {
			return nil, err
		}
		if err = l.start(e); err != nil {
			return nil, err
		}
	}
	e.hold(w.User, key)
	return e, nil
}

// seated returns the room that fits the wish and in which the user has a seat already, or nil.
func (l *Lobby[R]) seated(w Wish) *Entry[R] {
	named := w.Room
	if named == "" {
		named = w.Previous
	}
	if e := l.rooms[named]; e != nil && e.holds[w.User] > 0 {
		return e
	}
	for _, e := range l.public[l.usual] {
		if w.Room == "" && e.holds[w.User] > 0 {
			return e
		}
	}
	return nil
}

// find returns the room with an ID, or with none the emptiest usual one. It may add it.
func (l *Lobby[R]) find(id string) (*Entry[R], error) {
	e := l.rooms[id]
	if id == "" {
		e = l.emptiest(l.options.Usual, l.usual)
	}
	if e != nil {
		return e, nil
	}
	if strings.HasPrefix(id, madePrefix) {
		return nil, ErrNoRoom
	}
	return l.add(matchmaking.Room{ID: id, Settings: l.options.Usual, Private: id != ""})
}

// emptiest returns a public room that has a free seat, was made with some settings, and still has
// their properties; or nil. Properties that hooks have added since make no difference.
func (l *Lobby[R]) emptiest(s matchmaking.Settings, key string) (best *Entry[R]) {
	for _, e := range l.public[key] {
		open := !e.shunned() && e.taken() < s.Seats
		if open && (best == nil || e.taken() < best.taken()) && matchmaking.Has(e.info.Settings, s.Properties) {
			best = e
		}
	}
	return best
}

// add makes an entry, and an ID for it if it has none. It fails if the room could not open now.
func (l *Lobby[R]) add(info matchmaking.Room) (*Entry[R], error) {
	if err := l.mayOpen(); err != nil {
		return nil, err
	}
	if info.ID == "" {
		info.ID = madePrefix + secret()
	}
	e := &Entry[R]{ID: info.ID, Listing: newListing(&l.mu, info), Lapsed: make(chan struct{}, 1)}
	l.rooms[e.ID] = e
	if !info.Private {
		e.key = matchmaking.Key(info.Settings)
		l.public[e.key] = append(l.public[e.key], e)
	}
	return e, nil
}

func (l *Lobby[R]) mayOpen() error {
	switch {
	case l.closed:
		return errClosed
	case l.opened >= l.options.MaxRooms:
		return l.full("rooms")
	}
	return nil
}

func (l *Lobby[R]) full(ofWhat string) error {
	return closing.ServerFull.Because("the server is at its limit of " + strconv.Itoa(l.options.MaxRooms) + " " + ofWhat)
}

// start opens a room, if it has not opened.
func (l *Lobby[R]) start(e *Entry[R]) error {
	if e.opened {
		return nil
	}
	if err := l.mayOpen(); err != nil {
		return err
	}
	e.opened = true
	l.opened++
	l.open(e)
	return nil
}

// Keep returns a room that stays open when empty: the one with an ID, or else a new public one.
func (l *Lobby[R]) Keep(id string) (e *Entry[R], err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if id != "" {
		e, err = l.find(id)
	} else {
		e = l.botsRoom()
	}
	if id == "" && e == nil {
		e, err = l.add(matchmaking.Room{Settings: l.options.Usual})
	}
	if err == nil {
		err = l.start(e)
	}
	if err != nil {
		return nil, err
	}
	e.kept = true
	return e, nil
}

// Release gives back one of a user's holds.
func (l *Lobby[R]) Release(e *Entry[R], user string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	e.holds[user]--
	if e.holds[user] <= 0 {
		delete(e.holds, user)
	}
}

// RemoveIfEmpty removes a room that has no seat taken and is not kept, and reports whether it did.
func (l *Lobby[R]) RemoveIfEmpty(e *Entry[R]) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e.kept || e.taken() > 0 {
		return false
	}
	l.remove(e)
	return true
}

// Remove removes a room, if it is still there.
func (l *Lobby[R]) Remove(e *Entry[R]) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.remove(e)
}

func (l *Lobby[R]) remove(e *Entry[R]) {
	if l.rooms[e.ID] != e {
		return
	}
	delete(l.rooms, e.ID)
	delete(l.codes, e.info.Code)
	l.public[e.key] = slices.DeleteFunc(l.public[e.key], func(other *Entry[R]) bool { return other == e })
	if len(l.public[e.key]) == 0 {
		delete(l.public, e.key)
	}
	if e.opened {
		l.opened--
	}
	e.stopTimers()
}

// Rooms returns the open rooms, in the order of their IDs.
func (l *Lobby[R]) Rooms() []*Entry[R] {
	l.mu.Lock()
	defer l.mu.Unlock()
	rooms := slices.SortedFunc(maps.Values(l.rooms), byID)
	return slices.DeleteFunc(rooms, func(e *Entry[R]) bool { return !e.opened })
}

func byID[R any](a, b *Entry[R]) int { return strings.Compare(a.ID, b.ID) }

// Close opens no more rooms, and ends every ticket.
func (l *Lobby[R]) Close() {
	l.queue.close()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	for _, e := range l.rooms {
		e.stopTimers()
	}
}
