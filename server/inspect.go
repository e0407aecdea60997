package server

import (
	"time"

	"github.com/tickwire/tickwire/internal/serve/inspector"
)

// watch shows a room to the inspector until forget is called. The other two are for the room's goroutine:
// took for how long each Advance takes, and closed for after the last.
func (s *engine) watch(h hosted) (took func(time.Duration), closed, forget func()) {
	if r, ok := h.(simulated); ok {
		closed, forget = inspector.Watch(&s.inspector, r.Room)
		return r.Took, closed, forget
	}
	hub := h.(*hubRoom)
	return func(time.Duration) {}, func() {}, inspector.WatchRelay(&s.inspector, inspector.Relay{
		ID: hub.options.ID, Game: s.rules.Types.Name, Seats: hub.options.Seats, Stats: hub.Stats,
		Do: hub.inbox.Do,
	})
}
