package inspector

import (
	"errors"
	"net/http"
	"slices"
	"time"
)

// maxEnded is how many rooms' replays are kept after they have closed. Each has about recordingBytes at most.
const maxEnded = 8

var errNoReplay = errors.New("that room's replay is no longer kept")

// An ended room is what is left of one that was recording when it closed.
type ended struct {
	ID     string `json:"id"`
	Serial uint64 `json:"serial"`
	Tick   uint32 `json:"tick"`  // its last
	At     int64  `json:"at_ms"` // the server's clock

	replay [][]byte
}

// keep takes the replay of a room that has closed, in place of the oldest if need be.
func (in *Inspector) keep(e *entry, tick uint32, replay [][]byte) {
	in.mu.Lock()
	defer in.mu.Unlock()
	newest := ended{ID: e.id, Serial: e.serial, Tick: tick, At: time.Now().UnixMilli(), replay: replay}
	in.ended = slices.Concat([]ended{newest}, in.ended[:min(len(in.ended), maxEnded-1)])
}

// allEnded returns the rooms whose replays are kept, newest first. The list never changes.
func (in *Inspector) allEnded() []ended {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.ended
}

func (in *Inspector) serveEnded(w http.ResponseWriter, r *http.Request) {
	serial := (&request{Values: r.URL.Query()}).serial("serial")
	for _, room := range in.allEnded() {
		if room.Serial == serial {
			writeReplay(w, room.replay)
			return
		}
	}
	refuse(w, errNoReplay)
}
