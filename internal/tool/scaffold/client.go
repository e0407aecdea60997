package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/tool/bindings"
	"github.com/tickwire/tickwire/internal/tool/gen"
)

// rulesFile is the starter's file that has the go:generate line.
var rulesFile = filepath.Join("game", "game.go")

var directive = regexp.MustCompile(`(?m)^//go:generate go tool tickwire gen\b[^\r\n]*`)

// Exists reports whether a folder holds a game that [New] wrote, as far as [AddClients] needs.
func Exists(dir string) bool {
	rules, err := os.ReadFile(filepath.Join(dir, rulesFile))
	return err == nil && directive.Match(rules)
}

// AddClients adds the starter's client for each engine to a game that [Exists], in a folder named after the engine.
// If it fails, it leaves the game as it was.
func AddClients(dir string, engines []*bindings.Engine) (err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	path := filepath.Join(dir, rulesFile)
	before, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	undos := []func() error{func() error { return write(path, before) }}
	defer func() {
		for _, undo := range undos {
			if err != nil {
				err = errors.Join(err, undo())
			}
		}
	}()

	end := directive.FindIndex(before)[1]
	rules := before
	for _, engine := range engines {
		undo, err := claim(filepath.Join(dir, engine.Name))
		if err != nil {
			return err
		}
		undos = append(undos, undo)
		if err := writeClient(dir, engine); err != nil {
			return err
		}
		if flag := fmt.Sprintf(" --%s ../%[1]s", engine.Name); !strings.Contains(string(directive.Find(rules)), flag) {
			rules, end = slices.Concat(rules[:end], []byte(flag), rules[end:]), end+len(flag)
		}
	}
	if err := write(path, rules); err != nil {
		return err
	}
	return generate(dir)
}

func writeClient(dir string, engine *bindings.Engine) error {
	files, _ := fs.Sub(templates, "clients/"+engine.Name) // it fails only for a name that is no path
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		if name == "gitignore" {
			name = ".gitignore"
		}
		return write(filepath.Join(dir, engine.Name, name), []byte(strings.ReplaceAll(string(text), starterName, Name(dir))))
	})
}

// generate does what the game's go:generate line says.
func generate(dir string) error {
	schemas, err := gen.Find(filepath.Join(dir, "game"))
	if err != nil {
		return err
	}
	for _, options := range schemas {
		out, err := gen.Generate(options)
		if err != nil {
			return err
		}
		if err := out.Write(); err != nil {
			return err
		}
	}
	return nil
}
