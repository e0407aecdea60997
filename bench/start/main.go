// Start measures how long a page takes from its link to play, on Tickwire and on Colyseus.
//
//	go run ./bench/start [--runs 5] [--down 1.6] [--up 0.75] [--rtt 150ms] [--json]
//
// Chromium opens a bare page of swarm with an empty cache, over a slow link. Play begins with the first animation
// frame that has the player's own fish. It needs Node and Chromium.
package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/alecthomas/kong"
	"github.com/chromedp/chromedp"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/tickwire/tickwire/bench/internal/rig"
	"github.com/tickwire/tickwire/internal/tool/bundle"
)

type flags struct {
	Runs int           `default:"5" help:"How often each page is opened. The median counts."`
	Down float64       `default:"1.6" help:"The link's rate to the browser, in Mbit/s."`
	Up   float64       `default:"0.75" help:"Its rate from the browser."`
	RTT  time.Duration `default:"150ms" help:"Its round trip."`
	JSON bool          `help:"End with the figures as one line of JSON."`
}

// times are milliseconds from the start of a page's navigation.
type times struct {
	Play float64 `json:"play"`
	Full float64 `json:"full,omitempty"` // when the WebAssembly has taken over
}

// visitTimeout bounds one visit to a page.
const visitTimeout = 2 * time.Minute

func main() {
	var f flags
	command := kong.Parse(&f)
	if f.Runs < 1 || !(f.Down > 0) || !(f.Up > 0) {
		command.Fatalf("--runs, --down and --up must be above zero")
	}
	ctx, stop := rig.UntilInterrupted()
	defer stop()
	command.FatalIfErrorf(f.run(ctx))
}

func (f flags) run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "start")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	sites, stop, err := startSites(ctx, dir)
	defer stop()
	if err != nil {
		return err
	}

	ctx, kill := chromedp.NewExecAllocator(ctx, slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.DisableGPU, chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	})...)
	defer kill()
	browser, quit := chromedp.NewContext(ctx)
	defer quit()
	if err := chromedp.Do(browser); err != nil {
		return fmt.Errorf("starting Chromium: %w", err)
	}

	figures := map[string]times{}
	for _, name := range []string{"colyseus", "thin", "full"} {
		var plays, fulls []float64
		for range f.Runs {
			t, err := f.visit(browser, sites[name])
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			plays, fulls = append(plays, t.Play), append(fulls, t.Full)
		}
		slices.Sort(plays)
		slices.Sort(fulls)
		figures[name] = times{plays[f.Runs/2], fulls[f.Runs/2]}
		fmt.Printf("%-8s plays after %.0f ms (%.0f to %.0f)\n", name, figures[name].Play, plays[0], plays[f.Runs-1])
	}
	fmt.Printf("The WebAssembly takes over after %.0f ms\n", figures["full"].Full)
	return rig.Report(os.Stdout, f.JSON, figures)
}

// startSites starts both servers, and returns a site for each client. Call stop even if it fails.
func startSites(ctx context.Context, dir string) (sites map[string]http.Handler, stop func(), err error) {
	var servers []*rig.Process
	stop = func() {
		for _, p := range servers {
			p.Stop()
		}
	}
	serve := func(program string, args ...string) (url string, err error) {
		p, err := rig.Start(exec.CommandContext(ctx, program, args...))
		if err != nil {
			return "", err
		}
		servers = append(servers, p)
		return p.After("Serving at ")
	}

	root, err1 := rig.Path(ctx, ".")
	peers, err2 := rig.Peers(ctx, "swarm")
	swarm, err3 := rig.Build(ctx, dir, "bench/swarm")
	if err := cmp.Or(err1, err2, err3); err != nil {
		return nil, stop, err
	}
	err1 = bundle.Wasm(ctx, bundle.Options{Dir: filepath.Join(root, "bench", "swarm"), Out: dir})
	wasm, err2 := os.ReadFile(filepath.Join(dir, bundle.WasmFile))
	ours, err3 := serve(swarm, "serve", "--addr", rig.AnyPort, "--max-load", "1")
	theirs, err4 := serve("node", filepath.Join(peers, "server.mjs"))
	if err := cmp.Or(err1, err2, err3, err4); err != nil {
		return nil, stop, err
	}

	sites = map[string]http.Handler{}
	for name, c := range map[string]struct{ server, page, client string }{
		"colyseus": {theirs, "colyseus.js", "@colyseus/sdk"},
		"thin":     {ours, "tickwire.js", "./web/src/index.ts"},
		"full":     {ours, "tickwire.js", "./web/src/full/index.ts"},
	} {
		code, err := script(api.BuildOptions{
			AbsWorkingDir: root, NodePaths: []string{filepath.Join(peers, "node_modules")}, Alias: map[string]string{"client": c.client},
		}, c.page)
		if err == nil {
			sites[name], err = site(c.server, map[string][]byte{"main.js": code, bundle.WasmFile: wasm})
		}
		if err != nil {
			return nil, stop, err
		}
	}
	return sites, stop, nil
}

// visit opens a site once. Its link has a port of its own, so the browser has nothing of it cached.
func (f flags) visit(browser context.Context, site http.Handler) (times, error) {
	server := httptest.NewServer(site)
	defer server.Close()
	listener, err := net.Listen("tcp", rig.AnyPort)
	if err != nil {
		return times{}, err
	}
	defer func() { _ = listener.Close() }()
	l := &link{Listener: listener, server: server.Listener.Addr().String(), rtt: f.RTT}
	l.down.bitsPerSecond, l.up.bitsPerSecond = f.Down*1e6, f.Up*1e6
	go l.serve()

	page, closePage := chromedp.NewContext(browser)
	defer closePage()
	page, cancel := context.WithTimeout(page, visitTimeout)
	defer cancel()
	if _, err := chromedp.Run(page, chromedp.Navigate("http://"+listener.Addr().String())); err != nil {
		return times{}, err
	}
	return chromedp.Run(page, chromedp.Evaluate[times]("figures", chromedp.EvalAwaitPromise))
}
