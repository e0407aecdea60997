package devserver

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/tool/bundle"
)

// startTimeout is how long a program has to say where it listens.
const startTimeout = time.Minute

// A game is one build of the program. A nil one is no build, and may be stopped.
type game struct {
	dir     string
	program string
	hasWasm bool
	// hasPeers is whether the WebAssembly has the code for peers.
	hasPeers bool

	buildViewer func() error

	address, admin *url.URL
	cancel         func()
	done           chan struct{} // closed when the process has ended
	halted         bool
	stderr         tail
}

// A startError is the standard error of a program that ended before it served.
type startError string

func (e startError) Error() string { return "The new build did not start:\n" + string(e) }

func newGame(scratch string, hasWasm bool) (*game, error) {
	dir, err := os.MkdirTemp(scratch, "game-")
	if err != nil {
		return nil, err
	}
	g := &game{dir: dir, hasWasm: hasWasm}
	return g, os.Mkdir(g.public(), 0o755)
}

// public is the folder for the WebAssembly. The program serves it, so its allowed origins apply.
func (g *game) public() string { return filepath.Join(g.dir, "public") }

// askForRooms is the line with which a program that saves rooms asks for the last build to be stopped,
// since only one can have them. It goes on when its standard input ends.
const askForRooms = "Waiting for the saved rooms"

// traceMark starts a line in which the program reports a panic or a hang. A quoted string follows.
const traceMark = "Stack trace "

// start runs the program, and returns when it serves. It halts the last build, which may be nil, if the
// program asks for that.
func (g *game) start(ctx context.Context, last *game, s *session) error {
	o := s.Options
	// The program listens on the same interfaces, since datagrams do not come through the front.
	host, _, _ := net.SplitHostPort(o.Public.Addr().String()) // a listener's address has both parts
	args := []string{"serve", "--addr", net.JoinHostPort(host, "0"), "--admin-addr", "127.0.0.1:0", fmt.Sprint("--bots=", s.bots())}
	if g.hasWasm {
		args = append(args, "--page", g.public())
	}
	for _, origin := range o.Origins {
		args = append(args, "--origins", origin)
	}
	ctx, g.cancel = context.WithCancel(ctx)
	cmd := bundle.Command(ctx, g.program, append(args, o.Flags...)...)
	cmd.Dir, cmd.Stderr = o.Dir, io.MultiWriter(&g.stderr, o.Err)
	cmd.Env = append(os.Environ(), "TICKWIRE_DEV="+pageURL(o.Public))
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	stdout, written := io.Pipe()
	cmd.Stdout = written
	if err := cmd.Start(); err != nil {
		return err
	}
	g.done = make(chan struct{})
	go func() {
		_ = cmd.Wait() // its standard error says more than its status
		_ = written.Close()
		close(g.done)
	}()

	defer time.AfterFunc(startTimeout, g.cancel).Stop()
	lines := bufio.NewReader(stdout)
	for g.address == nil || g.admin == nil {
		line, err := lines.ReadString('\n')
		if err != nil {
			return startError(g.stderrTail())
		}
		switch text := strings.TrimSpace(line); {
		case strings.HasSuffix(text, askForRooms):
			last.halt()
			_ = stdin.Close() // it fails only if the program has ended
		case !g.noteAddress(text):
			s.passOn(line)
		}
	}
	go func() {
		for err := error(nil); err == nil; { // until the program ends
			var line string
			line, err = lines.ReadString('\n')
			s.passOn(line)
		}
	}()
	return nil
}

// passOn shows a line that the program has printed.
func (s *session) passOn(line string) {
	_, quoted, _ := strings.Cut(line, traceMark)
	if report, err := strconv.Unquote(strings.TrimSpace(quoted)); err == nil {
		s.reportPanic(report)
	} else {
		fmt.Fprint(s.Out, line)
	}
}

// pageURL returns the address at which this machine reaches a listener.
func pageURL(listener net.Listener) string {
	addr := *listener.Addr().(*net.TCPAddr)
	if addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + addr.String()
}

// noteAddress reports whether a line is one in which serve gives an address.
func (g *game) noteAddress(line string) bool {
	what, where, _ := strings.Cut(line, " at ")
	address, err := url.Parse(where)
	switch {
	case err != nil || address.Host == "":
		return false
	case what == "Serving":
		g.address = address
	case what == "Admin" || what == "Inspector":
		g.admin = address
	default:
		return false
	}
	return true
}

func (g *game) stderrTail() string {
	return cmp.Or(g.stderr.String(), "It said nothing. Its main function must call app.Main.")
}

func (g *game) ended() <-chan struct{} {
	if g == nil {
		return nil
	}
	return g.done
}

// halt ends the program.
func (g *game) halt() {
	if g == nil {
		return
	}
	if g.cancel != nil {
		g.cancel()
	}
	if g.done != nil {
		<-g.done
	}
	g.halted = true
}

// again returns the same build, for another run of its program.
func (g *game) again() *game {
	return &game{dir: g.dir, program: g.program, hasWasm: g.hasWasm, hasPeers: g.hasPeers, buildViewer: g.buildViewer}
}

// stop ends the program, and removes its files.
func (g *game) stop() {
	if g != nil {
		g.halt()
		_ = os.RemoveAll(g.dir) // or else when Run ends
	}
}
