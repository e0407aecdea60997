package lobby

import (
	"crypto/rand"
	"maps"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/serve/matchmaking"
)

const (
	// madePrefix starts each ID that the lobby makes up. Asking for such an ID never opens a room.
	madePrefix = "~"
	// keySeparator comes between such an ID and the key to a reserved seat.
	keySeparator = "."
)

// secret returns 60 random bits: nobody guesses them, and they never clash.
func secret() string { return strings.ToLower(rand.Text()[:12]) }

// An Entry is one room in a lobby.
type Entry[R any] struct {
	ID   string
	Room R
	*Listing
	// Lapsed receives when a reservation runs out, which may have left the room empty.
	Lapsed chan struct{}

	key     string // in the lobby's public rooms
	opened  bool
	kept    bool        // it stays open when empty
	forBots bool        // it was kept for the bots before it was restored
	expiry  *time.Timer // of a code, unless the room opens first
}

// A Listing is what matchmaking knows of a room. It is safe for concurrent use.
type Listing struct {
	mu       *sync.Mutex      // the lobby's
	info     matchmaking.Room // its properties are replaced and never changed, so replies can share them
	holds    map[string]int
	reserved map[string]reservation // by key
	parties  map[string]int         // by user, for those from the queue
	stalled  bool
	deserted bool
}

type reservation struct {
	party int
	lapse *time.Timer
}

func newListing(mu *sync.Mutex, info matchmaking.Room) *Listing {
	return &Listing{mu: mu, info: info, holds: map[string]int{}, reserved: map[string]reservation{}, parties: map[string]int{}}
}

// Unlisted returns a listing that is in no lobby, for a room in a test.
func Unlisted(info matchmaking.Room) *Listing { return newListing(new(sync.Mutex), info) }

// Info returns a description that is the caller's to keep.
func (e *Listing) Info() matchmaking.Room {
	e.mu.Lock()
	defer e.mu.Unlock()
	info := e.describe()
	info.Properties = maps.Clone(info.Properties)
	return info
}

// SetProperty sets a property, or removes it if the value is empty.
func (e *Listing) SetProperty(name, value string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	properties := map[string]string{}
	maps.Copy(properties, e.info.Properties)
	properties[name] = value
	if value == "" {
		delete(properties, name)
	}
	if err := matchmaking.CheckProperties(properties); err != nil {
		return err
	}
	e.info.Properties = properties
	return nil
}

// SetLocked keeps newcomers out, or lets them in again.
func (e *Listing) SetLocked(locked bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.info.Locked = locked
}

// SetStalled keeps a room that does not respond from being chosen for anyone. Others see it as locked.
func (e *Listing) SetStalled(stalled bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.stalled = stalled
}

// SetDeserted does the same for a match between peers, while no player is there to give a newcomer its state.
func (e *Listing) SetDeserted(deserted bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.deserted = deserted
}

// Party returns the number, from 1, of the party in which the queue sent a user; or 0.
func (e *Listing) Party(user string) int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.parties[user]
}

func (e *Listing) describe() matchmaking.Room {
	info := e.info
	info.Players, info.Locked = e.taken(), e.shunned()
	return info
}

// shunned reports whether the room is not to be chosen for anyone.
func (e *Listing) shunned() bool { return e.info.Locked || e.stalled || e.deserted }

func (e *Listing) taken() int { return len(e.holds) + len(e.reserved) }

// admits says why a newcomer cannot come in, if so. A key that has lapsed is as good as none.
func (e *Listing) admits(key string) error {
	switch _, reserved := e.reserved[key]; {
	case reserved:
		return nil
	case e.info.Locked && key != "":
		return closing.Locked.Because("the seat is no longer reserved, and the room takes nobody new")
	case e.info.Locked:
		return closing.Locked.Because("the room takes nobody new")
	case e.taken() >= e.info.Seats:
		return closing.RoomFull.Because("all " + strconv.Itoa(e.info.Seats) + " seats of the room are taken")
	}
	return nil
}

// hold takes a hold, in place of a reservation if the key is to one.
func (e *Listing) hold(user, key string) {
	e.holds[user]++
	if r, ok := e.reserved[key]; ok {
		r.lapse.Stop()
		delete(e.reserved, key)
		if r.party != 0 {
			e.parties[user] = r.party
		}
	}
}

func (e *Entry[R]) stopTimers() {
	for _, r := range e.reserved {
		r.lapse.Stop()
	}
	if e.expiry != nil {
		e.expiry.Stop()
	}
}
