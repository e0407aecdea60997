package enginetest

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/tickwire/tickwire/internal/testing/suite"
	"github.com/tickwire/tickwire/internal/tool/bindings"
	"github.com/tickwire/tickwire/internal/tool/bundle"
	"github.com/tickwire/tickwire/internal/tool/gen"
)

// A game is one that clients are made for. Each part of it is built once, by the first test that needs it.
type game struct {
	library func() (*bundle.Library, error)
	// files returns what is generated for every engine, in folders named after the engines.
	files func() (*gen.Output, error)
}

var (
	parade  = newGame(paradeDir, "game")
	zoo     = newGame("../games/zoo/serve", "..")
	starter = newGame("../../tool/scaffold/starter", "game")
)

const paradeDir = "../games/parade"

func newGame(program, rules string) *game {
	options := gen.Options{Dir: filepath.Join(program, rules)}
	for _, engine := range bindings.All {
		options.Clients = append(options.Clients, bindings.Client{Engine: engine, Dir: engine.Name})
	}
	return &game{
		library: sync.OnceValues(func() (*bundle.Library, error) {
			return bundle.BuildLibrary(context.Background(), program, bundle.Native, "")
		}),
		files: sync.OnceValues(func() (*gen.Output, error) { return gen.Generate(options) }),
	}
}

// need marks a test that starts other programs, and returns the path of the first.
func need(t testing.TB, programs ...string) (first string) {
	t.Helper()
	if testing.Short() {
		t.Skip("it builds a library, and starts other programs")
	}
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	suite.Program(t, "gcc", "clang")
	for i := len(programs) - 1; i >= 0; i-- {
		first = suite.Program(t, programs[i])
	}
	return first
}

// client returns a new folder with a copy of a program, and what tickwire gen and build --lib would add to it.
func (g *game) client(t testing.TB, engine *bindings.Engine, program fs.FS) (dir string) {
	t.Helper()
	client := bindings.Client{Engine: engine, Dir: filepath.Join(t.TempDir(), "мой client")}
	check(t, os.CopyFS(client.Dir, program))

	all, err := g.files()
	check(t, err)
	var own gen.Output
	for _, f := range all.Files {
		if within, err := filepath.Rel(engine.Name, f.Path); err == nil && filepath.IsLocal(within) {
			own.Files = append(own.Files, gen.File{Path: filepath.Join(client.Dir, within), Content: f.Content})
		}
	}
	check(t, own.Write())

	library, err := g.library()
	check(t, err)
	check(t, client.Install(library, bundle.Native.OS, bundle.Native.Arch))
	return client.Dir
}

// scenarios returns an engine's program in testdata, and starterOf its client for the starter.
func scenarios(engine *bindings.Engine) fs.FS {
	return os.DirFS(filepath.Join("testdata", engine.Name))
}

func starterOf(engine *bindings.Engine) fs.FS {
	return os.DirFS(filepath.Join("../../tool/scaffold/clients", engine.Name))
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
