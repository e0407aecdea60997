package enginetest

import (
	"bytes"
	"context"
	"log/slog"
	"net"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/tool/bundle"
	"github.com/tickwire/tickwire/server"
)

// patience bounds a scenario. It is long because engines start slowly on a busy machine.
const patience = 2 * time.Minute

// A program is how to start an engine.
type program struct {
	dir  string
	args []string
	env  []string
}

// command returns the program's command for a scenario, and where all that it prints goes.
func (p program) command(ctx context.Context, t testing.TB, scenario, url string) (*exec.Cmd, *bytes.Buffer) {
	var out bytes.Buffer
	cmd := bundle.Command(ctx, p.args[0], p.args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.dir, &out, &out
	cmd.Env = append(cmd.Environ(), "SCENARIO="+scenario, "TICKWIRE_URL="+url, "XDG_DATA_HOME="+t.TempDir(), "XDG_RUNTIME_DIR="+t.TempDir())
	cmd.Env = append(cmd.Env, p.env...)
	return cmd, &out
}

// start starts a scenario. The function that it returns waits for the end, and returns the lines that were reported.
func (p program) start(t testing.TB, scenario, url string) (wait func() []string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	cmd, out := p.command(ctx, t, scenario, url)
	check(t, cmd.Start())
	return func() (lines []string) {
		t.Helper()
		if err := cmd.Wait(); err != nil {
			t.Fatalf("%s: %v\n%s", p.args[0], err, out)
		}
		for line := range strings.Lines(out.String()) {
			if said, ok := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "> "); ok {
				lines = append(lines, said)
			}
		}
		return lines
	}
}

func (p program) run(t testing.TB, scenario, url string) []string {
	t.Helper()
	return p.start(t, scenario, url)()
}

// A site is a server on loopback, whose connections a test can cut.
type site struct {
	net.Listener
	url   string
	mu    sync.Mutex
	conns []net.Conn
}

func (s *site) Accept() (net.Conn, error) {
	conn, err := s.Listener.Accept()
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conns = append(s.conns, conn)
	return struct{ net.Conn }{conn}, nil // or the server would take the socket out of it
}

// cut breaks every connection so far.
func (s *site) cut() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, conn := range s.conns {
		_ = conn.Close() // some have closed already
	}
}

// serve runs a game until the test ends.
func serve[W, I any](t testing.TB, s *site, game tickwire.Game[W, I], options server.Options[W, I]) *server.Server[W, I] {
	t.Helper()
	options.Log, options.IdleTimeout = slog.New(slog.DiscardHandler), patience
	options.Limits.Load = 1 // the machine may be busy with other tests
	srv, err := server.New(game, options)
	check(t, err)
	web := httptest.NewUnstartedServer(srv)
	s.Listener, web.Listener = web.Listener, s
	web.Start()
	s.url = web.URL
	t.Cleanup(func() {
		check(t, srv.Close())
		web.Close()
	})
	return srv
}
