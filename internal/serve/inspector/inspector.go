// Package inspector is the web page that shows a server's rooms and their traffic, and the requests
// behind it. docs/reference/inspector.md describes both.
//
// A server tells an [Inspector] of each room with [Watch]. A request sends a query to the room's own
// goroutine, which copies out an answer of bounded size between two ticks; encoding and writing it
// happen elsewhere, so a slow browser never holds a room up.
//
// The page is plain JavaScript with its types in JSDoc, embedded as it is, so that go build alone
// makes a game that has it.
package inspector

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/netcode/room"
)

// After each query a room takes no other for restFactor times as long as the answer took, within these
// bounds. However many pages are open, they get about a twentieth of its time at most.
const (
	restFactor       = 20
	minRest, maxRest = 20 * time.Millisecond, time.Second
)

var (
	errNoRoom = errors.New("no room of that name is open")
	errSilent = errors.New("the room is too busy to answer")
)

// An Inspector knows the open rooms of one server. The zero value is ready, and off.
type Inspector struct {
	on        atomic.Bool
	unwatched atomic.Int32 // rooms that record though nobody has looked at them

	mu      sync.Mutex
	rooms   map[string]*entry
	ended   []ended
	stills  []*still
	serials uint64 // of entries and stills
}

// On reports whether [Inspector.Handler] has been called. Until then no room records.
func (in *Inspector) On() bool { return in.on.Load() }

// An inspectable is a room of any game. Only the room's goroutine may call it.
type inspectable interface {
	summary() summary
	report() report
	state(stateQuery) (state, error)
	still() (*still, error)
	replay() (pieces [][]byte, err error)
	addBots(n int) error
	setLink(seat tickwire.Seat, profile string) error
	kick(seat tickwire.Seat) error
}

// An entry is the way to one room from other goroutines.
type entry struct {
	id     string
	serial uint64                        // tells rooms of one name apart, and orders the list
	do     func(func(inspectable)) error // queues a function for the room's goroutine
	busy   chan struct{}                 // full during a query and the pause after it
	closed chan struct{}
}

// Watch adds a room that has not advanced yet. Its goroutine calls closed once it has closed, which keeps its
// replay. Forget removes it, and may come from another goroutine if the room hangs.
func Watch(in *Inspector, r *room.Room) (closed, forget func()) {
	p := newProbe(in, r)
	e := in.add(r.ID, func(f func(inspectable)) error { return r.Do(func(*room.Room) { f(p) }) })
	closed = func() {
		if p.recording != nil {
			in.keep(e, p.Sim().Tick(), p.recording.finish())
		}
	}
	return closed, func() {
		p.releaseSlot()
		in.remove(e)
	}
}

func (in *Inspector) add(id string, do func(func(inspectable)) error) *entry {
	e := &entry{id: id, do: do, busy: make(chan struct{}, 1), closed: make(chan struct{})}
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.rooms == nil {
		in.rooms = map[string]*entry{}
	}
	in.serials++
	in.rooms[e.id], e.serial = e, in.serials
	return e
}

func (in *Inspector) remove(e *entry) {
	close(e.closed)
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.rooms[e.id] == e {
		delete(in.rooms, e.id)
	}
}

func (in *Inspector) find(id string) *entry {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.rooms[id]
}

// matching returns the rooms whose names contain a text, oldest first.
func (in *Inspector) matching(text string) (found []*entry) {
	in.mu.Lock()
	for id, e := range in.rooms {
		if strings.Contains(id, text) {
			found = append(found, e)
		}
	}
	in.mu.Unlock()
	slices.SortFunc(found, func(a, b *entry) int { return cmp.Compare(a.serial, b.serial) })
	return found
}

// ask runs a query on a room's goroutine. A room takes one at a time, so they cannot pile up in
// one that is stuck.
func ask[T any](ctx context.Context, e *entry, task func(inspectable) (T, error)) (T, error) {
	var none T
	select {
	case e.busy <- struct{}{}:
	case <-e.closed:
		return none, errNoRoom
	case <-ctx.Done():
		return none, errSilent
	}
	var answer T
	done := make(chan error, 1)
	err := e.do(func(s inspectable) {
		start := time.Now()
		var err error
		answer, err = task(s)
		done <- err
		time.AfterFunc(min(max(restFactor*time.Since(start), minRest), maxRest), func() { <-e.busy })
	})
	if err != nil {
		<-e.busy
		if errors.Is(err, room.ErrClosed) {
			return none, errNoRoom
		}
		return none, errSilent
	}
	select {
	case err := <-done:
		return answer, err
	case <-e.closed:
		return none, errNoRoom
	case <-ctx.Done():
		return none, errSilent
	}
}
