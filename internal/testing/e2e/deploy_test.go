//go:build unix

package e2e

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/natstest"
	"github.com/tickwire/tickwire/internal/testing/suite"
	"github.com/tickwire/tickwire/internal/tool/bundle"
)

// deployedPage predicts, so it needs its server's rules. A join that is refused for its build reloads it.
const deployedPage = `import { Code, join } from "tickwire/full";
import { Matchmaker } from "tickwire/match";
import { schema } from "./schema.gen.ts";

const room = location.hash.slice(1);
join(schema, { room }).then(
  (client) => {
    Object.assign(globalThis, { client, room, Matchmaker, release: "old", connected: true });
    client.onConnection((connected) => Object.assign(globalThis, { connected }));
    client.onClose(() => Object.assign(globalThis, { connected: false }));
  },
  (reason) => {
    if (reason.code !== Code.Mismatch) throw reason;
  },
);
`

// deployedPlayer is a Go client. It prints its place, and if told to stay, why that ended and its token.
const deployedPlayer = `package main

import (
	"context"
	"errors"
	"flag"
	"fmt"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"

	"example.com/rolling/game"
)

func main() {
	resume, stay := flag.String("resume", "", ""), flag.Bool("stay", false, "")
	flag.Parse()
	c, err := client.Join(context.Background(), game.Game, flag.Arg(0), client.Options{Resume: *resume})
	if err == nil {
		defer c.Close()
		fmt.Println("seat", c.Seat(), c.Room())
		for *stay && err == nil {
			err = errors.Join(c.Wait(context.Background()), c.Update())
		}
	}
	switch {
	case errors.Is(err, tickwire.ErrMismatch) && c != nil:
		fmt.Println("mismatch", c.ResumeToken())
	case errors.Is(err, tickwire.ErrMismatch):
		fmt.Println("mismatch")
	case err != nil:
		fmt.Println(err)
	}
}
`

// A release is one build's programs. The server's page is in its folder.
type release struct{ server, player string }

func (s shell) release(name string) release {
	s.run(s.tool, "gen", "--ts", "web/schema.gen.ts", "game")
	out := s.in("../" + name)
	must(s, os.Mkdir(out.dir, 0o755))
	must(s, bundle.Page(s.Context(), bundle.Options{Dir: s.dir, Out: out.dir}))
	// As in a real release, only this build has a script of this name.
	must(s, os.Rename(filepath.Join(out.dir, "main.js"), filepath.Join(out.dir, name+".js")))
	out.edit("index.html", "main.js", name+".js")
	program, err := bundle.DraftServer(s.Context(), s.dir, out.dir)
	must(s, err)
	player := filepath.Join(out.dir, "player")
	s.run("go", "build", "-ldflags=-w", "-o", player, "./player")
	return release{program, player}
}

// A balancer sends each request to any node, even one that is draining.
type balancer struct {
	mu    sync.Mutex
	nodes []*server
}

func (b *balancer) change(f func([]*server) []*server) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.nodes = f(slices.Clone(b.nodes))
}

func (b *balancer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	node, _ := url.Parse(b.nodes[rand.N(len(b.nodes))].url) // the node printed it
	b.mu.Unlock()
	httputil.NewSingleHostReverseProxy(node).ServeHTTP(w, r)
}

// A visitor runs one build's Go client again and again, and fails the test if a node could have served it.
type visitor struct {
	served   atomic.Bool // by some node that is not draining
	admitted atomic.Int32
}

func (v *visitor) run(s shell, player, url string, stop <-chan struct{}) {
	for {
		select {
		case <-stop:
			return
		case <-time.After(suite.Size(300*time.Millisecond, 50*time.Millisecond)):
		}
		before := v.served.Load()
		out, err := s.command(s.Context(), player, url).CombinedOutput()
		switch outcome := strings.TrimSpace(string(out)); {
		case err == nil && strings.HasPrefix(outcome, "seat "):
			v.admitted.Add(1)
		case outcome != "mismatch" || before && v.served.Load():
			s.Errorf("%s got: %s (%v)", player, outcome, err)
		}
	}
}

// A seatedPage is a page, and where it first sat.
type seatedPage struct {
	*browsertest.Page
	place, release string
}

const pagePlace, pagePlays = "`${room} ${client.room} ${client.seat}`", "connected && " + myPuck

const namesItsBuild = `(async () => {
  const own = fetch;
  let asked;
  globalThis.fetch = (url, request) => {
    if (String(url).includes("/match/")) asked = url; // the client may be handing over meanwhile
    return own(url, request);
  };
  await new Matchmaker().list();
  return /^\d+(\.[0-9a-f]{16}){2}$/.test(asked.searchParams.get("build"));
})()`

