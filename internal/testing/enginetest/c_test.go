package enginetest

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	paraderules "github.com/tickwire/tickwire/internal/testing/games/parade/game"
	"github.com/tickwire/tickwire/internal/tool/bindings"
	"github.com/tickwire/tickwire/internal/tool/bundle"
)

// playedInC is what testdata/c/play.c reports. Its scenario is the transport of one of its two clients.
var playedInC = []string{"seats differ: 1", "survived its mistakes", "ahead of the server", "message Привет, 世界", "ended"}

// compileC puts a library in a new folder, and links play.c with it there.
func compileC(t *testing.T, library *bundle.Library, system, compiler string, flags ...string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	check(t, library.Install(filepath.Join(dir, bindings.LibraryFile(system))))
	check(t, os.WriteFile(filepath.Join(dir, bundle.HeaderFile), library.Header, 0o666))
	runTool(t, compiler, append([]string{
		"-std=gnu11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-o", filepath.Join(dir, "play.exe"), "testdata/c/play.c",
		"-I", dir, "-L", dir, "-ltickwire",
	}, flags...)...)
	return dir
}

func runTool(t *testing.T, name string, args ...string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", name, err, out)
	}
}

func TestCIsCleanUnderAddressSanitizer(t *testing.T) {
	gcc := need(t, "gcc")
	library, err := parade.library()
	check(t, err)
	dir := compileC(t, library, bundle.Native.OS, gcc, "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")

	var s site
	var options paradeOptions
	options.Hooks.Message = func(r *paradeRoom, from tickwire.Seat, message any) { _ = r.Send(from, message) } // it has come within the same limits
	_, err = serve(t, &s, paraderules.Game, options).ListenUDP("127.0.0.1:0")
	check(t, err)
	play := program{args: []string{filepath.Join(dir, "play.exe")}, env: []string{"LD_LIBRARY_PATH=" + dir, "DYLD_LIBRARY_PATH=" + dir}}
	if got := play.run(t, "udp", s.url); !slices.Equal(got, playedInC) {
		t.Errorf("the program reported %q, want %q", got, playedInC)
	}
}

func TestTheLibraryHasNothingOfTheServer(t *testing.T) {
	need(t)
	library, err := parade.library()
	check(t, err)
	// The first shows that the search would find the rest.
	for i, text := range []string{"Парад", "a secret that only the server has", "a secret of a file for servers", "a secret beside the rules", "tickwire/server.", "sqlite"} {
		if found := bytes.Contains(library.Code, []byte(text)); found != (i == 0) {
			t.Errorf("the library has %q: %t", text, found)
		}
	}
}

func TestTheWindowsLibraryAndServerPlayUnderWine(t *testing.T) {
	const compiler = "x86_64-w64-mingw32-gcc"
	wine := need(t, "wine", "wineserver", compiler)
	prefix := t.TempDir()
	// The overrides keep Wine from offering to download anything, and from writing menu entries.
	env := []string{"WINEPREFIX=" + prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=", "DISPLAY="}
	// These commands concern this prefix alone. The services that they leave running would hold a pipe open.
	manage := func(name string, args ...string) error {
		cmd := exec.Command(name, args...)
		cmd.Env = append(cmd.Environ(), env...)
		return cmd.Run()
	}
	t.Cleanup(func() {
		_ = manage("wineserver", "--kill") // it fails if that has ended already
		check(t, manage("wineserver", "--wait"))
	})

	library, err := bundle.BuildLibrary(t.Context(), paradeDir, bundle.Target{OS: "windows", Arch: "amd64"}, compiler)
	check(t, err)
	dir := compileC(t, library, "windows", compiler)
	// With -trimpath it shares most of the library's compiling.
	_, err = bundle.Go(t.Context(), paradeDir, []string{"GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0"},
		"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", filepath.Join(dir, "server.exe"), ".")
	check(t, err)

	check(t, manage("wineserver", "--persistent=60"))
	check(t, manage(wine, "wineboot", "--init"))
	if random := filepath.Join(prefix, "drive_c/windows/system32/bcryptprimitives.dll"); !exists(random) {
		runTool(t, compiler, "-shared", "-Wall", "-Werror", "-o", random, "testdata/wine/bcryptprimitives.c", "-ladvapi32")
	}
	// Wine 8 lacks a setting that Go gives every UDP socket.
	serve := []string{wine, "server.exe", "serve", "--addr", "127.0.0.1:0", "--udp-addr", "off", "--max-load", "1"}
	url := startServer(t, program{dir, serve, env})
	if got := (program{dir, []string{wine, "play.exe"}, env}).run(t, "ws", url); !slices.Equal(got, playedInC) {
		t.Errorf("the program reported %q, want %q", got, playedInC)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// startServer runs a game's program until the test ends, and returns its address.
func startServer(t *testing.T, p program) (url string) {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), 2*patience)
	cmd, complaints := p.command(ctx, t, "", "")
	cmd.Stdout = nil
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	end := func() {
		stop()
		_ = cmd.Wait() // it is interrupted
	}
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if url, ok := strings.CutPrefix(lines.Text(), "Serving at "); ok {
			go func() { _, _ = io.Copy(io.Discard, out) }() // it ends with the server
			t.Cleanup(end)
			return url
		}
	}
	end()
	t.Fatalf("the server ended before it gave its address:\n%s", complaints)
	return ""
}
