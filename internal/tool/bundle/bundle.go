// Package bundle builds a game: its page, its WebAssembly and its server.
//
// A game is a folder with a main package and a web folder. It takes only Go to build one, unless the
// page imports npm packages that are not installed, or is built with Vite.
package bundle

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// WasmFile is the name under which the full client looks for the game, beside the page.
const WasmFile = "game.wasm"

// ViewerFile is the name under which the replay viewer looks for it.
const ViewerFile = "replay.wasm"

// Options says what to build.
type Options struct {
	Dir    string // the folder of the game's main package
	Out    string // the folder to write the page to
	Minify bool   // make the script small, and leave out its source map
	// Debug keeps the files and lines of the engine and of Go, as well as the game, in the stack
	// traces of WebAssembly. They make it a third larger.
	Debug bool
	// Elsewhere says that the page is not in the game's web folder, so there is no telling whether it simulates links.
	Elsewhere bool
	// Progress, if set, is told of each step that may take long, as it starts.
	Progress func(step string)

	hashedWasm string // the name for the full client to use in place of WasmFile
}

func (o Options) report(step string) {
	if o.Progress != nil {
		o.Progress(step)
	}
}

// HasPage reports whether the game in a folder has a page.
func HasPage(dir string) bool { return exists(filepath.Join(dir, "web", "index.html")) }

// Page builds the game's web folder, as [Web] does, and [WasmFile] if the page needs it. It leaves
// [ViewerFile] to [Viewer].
func Page(ctx context.Context, o Options) error {
	built, err := Web(ctx, o)
	if err != nil || !built.Full {
		return err
	}
	o.report(compilingWasm)
	return Wasm(ctx, o)
}

const compilingWasm = "Compiling the game to WebAssembly"

// Built describes a page's bundled script.
type Built struct {
	Full   bool     // it imports "tickwire/full" or "tickwire/peer", and so needs [WasmFile]
	Viewer bool     // it can show replays, for which it needs [ViewerFile]
	Hashed []string // the files with a hash in their names, as paths within the page
}

// Web builds the game's web folder. Its main.ts, .tsx, .js or .jsx becomes main.js, with all that it imports,
// and files that are not source are copied. A page that [UsesVite] is built by that instead.
func Web(ctx context.Context, o Options) (built Built, err error) {
	if o.Dir, err = filepath.Abs(o.Dir); err != nil {
		return built, err
	}
	if o.Out, err = filepath.Abs(o.Out); err != nil {
		return built, err
	}
	if !HasPage(o.Dir) {
		return built, fmt.Errorf("%s has no page: it should be at web/index.html", o.Dir)
	}
	if UsesVite(o.Dir) {
		return buildWithVite(ctx, o)
	}
	web := filepath.Join(o.Dir, "web")
	if err := copyAssets(web, o.Out); err != nil {
		return built, err
	}
	return script(ctx, web, o)
}

// Server builds the game's program for this machine, in the folder out, and returns its path.
func Server(ctx context.Context, dir, out string) (string, error) {
	return server(ctx, dir, out, "-gcflags=-dwarf=false")
}

// DraftServer is [Server] for someone who is waiting to see a change. The engine's generic code is
// compiled within the main package, anew after every change to the game, and that takes a third less
// time with no inlining. The program is somewhat slower for it.
func DraftServer(ctx context.Context, dir, out string) (string, error) {
	return server(ctx, dir, out, "-gcflags=./...=-dwarf=false", "-gcflags=-dwarf=false -l")
}

func server(ctx context.Context, dir, out string, flags ...string) (string, error) {
	program, err := filepath.Abs(filepath.Join(out, "game"+programSuffix()))
	if err == nil {
		// Without debug information it links in half the time. Stack traces do not need it.
		_, err = Go(ctx, dir, nil, slices.Concat([]string{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", program}, flags, []string{"."})...)
	}
	return program, err
}

// toolFiles are those of a web folder that browsers have no use for.
var toolFiles = []string{"node_modules", "package.json", "package-lock.json", "tsconfig.json"}

func copyAssets(web, out string) error {
	files := os.DirFS(web)
	return fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := entry.Name()
		private := path != "." && (name[0] == '.' || slices.Contains(toolFiles, name))
		switch {
		case private && entry.IsDir(), filepath.Join(web, path) == out:
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(out, path), 0o755)
		case private || slices.Contains([]string{".ts", ".tsx", ".jsx"}, filepath.Ext(name)):
			return nil
		}
		data, err := fs.ReadFile(files, path)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(out, path), data, 0o644)
	})
}