func TestARollingDeployToOtherRulesCostsNoSeatAndRefusesNobody(t *testing.T) {
	t.Parallel()
	game := fromClone(t).newGame("rolling")
	game.write("web/main.ts", deployedPage)
	game.write("player/main.go", deployedPlayer)
	old := game.release("old")
	game.edit("game/game.go", "Puck{Owner: p.Seat,", "Puck{Score: 1000, Owner: p.Seat,")
	game.edit("web/main.ts", `"old"`, `"next"`)
	next := game.release("next")

	nats, err := natstest.Start(t.TempDir())
	must(t, err)
	t.Cleanup(nats.Stop)
	var nodes balancer
	front := httptest.NewServer(&nodes)
	t.Cleanup(front.Close)
	start := func(r release) *server {
		node := game.serve(r.server, "serve", "--addr", "127.0.0.1:0", "--nats", nats.Address(), "--lease", "1m",
			"--max-load", "1", "--origins", front.URL, "--page", filepath.Dir(r.server))
		nodes.change(func(all []*server) []*server { return append(all, node) })
		return node
	}
	olds := []*server{start(old), start(old), start(old)}

	browser := browsertest.Start(t)
	var pages []seatedPage
	open := func(url string) {
		page := browser.Open(url)
		page.WaitFor(pagePlays)
		pages = append(pages, seatedPage{page, browsertest.Eval[string](page, pagePlace), browsertest.Eval[string](page, "release")})
	}
	open(front.URL + "/#den")
	open(olds[0].url + "/#direct") // its page's server is the first to go

	native := game.command(t.Context(), old.player, "-stay", front.URL)
	output, err := native.StdoutPipe()
	must(t, err)
	must(t, native.Start())
	lines := bufio.NewScanner(output)
	lines.Scan()
	nativePlace := lines.Text()

	var oldVisitor, nextVisitor visitor
	var visiting sync.WaitGroup
	done := make(chan struct{})
	stopVisitors := sync.OnceFunc(func() {
		close(done)
		visiting.Wait()
	})
	defer stopVisitors()
	oldVisitor.served.Store(true)
	visiting.Go(func() { oldVisitor.run(game, old.player, front.URL, done) })
	visiting.Go(func() { nextVisitor.run(game, next.player, front.URL, done) })

	for i, leaving := range olds {
		newest := start(next)
		until(t, "a visit to the new build", func() bool { return nextVisitor.admitted.Load() > 0 })
		nextVisitor.served.Store(true)
		if i == 0 { // this loads the new page, which must go back to its room's build
			open(newest.url + "/#den")
		} else { // through the balancer a page may load either build
			pages[0].Do(`document.cookie = "tickwire-page=;path=/;max-age=0"`)
			open(front.URL + []string{"/#new", "/#den"}[i-1])
		}
		visits := oldVisitor.admitted.Load()
		until(t, "a visit to the old build", func() bool { return oldVisitor.admitted.Load() > visits })

		oldVisitor.served.Store(i < len(olds)-1)
		must(t, leaving.process.Signal(syscall.SIGTERM))
		until(t, "a node that was not ready", func() bool {
			probe, _ := get(t, leaving.url+"/readyz")
			return probe.StatusCode != http.StatusOK
		})
		nodes.change(func(all []*server) []*server {
			return slices.DeleteFunc(all, func(n *server) bool { return n == leaving })
		})
		<-leaving.ended
	}

	lines.Scan()
	token, stale := strings.CutPrefix(lines.Text(), "mismatch ")
	must(t, native.Wait())
	if !stale {
		t.Fatalf("the Go client that stayed ended with: %s", token)
	}
	if got := game.run(next.player, "-resume", token, front.URL); got != nativePlace {
		t.Errorf("once rebuilt, the Go client has %q, not %q", got, nativePlace)
	}
	for _, page := range pages {
		page.WaitFor(pagePlays + " && release === 'next'")
		kept := fmt.Sprintf("%s === %q && (%q === 'next' || client.resumed && %s.score < 1000)", pagePlace, page.place, page.release, myPuck)
		if !browsertest.Eval[bool](page.Page, namesItsBuild) {
			t.Error("the page's matchmaker does not name its build")
		}
		if !browsertest.Eval[bool](page.Page, kept) {
			t.Errorf("the page that had %q now has %q, or a new puck", page.place, browsertest.Eval[string](page.Page, pagePlace))
		}
		page.Close()
	}
	stopVisitors()
	t.Logf("%d old and %d new Go clients were admitted", oldVisitor.admitted.Load(), nextVisitor.admitted.Load())
}
