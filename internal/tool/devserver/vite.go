package devserver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/tool/bundle"
)

// A vite is Vite's own server, on a loopback port behind the front. It serves the page, and keeps it up to
// date. A nil one is not running, and may be stopped.
type vite struct {
	address *url.URL
	cancel  func()
	done    chan struct{} // closed when the process has ended
}

// keepVite sees that the page has its packages, and that Vite is running.
func (s *session) keepVite(ctx context.Context, o bundle.Options) error {
	command, err := bundle.PrepareVite(ctx, o)
	addStamp(s.watcher.seen, filepath.Join(s.Dir, "web", "package-lock.json")) // which npm may just have written
	if err == nil && !s.vite.running() {
		s.vite, err = startVite(ctx, command, s.Options)
	}
	return err
}

// startVite returns once Vite serves.
func startVite(ctx context.Context, command []string, o Options) (*vite, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	v := &vite{address: &url.URL{Scheme: "http", Host: free.Addr().String()}, done: make(chan struct{})}
	if err := free.Close(); err != nil {
		return nil, err
	}
	ctx, v.cancel = context.WithCancel(ctx)
	// At this level it does not print its own address, which is not the one to open.
	flags := []string{"--host", "127.0.0.1", "--port", v.address.Port(), "--strictPort", "--logLevel", "warn", "--clearScreen=false"}
	cmd, complaints := bundle.Command(ctx, command[0], append(command[1:], flags...)...), new(tail)
	cmd.Dir, cmd.Stdout, cmd.Stderr = filepath.Join(o.Dir, "web"), o.Out, io.MultiWriter(complaints, o.Err)
	if _, err = cmd.StdinPipe(); err == nil { // it stops when that ends, so it never outlives this program
		err = cmd.Start()
	}
	if err != nil {
		v.cancel()
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // its standard error says more than its status
		close(v.done)
	}()

	defer time.AfterFunc(startTimeout, v.cancel).Stop()
	for ; v.running(); time.Sleep(pollEvery) {
		if conn, err := net.Dial("tcp", v.address.Host); err == nil {
			return v, conn.Close()
		}
	}
	v.cancel()
	return nil, startError(complaints.String())
}

func (v *vite) running() bool {
	if v == nil {
		return false
	}
	select {
	case <-v.done:
		return false
	default:
		return true
	}
}

func (v *vite) stop() {
	if v != nil {
		v.cancel()
		<-v.done
	}
}

// mayServe reports whether a request could be for Vite. Any other is the game's.
func (v *vite) mayServe(r *http.Request) bool {
	switch {
	case v == nil || r.Method != http.MethodGet && r.Method != http.MethodHead:
		return false
	case r.Header.Get("Upgrade") != "":
		return strings.HasPrefix(r.Header.Get("Sec-WebSocket-Protocol"), "vite-")
	}
	return !strings.HasPrefix(r.URL.Path, "/tickwire/") && r.URL.Path != "/"+bundle.WasmFile
}

var errNotOfThePage = errors.New("the page has no such file")

// serveVite hands a request to Vite, and to the game if the page has no such file. It keeps its Host, for Vite to check.
func (s state) serveVite(w http.ResponseWriter, r *http.Request) {
	proxy := httputil.ReverseProxy{
		Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.URL.Scheme, p.Out.URL.Host = s.vite.address.Scheme, s.vite.address.Host
		},
		ModifyResponse: func(response *http.Response) error {
			if response.StatusCode == http.StatusNotFound {
				return errNotOfThePage
			}
			return addReloadScript(response, s.Build)
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			if errors.Is(err, errNotOfThePage) {
				proxy(w, r, s.game.address)
			} else {
				writeHTML(w, http.StatusBadGateway, []byte(viteStoppedPage), s.Build)
			}
		},
		Transport: direct,
	}
	proxy.ServeHTTP(w, r)
}

const viteStoppedPage = pageStart + `<p>Vite has stopped. Save a file to start it again.</p>`

// addReloadScript does to a response what writeHTML does, if it is a document.
func addReloadScript(response *http.Response, build string) error {
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") || response.Request.Method == http.MethodHead {
		return nil
	}
	document, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return fmt.Errorf("reading a page from Vite: %w", err)
	}
	document = withReloadScript(document, build)
	response.Body = io.NopCloser(bytes.NewReader(document))
	response.Header.Set("Content-Length", strconv.Itoa(len(document)))
	response.Header.Set("Cache-Control", "no-store") // it differs from build to build, though Vite's ETag does not
	return nil
}
