package inspector_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testing/games/yard"
	"github.com/tickwire/tickwire/server"
)

func TestOtherSitesPagesAreRefused(t *testing.T) {
	s := newSite(t, yard.Game)
	for _, c := range []struct {
		line    string
		headers []string
		allowed bool
	}{
		{"GET /api/rooms", nil, true},
		{"GET /api/rooms", []string{"Host", "localhost:9000"}, true},
		{"GET /api/rooms", []string{"Host", "[::1]:9000"}, true},
		{"GET /api/rooms", []string{"Origin", s.admin, "Sec-Fetch-Site", "same-origin"}, true},
		{"GET /", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}, true},
		{"GET /", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "iframe"}, false},
		{"GET /api/rooms", []string{"Host", "localhost.example", "Sec-Fetch-Site", "same-origin"}, false},
		{"GET /api/rooms", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}, false},
		{"POST /api/kick", []string{"Sec-Fetch-Site", "same-site"}, false},
		{"POST /api/kick", []string{"Origin", s.url}, false},
		{"POST /api/kick", []string{"Origin", "null"}, false},
	} {
		want := map[bool]int{true: http.StatusOK, false: http.StatusForbidden}[c.allowed]
		if status, _ := s.request(c.line, c.headers...); status != want {
			t.Errorf("%s with %q: %d", c.line, c.headers, status)
		}
	}
}

func TestABadRequestNamesItsCause(t *testing.T) {
	s := newSite(t, yard.Game)
	s.join("a", "ann", client.WebSocket)
	for line, cause := range map[string]string{
		"GET /api/room?room=b":                      "no room of that name",
		"GET /api/state?room=a&table=9":             "only 4 tables",
		"GET /api/state?room=a&offset=-1":           "offset must be",
		"GET /api/kick?room=a&seat=1":               "not found",
		"POST /api/kick?room=a&seat=2":              "nobody is in that seat",
		"POST /api/kick?room=a&seat=65537":          "seat must be",
		"POST /api/bots?room=a&add=33":              "from -32 to 32",
		"POST /api/link?room=a&seat=1&profile=moon": "moon",
		"POST /api/ended?serial=1":                  "no longer kept",
		"GET /api/paused?still=1":                   "pause again",
	} {
		if status, body := s.request(line); status/100 != 4 || !strings.Contains(string(body), cause) {
			t.Errorf("%s: %d %s", line, status, body)
		}
	}
}

func TestALinkChangesOneLiveConnectionOnEveryTransport(t *testing.T) {
	s := newSite(t, yard.Game)
	for _, transport := range []client.Transport{client.WebSocket, client.UDP, client.WebTransport} {
		t.Run(string(transport), func(t *testing.T) {
			t.Parallel()
			room := string(transport)
			ann, bob := s.join(room, "ann", transport), s.join(room, "bob", transport)
			advances := func(p *person, by int) {
				from := p.stats().Snapshots
				eventually(t, "snapshots come", func() bool { return p.stats().Snapshots >= from+by })
			}
			s.ok("POST /api/link?seat=1&profile=loss=100%25&room=" + room)
			advances(bob, 10) // for what was on its way
			before := ann.stats().Snapshots
			advances(bob, 10)
			if ann.stats().Snapshots != before {
				t.Error("snapshots crossed a link that loses everything")
			}
			s.ok("POST /api/link?seat=1&profile=none&room=" + room)
			advances(ann, 10)
			must(t, ann.err())
		})
	}
}

func TestBytesAreThoseOfThePeople(t *testing.T) {
	s := newSite(t, yard.Game)
	ann := s.join("a", "ann", client.WebSocket)
	s.ok("POST /api/bots?room=a&add=3")
	eventually(t, "snapshots come", func() bool { return ann.stats().Snapshots > 20 })
	r := get[struct {
		Connected, Bots int
		Sent            map[string]struct{ Bytes int }
		Tables          []struct{ Bytes int }
		Players         []struct {
			Bytes int `json:"snapshot_bytes"`
		}
	}](s, "/api/room?room=a")
	sent, inTables := r.Sent["snapshot"].Bytes, 0
	for _, table := range r.Tables {
		inTables += table.Bytes
	}
	if r.Bots != 3 || r.Connected != 1 || sent != r.Players[0].Bytes || inTables > sent || inTables < sent/2 {
		t.Errorf("the report is %+v", r)
	}
}

