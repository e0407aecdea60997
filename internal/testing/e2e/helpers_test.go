package e2e

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/tool/bundle"
)

const enginePath = "github.com/tickwire/tickwire"

// timeout allows for a first build with nothing cached, on a busy machine.
const timeout = 5 * time.Minute

// checkout is the engine's folder, and scratch is one that outlives each test.
var checkout, scratch string

func TestMain(m *testing.M) {
	flag.Parse()
	if testing.Short() {
		return
	}
	var err error
	checkout, err = filepath.Abs("../../..")
	if err == nil {
		scratch, err = os.MkdirTemp("", "tickwire-e2e-")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer func() { _ = os.RemoveAll(scratch) }() // at worst the system clears it
	m.Run()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A shell is a user's terminal: a folder, an environment, and a tickwire on the way.
type shell struct {
	testing.TB
	dir, tool string
	env       []string
}

var buildTool = sync.OnceValues(func() (string, error) {
	tool := filepath.Join(scratch, "tickwire.exe") // a name that every system will run
	// The tool finds the checkout by the paths that are compiled into it, whatever GOFLAGS says.
	_, err := bundle.Go(context.Background(), checkout, nil, "build", "-trimpath=false", "-ldflags=-w", "-o", tool, "./cmd/tickwire")
	return tool, err
})

// fromClone returns a shell in an empty folder, whose tool was built in the checkout.
func fromClone(t testing.TB) shell {
	t.Helper()
	tool, err := buildTool()
	must(t, err)
	return shell{TB: t, dir: t.TempDir(), tool: tool}
}

func (s shell) in(dir string) shell {
	s.dir = filepath.Join(s.dir, dir)
	return s
}

func (s shell) with(env ...string) shell {
	s.env = append(s.env[:len(s.env):len(s.env)], env...)
	return s
}

// newGame makes a game, and returns a shell in its folder.
func (s shell) newGame(name string, flags ...string) shell {
	s.Helper()
	s.run(s.tool, append([]string{"new", name}, flags...)...)
	return s.in(name)
}

func (s shell) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := bundle.Command(ctx, program, args...)
	cmd.Dir = s.dir
	// Compiling is most of these tests' time, and it is quicker with few collections.
	cmd.Env = append(append(cmd.Environ(), "GOGC=off", "GOMEMLIMIT=768MiB"), s.env...)
	return cmd
}

// run runs a command that must work, and returns all that it printed.
func (s shell) run(program string, args ...string) string {
	s.Helper()
	out, err := s.command(s.Context(), program, args...).CombinedOutput()
	if err != nil {
		s.Fatalf("%s %q: %v\n%s", filepath.Base(program), args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s shell) read(name string) string {
	s.Helper()
	text, err := os.ReadFile(filepath.Join(s.dir, name))
	must(s, err)
	return string(text)
}

func (s shell) write(name, text string) {
	s.Helper()
	path := filepath.Join(s.dir, name)
	must(s, os.MkdirAll(filepath.Dir(path), 0o755))
	must(s, os.WriteFile(path, []byte(text), 0o644))
}

// edit replaces some text, which must be in the file just once.
func (s shell) edit(name, old, with string) {
	s.Helper()
	text := s.read(name)
	if n := strings.Count(text, old); n != 1 {
		s.Fatalf("%s has %q %d times", name, old, n)
	}
	s.write(name, strings.Replace(text, old, with, 1))
}

// A server is a command that runs until it is stopped, or the test ends.
type server struct {
	testing.TB
	url     string
	stop    func()
	process *os.Process
	ended   chan struct{}

	mu     sync.Mutex
	output bytes.Buffer
}

// serve starts a command, and waits for it to give its address.
func (s shell) serve(program string, args ...string) *server {
	s.Helper()
	// The test's own context would end before the cleanups that close its pages.
	ctx, cancel := context.WithCancel(context.WithoutCancel(s.Context()))
	srv, cmd := &server{TB: s.TB, ended: make(chan struct{})}, s.command(ctx, program, args...)
	srv.stop = func() { cancel(); <-srv.ended }
	cmd.Stdout, cmd.Stderr = srv, srv
	must(s, cmd.Start())
	srv.process = cmd.Process
	go func() {
		_ = cmd.Wait() // a failure shows as output that never comes
		close(srv.ended)
	}()
	s.Cleanup(func() {
		srv.stop()
		if s.Failed() {
			s.Logf("%s %q printed:\n%s", filepath.Base(program), args, &srv.output)
		}
	})
	srv.url = srv.await(`Serving at (\S+)\n`)
	return srv
}

// dev starts tickwire dev on free ports.
func (s shell) dev(flags ...string) *server {
	s.Helper()
	srv := s.serve(s.tool, append([]string{"dev", "--addr", "127.0.0.1:0", "--admin-addr", "127.0.0.1:0"}, flags...)...)
	if response, body := get(s, srv.url+"/healthz"); response.StatusCode != http.StatusOK {
		s.Fatalf("the first build failed: %s", body)
	}
	return srv
}

func (s *server) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.output.Write(p)
}

// await waits for the output to match a pattern, and returns its last group.
func (s *server) await(pattern string) string {
	s.Helper()
	deadline, ended := time.After(timeout), false
	for re := regexp.MustCompile(pattern); ; {
		s.mu.Lock()
		match := re.FindStringSubmatch(s.output.String())
		s.mu.Unlock()
		if match != nil {
			return match[len(match)-1]
		} else if ended {
			s.Fatalf("the command never printed %q", pattern)
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-s.ended:
			ended = true
		case <-deadline:
			ended = true
		}
	}
}

// A reply is a response whose body has been read.
type reply struct {
	StatusCode int
	Header     http.Header
}

func get(t testing.TB, url string) (reply, string) {
	t.Helper()
	response, err := http.Get(url)
	must(t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return reply{response.StatusCode, response.Header}, string(body)
}

// expose lets a test's scripts reach the client of a new game's page.
func (s shell) expose() {
	s.write("web/main.ts", s.read("web/main.ts")+"Object.assign(globalThis, { client });\n")
}

const myPuck = "client.latest().pucks.get(client.seat)"

// awaitPrediction waits for a page to have joined, and for its WebAssembly to have taken over.
func awaitPrediction(page *browsertest.Page) {
	page.WaitFor(myPuck)
	page.WaitFor(`client.handover.then((failure) => { if (failure) throw failure; return true })`)
}

// skate plays a new game, with prediction, until the server has seen the player move.
func skate(page *browsertest.Page) {
	awaitPrediction(page)
	page.KeyDown("ArrowUp")
	page.WaitFor(myPuck + ".pos.y < 100")
	page.KeyUp("ArrowUp")
}
