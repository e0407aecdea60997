package inspector_test

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/save/replay"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/testing/games/yard"
	"github.com/tickwire/tickwire/server"
)

type game = tickwire.Game[yard.World, yard.Input]

// farCrates and nearCrates are how many of the yard's crates are out of a new walker's sight, and in it.
const farCrates, nearCrates = 30, 5

// A site is a server on loopback, with its inspector.
type site struct {
	*server.Server[yard.World, yard.Input]
	t          *testing.T
	game       game
	url, admin string
}

func newSite(t *testing.T, g game) *site {
	g.Init = func(w *yard.World, f *yard.Frame) {
		for i := range farCrates {
			w.Crates.Add(f.NewID(tickwire.Nobody), yard.Crate{Pos: yard.At(0, 30*i), Label: uint32(i), Weight: 2.5})
		}
		yard.Scatter(w, f, nearCrates)
	}
	srv, err := server.New(g, server.Options[yard.World, yard.Input]{
		Peers: server.Peers{Enabled: true},
		Log:   slog.New(slog.DiscardHandler),
		Auth: func(_ *http.Request, token string) (server.Identity, error) {
			return server.Identity{User: token, Claims: map[string]string{"name": strings.ToUpper(token)}}, nil
		},
	})
	must(t, err)
	_, err = srv.ListenUDP("127.0.0.1:0")
	must(t, err)
	public, admin := httptest.NewServer(srv), httptest.NewServer(srv.Inspector())
	t.Cleanup(func() {
		must(t, srv.Close())
		public.Close()
		admin.Close()
	})
	return &site{srv, t, g, public.URL, admin.URL}
}

// A person is a client that plays in the background.
type person struct {
	mu sync.Mutex
	*client.Client[yard.World, yard.Input]
}

func (s *site) join(room, user string, transport client.Transport) *person {
	c, err := client.Join(s.t.Context(), s.game, s.url, client.Options{Room: room, Token: user, Transport: transport})
	must(s.t, err)
	p := &person{Client: c}
	ctx, stop := context.WithCancel(context.Background())
	var playing sync.WaitGroup
	playing.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			_ = p.err() // it is the same when asked again
		}
		c.Close()
	})
	s.t.Cleanup(func() {
		stop()
		playing.Wait()
	})
	return p
}

func (p *person) err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.Update()
}

func (p *person) stats() client.Stats {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.Stats()
}

func (p *person) command(command any) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.Command(command)
}

// request takes a line such as "GET /api/rooms", and headers as names and values.
func (s *site) request(line string, headers ...string) (status int, body []byte) {
	s.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	r, err := http.NewRequestWithContext(s.t.Context(), method, s.admin+path, nil)
	must(s.t, err)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := http.DefaultClient.Do(r)
	must(s.t, err)
	defer func() { _ = response.Body.Close() }()
	body, err = io.ReadAll(response.Body)
	must(s.t, err)
	return response.StatusCode, body
}

func (s *site) ok(line string) []byte {
	s.t.Helper()
	status, body := s.request(line)
	if status != http.StatusOK {
		s.t.Fatalf("%s: %d %s", line, status, body)
	}
	return body
}

func get[T any](s *site, path string) (answer T) {
	s.t.Helper()
	must(s.t, json.Unmarshal(s.ok("GET "+path), &answer))
	return answer
}

// verify plays a replay to its end, checking every tick's hash.
func (s *site) verify(data []byte) *replay.Player {
	s.t.Helper()
	rules, err := sim.Compile(s.game)
	must(s.t, err)
	file, err := replay.Open(data)
	must(s.t, err)
	player, err := replay.NewPlayer(rules, file)
	must(s.t, err)
	must(s.t, player.Verify())
	if file.Cut || player.Unverified != nil {
		s.t.Fatal("the replay is cut short, or was not checked")
	}
	return player
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