func TestTheReplaysOfTheLastRoomsOutlastThem(t *testing.T) {
	s := newSite(t, yard.Game)
	var list struct {
		Rooms []struct{}
		Ended []struct {
			ID           string
			Serial, Tick uint32
		}
	}
	for i := range 9 {
		ann := s.join(strconv.Itoa(i), "ann", client.WebSocket)
		eventually(t, "a snapshot comes", func() bool { return ann.stats().Snapshots > 0 })
		s.ok("POST /api/kick?seat=1&room=" + strconv.Itoa(i))
		eventually(t, "the room has closed", func() bool {
			must(t, json.Unmarshal(s.ok("GET /api/rooms"), &list))
			return len(list.Rooms) == 0
		})
	}
	if len(list.Ended) != 8 || list.Ended[0].ID != "8" || list.Ended[7].ID != "1" {
		t.Fatalf("the ended rooms are %+v", list.Ended)
	}
	last := list.Ended[0]
	played := s.verify(s.ok(fmt.Sprint("POST /api/ended?serial=", last.Serial)))
	if stays := played.Stays; played.First != 0 || played.Last != last.Tick || len(stays) != 1 || stays[0].Name != "ANN" || stays[0].To == 0 {
		t.Errorf("the replay has ticks %d to %d of %d, and %+v", played.First, played.Last, last.Tick, stays)
	}
}

func TestALinkSlowsABot(t *testing.T) {
	s := newSite(t, yard.Game)
	_, err := s.Open("a")
	must(t, err)
	s.ok("POST /api/bots?room=a&add=1")
	players := func() []server.PlayerStats { return get[server.RoomStats](s, "/api/room?room=a").Players }
	eventually(t, "the bot is seated", func() bool { return len(players()) == 1 })
	s.ok("POST /api/link?room=a&seat=1&profile=rtt=900ms")
	eventually(t, "its round trip grows", func() bool { return players()[0].RTT > 100*time.Millisecond })
}

func TestAStuckRoomHidesNoOtherAndCollectsNoQuestions(t *testing.T) {
	s := newSite(t, yard.Game)
	stuck, err := s.Open("stuck")
	must(t, err)
	_, err = s.Open("well")
	must(t, err)
	entered, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	must(t, stuck.Do(func(*server.Room[yard.World, yard.Input]) {
		close(entered)
		<-release
	}))
	<-entered
	for range 2 {
		eventually(t, "the other room is listed", func() bool {
			rooms := get[struct {
				Rooms []struct{ Summary *struct{} }
			}](s, "/api/rooms").Rooms
			return len(rooms) == 2 && rooms[0].Summary == nil && rooms[1].Summary != nil
		})
	}
	free := 0
	for stuck.Do(func(*server.Room[yard.World, yard.Input]) {}) == nil {
		free++
	}
	if free != 1023 {
		t.Errorf("the inspector left %d of the room's 1,024 places", free)
	}
}

func TestTheMapOfALargeWorldIsThinned(t *testing.T) {
	g := yard.Game
	g.Step = func(w *yard.World, f *yard.Frame) {
		if w.Crates.Len() < 20_000 {
			yard.Scatter(w, f, 20_000)
		}
	}
	s := newSite(t, g)
	_, err := s.Open("a")
	must(t, err)
	var state struct {
		Tables []struct {
			Count int
			Dots  [][5]float64
		}
		Rows []struct{}
	}
	eventually(t, "the crates are there", func() bool {
		must(t, json.Unmarshal(s.ok("GET /api/state?room=a&table=2"), &state))
		return state.Tables[2].Count > 20_000
	})
	if dots := len(state.Tables[2].Dots); dots < 2500 || dots > 5500 || len(state.Rows) != 16 {
		t.Errorf("there are %d dots and %d rows", dots, len(state.Rows))
	}
}
