package devserver

import (
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/tickwire/tickwire/internal/tool/bundle"
)

// The front's own routes. Status updates come over a WebSocket because a browser allows a host only six HTTP
// connections, and with one held open by each page the seventh player's tab would hang.
const (
	scriptPath = "/tickwire/dev.js"
	newsPath   = "/tickwire/dev"
)

// headerTimeout is how long a request may take to arrive.
const headerTimeout = 10 * time.Second

//go:embed reload.js
var reloadScript []byte

const pageStart = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><title>Tickwire</title>`

// waitingPage stands in until a build has worked.
const waitingPage = pageStart + `<p>Waiting for a build that works.</p>`

// A state is what the front serves. It never changes: another takes its place.
type state struct {
	Build   string `json:"build"` // differs for each; a page that has another reloads
	Problem string `json:"problem"`
	Panic   string `json:"panic"` // the last of this build's

	page     string
	vite     *vite
	game     *game
	replaced chan struct{}
}

// A front is the reverse proxy whose address stays the same from build to build.
type front struct {
	onPanic func(report string) // of the game in a page

	mu  sync.Mutex
	now state
}

func newFront(onPanic func(string)) *front {
	return &front{onPanic: onPanic, now: state{replaced: make(chan struct{})}}
}

func (f *front) state() state {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.now
}

func (f *front) update(edit func(*state)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	close(f.now.replaced)
	edit(&f.now)
	f.now.replaced = make(chan struct{})
}

// show switches to a build, and has pages reload, unless all that has changed is what Vite serves.
func (f *front) show(page string, v *vite, g *game) {
	f.update(func(s *state) {
		build := s.Build
		if v == nil || v != s.vite || g != s.game {
			build = rand.Text()
		}
		*s = state{Build: build, page: page, vite: v, game: g}
	})
}

// showPanic is showProblem for a build that is running. It reports whether the text differs from the last.
func (f *front) showPanic(text string) (news bool) {
	f.update(func(s *state) { news, s.Panic = s.Panic != text, text })
	return news
}

// showProblem has pages show some text over the game, until the next build.
func (f *front) showProblem(text string) { f.update(func(s *state) { s.Problem = text }) }

// serve serves in the background, and returns the function that stops it.
func (f *front) serve(public, admin net.Listener) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	for listener, handler := range map[net.Listener]http.HandlerFunc{public: f.servePublic, admin: f.serveAdmin} {
		s := &http.Server{
			Handler: handler, ReadHeaderTimeout: headerTimeout,
			BaseContext: func(net.Listener) context.Context { return ctx },
		}
		go func() { _ = s.Serve(listener) }() // it ends when it is closed
		context.AfterFunc(ctx, func() { _ = s.Close() })
	}
	return cancel
}

func (f *front) servePublic(w http.ResponseWriter, r *http.Request) {
	now := f.state()
	switch {
	case r.URL.Path == newsPath:
		f.serveStatus(w, r)
	case r.URL.Path == scriptPath:
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		_, _ = w.Write(reloadScript)
	case now.game == nil:
		writeHTML(w, http.StatusServiceUnavailable, []byte(waitingPage), now.Build)
	case r.URL.Path == "/"+bundle.ViewerFile:
		now.game.serveViewer(w, r)
	case now.vite.mayServe(r):
		now.serveVite(w, r)
	case !now.servePage(w, r):
		proxy(w, r, now.game.address)
	}
}

func (f *front) serveAdmin(w http.ResponseWriter, r *http.Request) {
	if now := f.state(); now.game != nil {
		proxy(w, r, now.game.admin)
	} else {
		http.Error(w, "Waiting for a build that works.", http.StatusServiceUnavailable)
	}
}

// servePage serves a file of the page, and reports whether there is one for the request.
func (s state) servePage(w http.ResponseWriter, r *http.Request) bool {
	name, files := strings.TrimPrefix(r.URL.Path, "/"), os.DirFS(s.page)
	if name == "" || strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	if _, err := fs.Stat(files, name); err != nil || s.page == "" {
		return false
	}
	if !strings.HasSuffix(name, ".html") {
		// Two builds within a second would have the same Last-Modified.
		w.Header().Set("Cache-Control", "no-store")
		http.ServeFileFS(w, r, files, name)
		return true
	}
	text, err := fs.ReadFile(files, name)
	if err == nil {
		writeHTML(w, http.StatusOK, text, s.Build)
	}
	return err == nil
}

// writeHTML sends a document with the reload script.
func writeHTML(w http.ResponseWriter, status int, document []byte, build string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = w.Write(withReloadScript(document, build)) // it fails only if the client has gone
}

// withReloadScript puts the script at a document's end, where a browser takes it to be in the body.
func withReloadScript(document []byte, build string) []byte {
	return fmt.Appendf(document, "\n<script src=%q data-build=%q></script>\n", scriptPath, build)
}

// proxy hands a request to the program. It keeps its Host, which the program may compare with its Origin.
func proxy(w http.ResponseWriter, r *http.Request, to *url.URL) {
	w.Header().Set("Cache-Control", "no-store")
	proxy := httputil.ReverseProxy{
		Rewrite: func(p *httputil.ProxyRequest) { p.Out.URL.Scheme, p.Out.URL.Host = to.Scheme, to.Host },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) {
			http.Error(w, "The game is not running.", http.StatusBadGateway)
		},
		Transport: direct,
	}
	proxy.ServeHTTP(w, r)
}

// direct ignores any proxy that the environment names, and leaves bodies as they are.
var direct = &http.Transport{DisableCompression: true, IdleConnTimeout: headerTimeout}

// serveStatus tells a page the state, and again whenever it changes. What a page sends is the report of a panic.
// Accept refuses other origins.
func (f *front) serveStatus(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has replied
	}
	defer func() { _ = conn.CloseNow() }()
	ctx, cancel := context.WithCancel(r.Context())
	go func() {
		defer cancel()
		for {
			_, report, err := conn.Read(ctx)
			if err != nil {
				return
			}
			f.onPanic("In the browser, game code panicked.\n" + string(report))
		}
	}()
	for {
		now := f.state()
		if wsjson.Write(ctx, conn, now) != nil {
			return
		}
		select {
		case <-now.replaced:
		case <-ctx.Done():
			return
		}
	}
}
