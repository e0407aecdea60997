// Package browsertest drives browsers from Go tests: headless Chromium in full, and any other as a [Puppet].
//
// Every helper fails the test rather than return an error, so call them from the test's goroutine.
// An exception or a rejected promise that a page leaves uncaught fails the test too.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/tickwire/tickwire/internal/testing/suite"
)

// PathVariable names the environment variable that overrides the search for Chromium on PATH.
const PathVariable = "TICKWIRE_CHROMIUM"

// stepTimeout bounds each step. It is long because WebGL in software is slow on a busy machine.
const stepTimeout = 60 * time.Second

// programs are the names that Chromium goes by.
var programs = []string{
	"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
}

// A Browser is one Chromium process with a new profile. It ends with the test.
type Browser struct {
	t   testing.TB
	ctx context.Context
}

// Start starts Chromium with any further flags, such as "--mute-audio" or "--lang=de". If there is
// no Chromium it skips the test, or fails it when CI is "true".
func Start(t testing.TB, flags ...string) *Browser {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out tests in Chromium")
	}
	// chromedp's defaults turn off background networking, and the sandbox only for root.
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(find(t)),
		chromedp.DisableGPU, // WebGL then runs in software, the same on every machine
		chromedp.WindowSize(1280, 720),
		chromedp.Flag("disable-component-update", true),
		// Pages for an address bar that nobody sees would take three quarters of the time to start.
		chromedp.Flag("disable-features",
			"Translate,BlinkGenPropertyTrees,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI"),
		chromedp.Flag("no-proxy-server", true),
		// Pages reach this machine and nothing else.
		chromedp.Flag("host-resolver-rules",
			"MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1, EXCLUDE ::1"),
	)
	for _, flag := range flags {
		if name, value, ok := strings.Cut(strings.TrimPrefix(flag, "--"), "="); ok {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	allocator, kill := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(kill)
	ctx, cancel := chromedp.NewContext(allocator)
	t.Cleanup(cancel)
	start(ctx, t, cancel)
	t.Cleanup(func() {
		// A browser that is asked to quit takes its child processes and their files with it.
		ctx, cancel := context.WithTimeout(ctx, stepTimeout)
		defer cancel()
		_ = chromedp.Cancel(ctx) // if it fails, the browser is killed next
	})
	return &Browser{t, ctx}
}

// For returns the same browser for a subtest, whose pages end with that. Starting another takes a second.
func (b *Browser) For(t testing.TB) *Browser { return &Browser{t, b.ctx} }

// Open starts a browser and opens one page in it.
func Open(t testing.TB, url string) *Page {
	t.Helper()
	return Start(t).Open(url)
}

// start makes the first call on a context, which a deadline would end along with the call.
func start(ctx context.Context, t testing.TB, cancel func()) {
	t.Helper()
	defer time.AfterFunc(stepTimeout, cancel).Stop()
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
}

func find(t testing.TB) string {
	t.Helper()
	if setting := os.Getenv(PathVariable); setting != "" {
		path, err := exec.LookPath(setting)
		if err != nil {
			t.Fatalf("%s: %v", PathVariable, err)
		}
		return path
	}
	for _, name := range programs {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	suite.Lack(t, "Chromium is not on PATH: install it, or set "+PathVariable)
	return ""
}
