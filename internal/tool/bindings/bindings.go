// Package bindings holds what each engine needs to call a game's C library.
//
// A binding must match the library and the game's types, so it is not installed: tickwire gen writes it into the
// client's folder, beside the generated types, and tickwire build --lib adds the library.
package bindings

import (
	"embed"
	"io/fs"
	"path/filepath"
)

//go:embed love
//go:embed godot
//go:embed csharp
var sources embed.FS

// An Engine is a sort of client.
type Engine struct {
	// Name is that of its flag, its starter's folder and its source in this package.
	Name string
	// Folder is where its binding goes, within a client's folder.
	Folder string
	// libraries is the folder within that which has a folder for each target, such as linux-amd64.
	libraries string
}

// The engines.
var (
	Love   = &Engine{Name: "love", Folder: "tickwire", libraries: "bin"}
	Godot  = &Engine{Name: "godot", Folder: "addons/tickwire", libraries: "bin"}
	CSharp = &Engine{Name: "csharp", Folder: "Tickwire", libraries: "Plugins"}

	All = []*Engine{
		Love,
		Godot,
		CSharp,
	}
)

// Named returns the engine with a name, or nil.
func Named(name string) *Engine {
	for _, e := range All {
		if e.Name == name {
			return e
		}
	}
	return nil
}

// Files returns the part of the binding that is the same for every game.
func (e *Engine) Files() fs.FS {
	files, _ := fs.Sub(sources, e.Name) // it fails only for a name that is no path
	return files
}

// A Client is a folder with a program in some engine.
type Client struct {
	*Engine
	Dir string
}

// Path returns the path of a file of the client's binding.
func (c Client) Path(name string) string {
	return filepath.Join(c.Dir, filepath.FromSlash(c.Folder), filepath.FromSlash(name))
}

// Library returns the path from which the client loads the library, on a system and processor by Go's names.
func (c Client) Library(os, arch string) string {
	return c.Path(c.libraries + "/" + os + "-" + arch + "/" + LibraryFile(os))
}

// LibraryFile returns the library's name on a system. It is the same for every game, as C# needs a constant.
func LibraryFile(os string) string {
	switch os {
	case "windows":
		return "tickwire.dll"
	case "darwin", "ios":
		return "libtickwire.dylib"
	}
	return "libtickwire.so"
}
