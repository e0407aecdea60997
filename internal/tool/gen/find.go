package gen

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/internal/tool/bindings"
)

// directive is how a package asks go generate for its schema.
var directive = []string{"//go:generate", "go", "tool", "tickwire", "gen"}

// word is one of a directive's arguments.
var word = regexp.MustCompile(`"(\\.|[^"\\])*"|\S+`)

// Find returns the options of each "//go:generate go tool tickwire gen" line under root. Like the
// go command, it passes over testdata and over names that start with a dot or an underscore.
func Find(root string) ([]Options, error) {
	var found []Options
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return err
		}
		if name := entry.Name(); entry.IsDir() && (ignored(name) || name == "testdata" || name == "node_modules") {
			return filepath.SkipDir
		}
		if !isGoFile(entry) {
			return nil
		}
		code, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		for line := range bytes.Lines(code) {
			if !bytes.HasPrefix(line, []byte(directive[0])) {
				continue
			}
			words := word.FindAllString(string(line), -1)
			if len(words) >= len(directive) && slices.Equal(words[:len(directive)], directive) {
				options, err := parseArguments(filepath.Dir(path), words[len(directive):])
				if err != nil {
					return fmt.Errorf("%s: %w", path, err)
				}
				found = append(found, options)
			}
		}
		return nil
	})
	return found, err
}

// ignored reports whether the go command passes over a name. Editors leave such files about.
func ignored(name string) bool { return name[0] == '.' || name[0] == '_' }

func isGoFile(entry fs.DirEntry) bool {
	return !entry.IsDir() && !ignored(entry.Name()) && filepath.Ext(entry.Name()) == ".go"
}

// parseArguments reads the arguments of a directive, whose paths are relative to its folder.
func parseArguments(dir string, args []string) (Options, error) {
	options := Options{Dir: dir}
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			options.Dir = resolve(dir, args[i])
			continue
		}
		flag, value, attached := strings.Cut(args[i], "=")
		if !attached && i+1 < len(args) {
			i++
			value = args[i]
		}
		switch engine := bindings.Named(strings.TrimPrefix(flag, "--")); {
		case value != "" && flag == "--ts":
			options.TS = resolve(dir, value)
		case value != "" && engine != nil:
			options.Clients = append(options.Clients, bindings.Client{Engine: engine, Dir: resolve(dir, value)})
		default:
			return options, fmt.Errorf("a go:generate line takes only DIR, --ts FILE, and --love, --godot or --csharp DIR, not %s", flag)
		}
	}
	return options, nil
}

// resolve returns the path that an argument names, which go generate lets be in double quotes.
func resolve(dir, argument string) string {
	if plain, err := strconv.Unquote(argument); err == nil {
		argument = plain
	}
	if filepath.IsAbs(argument) {
		return argument
	}
	return filepath.Join(dir, argument)
}
