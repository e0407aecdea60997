// Package gen is tickwire gen: it reads a game's tagged structs and writes its schema, in Go, in
// TypeScript, and in the languages of other engines.
//
// The work has four stages. The package is loaded and type-checked (load.go). Its structs are read
// into a model, and every mistake in them is collected (game.go, field.go, number.go, tag.go,
// check.go). The code that the simulation can reach is found (reach.go, setup.go), searched for what
// breaks determinism (lint.go, outside.go) and for caches (caches.go), and hashed (ruleshash.go)
// with its levels (levels.go). Last, the model is written out (golang.go, typescript.go, constants.go, descriptor.go,
// clients.go).
package gen

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tickwire/tickwire/internal/tool/bindings"
)

// The names of the generated files.
const (
	goFile = "schema.gen.go"
	tsFile = "schema.gen.ts"
)

// Options says which game to read.
type Options struct {
	// Dir is the folder of the package that declares the game.
	Dir string
	// TS is the TypeScript file to write. The default is web/schema.gen.ts, if Dir has a web folder.
	TS string
	// Clients are the programs in other engines, each of which is given its binding and the types.
	Clients []bindings.Client
	// Scenes, if set, is given each file that a level is baked from, even if baking fails.
	Scenes *[]string
}

// Output is what a game generates.
type Output struct {
	Files []File
	// Hazards are the places where the simulation may differ between machines. They do not make the
	// files wrong.
	Hazards Problems
	// HasBot is whether the package gives its game a bot.
	HasBot bool
}

// A File is a generated file.
type File struct {
	Path    string
	Content []byte
}

// Generate reads a game and returns its files, without writing them. If the game has mistakes, the
// error is a [Problems] that lists them all.
func Generate(options Options) (*Output, error) {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	src, err := load(dir)
	if err != nil {
		return nil, err
	}
	g, err := readGame(src)
	if err != nil {
		return nil, err
	}
	program := indexProgram(src)
	simulation := program.reachFrom(nil, simulationFields...)
	setup := program.setup(simulation)
	hazards, floats := lint(src, g, simulation, setup)
	g.floats, g.caches = floats, program.findCaches(src.main.Types, g.scratch)
	levels, err := bakeLevels(src, cmp.Or(options.Scenes, new([]string)))
	if err != nil {
		return nil, err
	}
	g.identity, err = identify(src, g, program.unusedEmbeddings(src.fset, setup), levels)
	if err != nil {
		return nil, err
	}
	code, err := writeGo(src.main, g)
	if err != nil {
		return nil, err
	}

	out := &Output{Files: []File{{filepath.Join(dir, goFile), code}}, Hazards: hazards, HasBot: len(program.roots["Bot"]) > 0}
	ts := options.TS
	if info, err := os.Stat(filepath.Join(dir, "web")); ts == "" && err == nil && info.IsDir() {
		ts = filepath.Join(dir, "web", tsFile)
	}
	if ts != "" {
		out.Files = append(out.Files, File{ts, writeTypeScript(src, g)})
	}
	for _, client := range options.Clients {
		files, err := clientFiles(client, src, g)
		if err != nil {
			return nil, err
		}
		out.Files = append(out.Files, files...)
	}
	out.Files = append(out.Files, levels...)
	return out, nil
}

// Write saves the files that have changed. It leaves the rest alone, so that watchers stay quiet.
func (o *Output) Write() error {
	for _, f := range o.Files {
		if f.current() {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(f.Path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(f.Path, f.Content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// ErrStale is what [Output.Check] wraps for each file that Write would change.
var ErrStale = errors.New("run tickwire gen")

// Check returns an error that names each file that is missing or out of date.
func (o *Output) Check() error {
	var errs []error
	for _, f := range o.Files {
		if _, err := os.Stat(f.Path); errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, fmt.Errorf("%s is missing: %w", shortPath(f.Path), ErrStale))
		} else if !f.current() {
			errs = append(errs, fmt.Errorf("%s is out of date: %w", shortPath(f.Path), ErrStale))
		}
	}
	return errors.Join(errs...)
}

// current reports whether the file on disk has this content. Git may have changed its line endings.
func (f File) current() bool {
	old, err := os.ReadFile(f.Path)
	return err == nil && (bytes.Equal(old, f.Content) || bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), f.Content))
}
