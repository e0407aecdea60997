// Package demotest builds and serves a game with its page, for tests that play it in a browser.
package demotest

import (
	"bufio"
	"context"
	"io"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/tool/bundle"
)

// Start serves an example on a free loopback port until the test ends, and returns its URL. There are
// no bots unless the flags ask for them, as with "--bots", "10".
//
// A name with a slash is the folder of any other game, from the root of the module.
func Start(t testing.TB, name string, serveFlags ...string) (url string) {
	t.Helper()
	return StartIn(t, t.TempDir(), name, serveFlags...)
}

// StartIn is Start with the page in an empty folder, to which the test may add files.
func StartIn(t testing.TB, page, name string, serveFlags ...string) (url string) {
	t.Helper()
	url, _ = Serve(t, page, name, serveFlags...)
	return url
}

// Serve is StartIn for a test that stops the server before its own end.
func Serve(t testing.TB, page, name string, serveFlags ...string) (url string, stop func()) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out tests that build a page")
	}
	program := install(t, name, page)
	// Browsers that draw in software can starve the server, which would then turn them away.
	return serve(t, program, append([]string{"serve", "--addr", "127.0.0.1:0", "--page", page, "--max-load", "1"}, serveFlags...))
}

func serve(t testing.TB, program string, args []string) (url string, stop func()) {
	t.Helper()
	// The test's own context would end before the cleanups that close its pages.
	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	t.Cleanup(stop)
	cmd := bundle.Command(ctx, program, args...)
	cmd.Stderr = t.Output()
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	must(t, err)
	t.Cleanup(func() {
		stop()
		_ = cmd.Wait()
		if cmd.ProcessState.ExitCode() > 0 {
			t.Errorf("the server ended with %v", cmd.ProcessState)
		}
	})
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if url, ok := strings.CutPrefix(lines.Text(), "Serving at "); ok {
			go func() { _, _ = io.Copy(io.Discard, out) }() // ends with the server
			return url, stop
		}
	}
	t.Fatal("the server ended before it gave its address")
	return "", nil
}
