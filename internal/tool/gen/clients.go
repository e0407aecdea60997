package gen

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/tool/bindings"
)

// typeWriters gives each engine's generated files, by their paths within its binding.
var typeWriters = map[*bindings.Engine]func(*source, *game) []File{
	bindings.Love:   writeLua,
	bindings.Godot:  writeGDScript,
	bindings.CSharp: writeCSharp,
}

// clientFiles returns the binding and the game's types, for a client in another engine.
func clientFiles(client bindings.Client, src *source, g *game) (files []File, err error) {
	for _, f := range typeWriters[client.Engine](src, g) {
		files = append(files, File{client.Path(f.Path), f.Content})
	}
	binding := client.Files()
	err = fs.WalkDir(binding, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(binding, name)
		files = append(files, File{client.Path(name), content})
		return err
	})
	return files, err
}

// The rest of this file is the game as the C library shows it. See "Values" in app/library/tickwire.h.

// hashText returns what tickwire_open takes.
func (g *game) hashText() string { return fmt.Sprintf("%016x", g.identity.Hash) }

// A numbered is a table, command, event or message with its number in the library's notices and calls.
type numbered struct {
	number    int
	name, doc string
	*record
}

// sentTables returns the tables that clients have.
func (g *game) sentTables() (tables []numbered) {
	for i, t := range g.tables {
		if !t.Server {
			tables = append(tables, numbered{i + 1, t.name, t.doc, t.entity}) // the world is 0
		}
	}
	return tables
}

// sentTypes returns the types with the marker "Command", "Event" or "Message".
func (g *game) sentTypes(marker string) (types []numbered) {
	markers := []string{marker}
	if marker == "Command" {
		markers = append(markers, "ServerCommand") // which have numbers among them
	}
	for i, p := range g.markedWith(markers...) {
		if p.marker == marker {
			types = append(types, numbered{i, p.name, p.doc, p.record})
		}
	}
	return types
}

// sent returns the fields that clients have.
func (r *record) sent() []*field {
	return slices.DeleteFunc(slices.Clone(r.fields), func(f *field) bool { return f.Server })
}

// width returns how many numbers a value has, with its slices empty.
func (r *record) width() (n int) {
	for _, f := range r.sent() {
		n += f.width()
	}
	return n
}

func (f *field) width() int {
	switch {
	case f.wide:
		return 2
	case f.Kind == schema.Struct:
		return f.record.width()
	case f.Kind == schema.Array:
		return f.Len * f.elem.width()
	case f.Kind == schema.List:
		return 1 + f.Len*f.elem.width()
	case f.Kind == schema.Slice:
		return 1
	}
	return int(f.lanes())
}

// snake returns a Go name as Lua and GDScript spell it: Pos is pos, IDs is ids, and HPMax is hp_max.
func snake(name string) string {
	runes := []rune(camel(name))
	var text strings.Builder
	for i, r := range runes {
		rest := string(runes[i+1:])
		startsWord := i > 0 && unicode.IsUpper(r) && runes[i-1] != '_' &&
			(!unicode.IsUpper(runes[i-1]) || rest != "" && rest != "s" && unicode.IsLower(runes[i+1]))
		if startsWord {
			text.WriteByte('_')
		}
		text.WriteRune(unicode.ToLower(r))
	}
	return text.String()
}
