package inspector

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/state/schema"
)

//go:embed page/index.html page/style.css page/*.js
var page embed.FS

const (
	// roomTimeout is how long a request waits for a room, and listTimeout how long the list does.
	roomTimeout, listTimeout = 5 * time.Second, time.Second
	// maxRooms is how many rooms are listed.
	maxRooms = 100
	// maxBotsAtOnce bounds one change, since a room welcomes all its new bots in one tick.
	maxBotsAtOnce = 32
	maxProfile    = 200 // bytes
)

// policy lets the page run its own files and nothing else, and no other page frame it.
const policy = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'"

// Handler turns the inspector on, and returns its page and the requests behind it, under [Guard].
func (in *Inspector) Handler() http.Handler {
	in.on.Store(true)
	files, _ := fs.Sub(page, "page") // it fails only for an invalid name
	static, mux := http.FileServerFS(files), http.NewServeMux()
	mux.HandleFunc("GET /{file...}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		static.ServeHTTP(w, r)
	})
	mux.HandleFunc("GET /api/rooms", in.serveRooms)
	mux.Handle("GET /api/room", serve(in, askReport, writeJSON))
	mux.Handle("GET /api/state", serve(in, askState, writeJSON))
	mux.Handle("POST /api/bots", serve(in, control(addBots), writeJSON))
	mux.Handle("POST /api/link", serve(in, control(setLink), writeJSON))
	mux.Handle("POST /api/kick", serve(in, control(kick), writeJSON))
	mux.Handle("POST /api/replay", serve(in, askReplay, writeReplay))
	mux.HandleFunc("POST /api/ended", in.serveEnded)
	mux.Handle("POST /api/pause", serve(in, in.askPause, writeJSON))
	mux.HandleFunc("GET /api/paused", in.servePaused)
	mux.HandleFunc("POST /api/resume", func(_ http.ResponseWriter, r *http.Request) {
		in.release((&request{Values: r.URL.Query()}).serial("still"))
	})
	return Guard(mux)
}

// A request is the parameters of a query. The first that is bad is remembered.
type request struct {
	url.Values
	room *entry
	err  error
}

// number returns a parameter, which is zero if absent.
func (r *request) number(name string, least, most int64) int64 {
	if r.Get(name) == "" {
		return 0
	}
	n, err := strconv.ParseInt(r.Get(name), 10, 64)
	if (err != nil || n < least || n > most) && r.err == nil {
		r.err = fmt.Errorf("%s must be a whole number from %d to %d", name, least, most)
	}
	return n
}

func (r *request) seat() tickwire.Seat { return tickwire.Seat(r.number("seat", 0, schema.MaxSeat)) }

func (r *request) serial(name string) uint64 { return uint64(r.number(name, 0, math.MaxInt64)) }

func (r *request) stateQuery() stateQuery {
	const most = 1 << 30 // more tables and rows than any world has
	return stateQuery{
		seat: r.seat(), id: uint64(r.number("id", 0, schema.MaxID)),
		table: int(r.number("table", 0, most)), offset: int(r.number("offset", 0, most)),
	}
}

// serve answers requests about one room. Parse runs here, and what it returns in the room.
func serve[T any](in *Inspector, parse func(*request) func(inspectable) (T, error), write func(http.ResponseWriter, T)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), roomTimeout)
		defer cancel()
		q := &request{Values: r.URL.Query()}
		q.room = in.find(q.Get("room"))
		if q.room == nil {
			q.err = errNoRoom
		}
		var answer T
		if task := parse(q); q.err == nil {
			answer, q.err = ask(ctx, q.room, task)
		}
		if !refuse(w, q.err) {
			write(w, answer)
		}
	})
}

// refuse answers with an error, and reports whether there was one.
func refuse(w http.ResponseWriter, err error) bool {
	switch err {
	case nil:
	case errNoRoom, errNoStill, errNoReplay:
		http.Error(w, err.Error(), http.StatusNotFound)
	case errSilent:
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	default:
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
	return err != nil
}

func askReport(q *request) func(inspectable) (report, error) {
	return func(s inspectable) (report, error) {
		r := s.report()
		r.Serial = q.room.serial
		return r, nil
	}
}

func askState(q *request) func(inspectable) (state, error) {
	query := q.stateQuery()
	return func(s inspectable) (state, error) { return s.state(query) }
}

func askReplay(*request) func(inspectable) ([][]byte, error) {
	return inspectable.replay
}

// control wraps an action on a room as a query whose only result is its error.
func control(parse func(*request) func(inspectable) error) func(*request) func(inspectable) (struct{}, error) {
	return func(q *request) func(inspectable) (struct{}, error) {
		order := parse(q)
		return func(s inspectable) (struct{}, error) { return struct{}{}, order(s) }
	}
}

func addBots(q *request) func(inspectable) error {
	n := int(q.number("add", -maxBotsAtOnce, maxBotsAtOnce))
	return func(s inspectable) error { return s.addBots(n) }
}

func setLink(q *request) func(inspectable) error {
	seat, profile := q.seat(), q.Get("profile")
	if len(profile) > maxProfile {
		q.err = errors.New("a profile has at most " + strconv.Itoa(maxProfile) + " bytes")
	}
	return func(s inspectable) error { return s.setLink(seat, profile) }
}

func kick(q *request) func(inspectable) error {
	seat := q.seat()
	return func(s inspectable) error { return s.kick(seat) }
}

func (in *Inspector) serveRooms(w http.ResponseWriter, r *http.Request) {
	type listed struct {
		ID      string   `json:"id"`
		Summary *summary `json:"summary"` // null if the room did not answer in time
	}
	ctx, cancel := context.WithTimeout(r.Context(), listTimeout)
	defer cancel()
	found := in.matching(r.URL.Query().Get("filter"))
	rooms := make([]listed, min(len(found), maxRooms))
	var asking sync.WaitGroup // all at once, so that a stuck room hides no other
	for i := range rooms {
		rooms[i].ID = found[i].id
		asking.Go(func() {
			if s, err := ask(ctx, found[i], func(s inspectable) (summary, error) { return s.summary(), nil }); err == nil {
				rooms[i].Summary = &s
			}
		})
	}
	asking.Wait()
	writeJSON(w, struct {
		Rooms []listed `json:"rooms"`
		Total int      `json:"total"`
		Ended []ended  `json:"ended,omitempty"`
		Page  string   `json:"page"`
	}{rooms, len(found), in.allEnded(), pageOf(r)})
}

func writeJSON[T any](w http.ResponseWriter, answer T) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // it fails only if the client has gone
}

func writeReplay(w http.ResponseWriter, pieces [][]byte) {
	w.Header().Set("Content-Type", "application/octet-stream")
	for _, piece := range pieces {
		_, _ = w.Write(piece) // it fails only if the client has gone
	}
}
