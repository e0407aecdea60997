// Package devserver is tickwire dev: it builds a game, serves it, and does so again on every save.
//
// The address that pages use belongs to this package, and not to the game. It serves the page and
// passes the rest on to the game's program, which listens on a port of the system's choosing. So a
// new build can start while the old one still runs, and takes over only once it is known to work. If the
// game saves its rooms, the old one is stopped just before, and started again if the new one fails.
// WebTransport and UDP go straight to the program, as a join tells the client their port.
//
// If the page is built with Vite, that runs behind the same address, and sees to changes of the page itself.
package devserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/tool/bundle"
)

// Options says what to serve.
type Options struct {
	Dir string // the absolute path of the game's main package
	// Public is where pages connect, and Admin is where the inspector is. Run closes both.
	Public, Admin net.Listener
	Origins       []string // other origins whose pages may join
	Bots          *int     // in each room; the default is one, if the game has a bot
	Flags         []string // more flags for the game's serve command

	Out, Err io.Writer // for news and for problems, the game's own included
	// Progress is told when the first build starts, which may take long, and is given "" at its end.
	Progress func(step string)
	// Ready is called when the first build has ended, well or not.
	Ready func()
}

const firstBuild = "Building the game"

// Run serves the game until ctx ends.
func Run(ctx context.Context, o Options) error {
	scratch, err := os.MkdirTemp("", "tickwire-dev-")
	if err != nil {
		return err
	}
	s := &session{Options: o, scratch: scratch, watcher: newWatcher(o.Dir)}
	s.front = newFront(s.reportPanic)
	stopServing := s.front.serve(o.Public, o.Admin)

	o.Progress(firstBuild)
	err = s.rebuild(ctx, change{code: true, page: true})
	s.built = true
	o.Progress("")
	if ctx.Err() == nil {
		s.report(err)
		o.Ready()
	}
	for ctx.Err() == nil {
		s.handleNext(ctx)
	}
	stopServing()
	s.vite.stop()
	s.game.stop()
	return os.RemoveAll(scratch)
}

// A session is the state of one Run.
type session struct {
	Options
	scratch string
	front   *front
	watcher *watcher

	game    *game  // the last good build, or nil
	page    string // its page's folder, or ""
	vite    *vite  // what serves the page in that folder's place, or nil
	built   bool   // the first build has ended, well or not
	hasBot  bool
	pending change // what has changed since then
}

// handleNext waits for a save or for the game to end, and deals with it.
func (s *session) handleNext(ctx context.Context) {
	changed, file := s.watcher.wait(ctx, s.game.ended())
	switch {
	case ctx.Err() != nil:
	case changed == change{}:
		s.front.showProblem("The game has stopped. Save a file to start it again.\n\n" + s.game.stderrTail())
		fmt.Fprintln(s.Err, "The game has stopped. Save a file to start it again.")
		s.game.stop()
		s.game, s.pending.code = nil, true
	default:
		began := time.Now()
		err := s.rebuild(ctx, changed)
		if ctx.Err() != nil {
			return
		}
		s.report(err)
		if err == nil {
			name, _ := filepath.Rel(s.Dir, file) // both are absolute
			fmt.Fprintf(s.Out, "Rebuilt in %.1f s, after a change to %s\n", time.Since(began).Seconds(), name)
		}
	}
}

// pageOptions returns those for building the page, which may tell of a step of its own. Done ends that step.
func (s *session) pageOptions() (o bundle.Options, done func()) {
	told := false
	o = bundle.Options{Dir: s.Dir, Progress: func(step string) { told = true; s.Progress(step) }}
	return o, func() {
		if told && s.built {
			s.Progress("")
		} else if told {
			s.Progress(firstBuild)
		}
	}
}

// report shows how a build went, in the terminal and on pages.
func (s *session) report(err error) {
	if err == nil {
		return
	}
	text := strings.ReplaceAll(err.Error(), s.Dir+string(filepath.Separator), "")
	if s.game != nil {
		text += "\nThe last good build is still running."
	}
	s.front.showProblem(text)
	if _, said := errors.AsType[startError](err); said {
		text = "The new build did not start." // what it printed is in the terminal already
	}
	fmt.Fprintln(s.Err, text)
}
