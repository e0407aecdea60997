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
	main, err := listForBrowser(ctx, o.Dir)
	if err != nil {
		return err
	}
	var flags []string
	if !o.Debug && (name != WasmFile || !usesLink(o.Dir)) {
		tags, err := Go(ctx, main.Dir, nil, "list", "-f", `{{join context.BuildTags ","}}`, "unsafe") // the flag replaces those of GOFLAGS
		if err != nil {
			return err
		}
		flags = []string{"-tags=tickwire_nolink," + string(bytes.TrimSpace(tags))}
	}
	module, err := compile(ctx, main, exports, wasmenv.For(main.Dir), flags...)
	if err == nil && !o.Debug {
		module, err = shrink.Module(module, main.owns)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(o.Out, name), module, 0o644)
}

// compile shows the go command another version of the package, through an overlay: see [clientVersion].
func compile(ctx context.Context, main *mainPackage, exports string, env []string, flags ...string) ([]byte, error) {
	files, err := clientVersion(main, exports)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "tickwire-client-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // at worst the system clears it
	overlay, err := writeOverlay(scratch, main.Dir, files)
	if err != nil {
		return nil, err
	}
	file := filepath.Join(scratch, "tickwire.dll") // Windows keeps this name within a library, and programs then load it by that
	args := []string{"build", wasmenv.Flag, "-buildmode=c-shared", "-buildvcs=false", "-ldflags=-s -w", "-overlay", overlay, "-o", file}
	if _, err = Go(ctx, main.Dir, env, slices.Concat(args, flags, []string{"."})...); err != nil {
		return nil, err
	}
	return os.ReadFile(file)
}

// A listing is what the go command knows of a package.
type listing struct {
	ImportPath, Name, Dir string
	Standard              bool
	GoFiles, CgoFiles     []string
}

// A mainPackage is a game's program.
type mainPackage struct {
	listing
	imports     map[string]listing // direct or not, by path
	serverFiles []string           // those of its files that a browser's build lacks
}

func listForBrowser(ctx context.Context, dir string) (*mainPackage, error) {
	return list(ctx, dir, wasmenv.Target())
}

func list(ctx context.Context, dir string, env []string) (*mainPackage, error) {
	// With -e it goes on past server packages that have nothing for this target.
	out, err := Go(ctx, dir, env, "list", "-e", "-deps", "-buildvcs=false",
		"-json=ImportPath,Name,Dir,Standard,GoFiles,CgoFiles", ".")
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
	within := func(root string) bool { return strings.HasPrefix(folder+name+"/", root+"/") }
	generated := strings.Contains(function, ":")
	return within(m.ImportPath) || !within(enginePath) && !m.imports[folder+name].Standard && !generated
}

// writeOverlay stores files in scratch, and returns the list that makes them stand for those in dir.
func writeOverlay(scratch, dir string, files map[string][]byte) (string, error) {
	replace := map[string]string{}
	for name, code := range files {
		replace[filepath.Join(dir, name)] = filepath.Join(scratch, name)
		if err := os.WriteFile(filepath.Join(scratch, name), code, 0o644); err != nil {
			return "", err
		}
	}
	return saveOverlay(scratch, replace)
}

// saveOverlay writes the list of which file stands for which, and returns its path.
func saveOverlay(scratch string, replace map[string]string) (string, error) {
	overlay := filepath.Join(scratch, "overlay.json")
	text, _ := json.Marshal(map[string]any{"Replace": replace}) // strings always marshal
	return overlay, os.WriteFile(overlay, text, 0o644)
}
