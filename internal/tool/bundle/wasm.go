package bundle

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/tool/bundle/shrink"
	"github.com/tickwire/tickwire/internal/tool/bundle/wasmenv"
)

// Wasm builds only [WasmFile], the game as the full client runs it.
func Wasm(ctx context.Context, o Options) error { return wasm(ctx, o, WasmFile, entryPackage(o.Dir)) }

// Viewer builds only [ViewerFile], the game as the replay viewer runs it.
func Viewer(ctx context.Context, o Options) error {
	return wasm(ctx, o, ViewerFile, "app/browser/viewer")
}

// wasm builds a module with the exports of a package of the engine, which has a Register function.
func wasm(ctx context.Context, o Options, name, exports string) error {
	main, err := list(ctx, o.Dir)
	if err != nil {
		return err
	}
	var flags []string
	if !o.Debug && (name != WasmFile || !o.Elsewhere && !usesLink(o.Dir)) {
		tags, err := Go(ctx, main.Dir, nil, "list", "-f", `{{join context.BuildTags ","}}`, "unsafe") // the flag replaces those of GOFLAGS
		if err != nil {
			return err
		}
		flags = []string{"-tags=tickwire_nolink," + string(bytes.TrimSpace(tags))}
	}
	files, err := clientVersion(main, exports)
	if err != nil {
		return err
	}
	module, err := compile(ctx, main, files, wasmenv.For(main.Dir), flags...)
	if err == nil && !o.Debug {
		module, err = shrink.Module(module, main.owns)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(o.Out, name), module, 0o644)
}

// compile builds the program as a library, with the files of its [clientVersion].
func compile(ctx context.Context, main *mainPackage, files overlay, env []string, flags ...string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "tickwire-client-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // at worst the system clears it
	replaced, err := files.write(scratch)
	if err != nil {
		return nil, err
	}
	file := filepath.Join(scratch, "tickwire.dll") // Windows keeps this name within a library, and programs then load it by that
	args := []string{"build", wasmenv.Flag, "-buildmode=c-shared", "-buildvcs=false", "-ldflags=-s -w", "-overlay", replaced, "-o", file}
	if _, err = Go(ctx, main.Dir, env, slices.Concat(args, flags, []string{"."})...); err != nil {
		return nil, err
	}
	return os.ReadFile(file)
}

// A listing is what the go command knows of a package.
type listing struct {
	ImportPath, Name, Dir string
	Standard              bool
	Module                struct {
		Main    bool
		Replace *struct{ Version string }
	}
	GoFiles, CFiles, IgnoredGoFiles, IgnoredOtherFiles []string
}

// A mainPackage is a game's program.
type mainPackage struct {
	listing
	imports map[string]listing // direct or not, by path
}

// list returns the program as it is built for a browser.
func list(ctx context.Context, dir string) (*mainPackage, error) {
	// With -e it goes on past server packages that have nothing for this target.
	out, err := Go(ctx, dir, wasmenv.Target(), "list", "-e", "-deps", "-buildvcs=false",
		"-json=ImportPath,Name,Dir,Standard,Module,GoFiles,CFiles,IgnoredGoFiles,IgnoredOtherFiles", ".")
	if err != nil {
		return nil, err
	}
	main := &mainPackage{imports: map[string]listing{}}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p listing
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		main.imports[p.ImportPath], main.listing = p, p // the package itself comes last
	}
	if main.Name != "main" {
		return nil, fmt.Errorf("%s has no main package: name the folder whose program calls app.Main", dir)
	}
	return main, nil
}

// owns reports whether a function, by its full name, is the author's, and not Go's or the engine's.
func (m *mainPackage) owns(function string) bool {
	function, _, _ = strings.Cut(function, "[") // type arguments have dots and slashes of their own
	folder, name := path.Split(function)
	name, _, _ = strings.Cut(name, ".")
	pkg, generated := folder+name, strings.Contains(function, ":")
	return within(pkg, m.ImportPath) || !within(pkg, enginePath) && !m.imports[pkg].Standard && !generated
}

// isLocal reports whether a package is the author's, in the game's module or in another folder of theirs.
func (m *mainPackage) isLocal(p listing) bool {
	inFolder := p.Module.Main || p.Module.Replace != nil && p.Module.Replace.Version == ""
	return within(p.ImportPath, m.ImportPath) || inFolder && !within(p.ImportPath, enginePath)
}

func within(pkg, root string) bool { return strings.HasPrefix(pkg+"/", root+"/") }
