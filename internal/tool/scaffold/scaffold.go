// Package scaffold is tickwire new: it writes a small game, in a module of its own.
//
// The game is the starter folder. That is a real package, so it is compiled, linted and tested with
// the engine, and a new game differs from it only in its name.
package scaffold

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/text/unicode/norm"

	"github.com/tickwire/tickwire/internal/tool/bindings"
	"github.com/tickwire/tickwire/internal/tool/bundle"
)

//go:embed starter extras clients vite
var templates embed.FS

// files gives the template of each file of a new game. The extras are kept apart, under names that
// mean nothing to Git or TypeScript, which would otherwise apply them to the engine.
var files = map[string]string{
	"main.go":           "starter/main.go",
	"game/game.go":      "starter/game/game.go",
	"game/bot.go":       "starter/game/bot.go",
	"game/game_test.go": "starter/game/game_test.go",
	"web/index.html":    "starter/web/index.html",
	"web/main.ts":       "starter/web/main.ts",
	"web/style.css":     "starter/web/style.css",
	"web/tsconfig.json": "extras/editor.json",
	"README.md":         "extras/README.md",
	".gitignore":        "extras/gitignore",
}

// The starter's own name and import path, which a new game's replace.
const (
	starterName = "starter"
	starterPath = enginePath + "/internal/tool/scaffold/" + starterName
)

// Options says what to write.
type Options struct {
	Dir      string             // which must be empty, or not there
	Module   string             // the module's path; the default is made from the folder's name
	Clients  []*bindings.Engine // to add, as [AddClients] does
	Vite     bool               // the page is built with Vite
	Progress func(step string)
}

// New writes a game. If it fails, it leaves the folder as it was.
func New(ctx context.Context, o Options) (err error) {
	dir, err := filepath.Abs(o.Dir)
	if err != nil {
		return err
	}
	name := Name(dir)
	path := cmp.Or(o.Module, "example.com/"+name)
	if module.CheckImportPath(path) != nil {
		return fmt.Errorf("%q cannot be a module's path: give one such as --module example.com/game", path)
	}
	undo, err := claim(o.Dir)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, undo())
		}
	}()

	rename := strings.NewReplacer(starterPath, path, starterName, name)
	for file, template := range files {
		text, err := templates.ReadFile(template)
		if err != nil {
			return err
		}
		if err := write(filepath.Join(dir, file), []byte(rename.Replace(string(text)))); err != nil {
			return err
		}
	}
	if o.Vite {
		if err := addVite(dir); err != nil {
			return err
		}
	}
	o.Progress("Fetching the engine's modules")
	if err := writeModule(ctx, dir, path); err != nil {
		return err
	}
	o.Progress("Generating the schema")
	if err := AddClients(dir, o.Clients); err != nil { // which does that, with or without any
		return err
	}
	return bundle.CopyClients(dir)
}

var (
	accents    = regexp.MustCompile(`\p{Mn}`)
	separators = regexp.MustCompile(`[^a-z0-9]+`)
)

// Name returns a name for the game in a folder that suits a module and a program: "Mon Café" gives
// "mon-cafe".
func Name(dir string) string {
	plain := accents.ReplaceAllString(norm.NFD.String(strings.ToLower(filepath.Base(dir))), "")
	return cmp.Or(strings.Trim(separators.ReplaceAllString(plain, "-"), "-"), "game")
}

// claim checks that a folder is free for a game, and returns what clears it again.
func claim(dir string) (undo func() error, err error) {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return func() error { return os.RemoveAll(dir) }, nil
	} else if err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file: name a new or empty folder", dir)
	}
	if found, err := contents(dir); err != nil {
		return nil, err
	} else if len(found) > 0 {
		return nil, fmt.Errorf("%s is not empty (it holds %s): name a new or empty folder", dir, found[0])
	}
	return func() error {
		written, err := contents(dir)
		for _, name := range written {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)))
		}
		return err
	}, nil
}

// contents lists a folder, apart from what git init and the macOS Finder leave in an empty one.
func contents(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); name != ".git" && name != ".DS_Store" {
			names = append(names, name)
		}
	}
	return names, err
}

func write(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o666)
}
