package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/tickwire/tickwire/internal/tool/assets/pack"
	"github.com/tickwire/tickwire/internal/tool/bundle"
	"github.com/tickwire/tickwire/internal/tool/gen"
	"github.com/tickwire/tickwire/internal/tool/scaffold"
)

// listedFiles is how many of a page's largest downloads a build reports.
const listedFiles = 5

type buildCommand struct {
	Dir    string `arg:"" optional:"" default:"." help:"The folder of the game's main package."`
	Output string `short:"o" placeholder:"FILE" help:"The file to write. The default is bin/NAME in the game's folder."`
	OS     string `name:"os" placeholder:"OS" help:"The system to build for: linux, darwin or windows. The default is this one."`
	Arch   string `placeholder:"ARCH" help:"The processor to build for, such as amd64 or arm64. The default is this one."`
	Wasm   bool   `help:"Build only game.wasm, for a page that another tool bundles."`
	Viewer bool   `help:"Build only replay.wasm, the replay viewer, for such a page."`
	Lib    bool   `help:"Build the client as a C library, and put it where the game's LÖVE, Godot and C# clients load it."`
	CC     string `name:"cc" placeholder:"COMMAND" help:"The C compiler for --lib. The default is that of the variable CC, or Go's own choice for this machine."`
}

// Validate refuses flags that would be ignored.
func (c *buildCommand) Validate() error {
	switch {
	case c.Wasm && c.Viewer, c.Lib && (c.Wasm || c.Viewer):
		return errors.New("--wasm, --viewer and --lib each build one file: give one at a time")
	case c.CC != "" && !c.Lib:
		return errors.New("only the library needs a C compiler: add --lib, or leave out --cc")
	case (c.Wasm || c.Viewer) && c.OS+c.Arch != "":
		return errors.New("WebAssembly is the same for every machine: leave out --os and --arch")
	}
	return nil
}

// Run builds the game as one file.
func (c *buildCommand) Run(ctx context.Context, steps *progress) error {
	dir, err := findGame(ctx, c.Dir)
	if err != nil {
		return err
	}
	target := bundle.Target{
		OS:   cmp.Or(c.OS, os.Getenv("GOOS"), runtime.GOOS),
		Arch: cmp.Or(c.Arch, os.Getenv("GOARCH"), runtime.GOARCH),
	}
	if target != bundle.Native {
		if err := target.Check(ctx); err != nil {
			return err
		}
	}
	shown := cmp.Or(c.Output, filepath.Join(c.Dir, "bin", c.fileName(dir, target)))
	out, err := filepath.Abs(shown)
	if err != nil {
		return err
	}
	if info, err := os.Stat(out); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder: name a file with -o", shown)
	}
	if err := checkGenerated(dir); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "tickwire-build-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // at worst the system clears it

	var sizes []pack.Sizes
	switch {
	case c.Lib:
		err = c.buildLibrary(ctx, dir, out, target, steps)
	case c.Wasm || c.Viewer:
		err = c.buildWasm(ctx, dir, scratch, out, steps)
	default:
		sizes, err = buildProgram(ctx, dir, scratch, out, target, steps)
	}
	steps.end()
	if err != nil {
		return err
	}
	for _, file := range sizes[:min(len(sizes), listedFiles)] {
		fmt.Printf("%9s to download, of %9s  %s\n", bytesText(int64(file.Sent)), bytesText(int64(file.Raw)), file.Name)
	}
	info, err := os.Stat(out)
	if err == nil {
		fmt.Printf("Built %s (%s)\n", shown, bytesText(info.Size()))
	}
	return err
}

func (c *buildCommand) fileName(dir string, target bundle.Target) string {
	if c.Lib {
		return libraryName(target)
	}
	if c.Viewer {
		return bundle.ViewerFile
	}
	if c.Wasm {
		return bundle.WasmFile
	}
	name := scaffold.Name(dir)
	if target != bundle.Native {
		name += "-" + target.OS + "-" + target.Arch
	}
	if target.OS == "windows" {
		name += ".exe"
	}
	return name
}

// checkGenerated fails on stale files, and does not mend them: what ships must be what was tested.
func checkGenerated(dir string) error {
	schemas, err := gen.ForGame(dir)
	if err != nil {
		return err
	}
	for _, options := range schemas {
		out, err := gen.Generate(options)
		switch {
		case err != nil:
			return err
		case len(out.Hazards) > 0:
			return out.Hazards
		case errors.Is(out.Check(), gen.ErrStale):
			return fmt.Errorf("the generated code of package %s is out of date: run go generate ./... and build again",
				filepath.Base(options.Dir))
		}
	}
	return nil
}

func (c *buildCommand) buildWasm(ctx context.Context, dir, scratch, out string, steps *progress) error {
	steps.start("Compiling the game to WebAssembly")
	compile := bundle.Wasm
	if c.Viewer {
		compile = bundle.Viewer
	}
	if err := compile(ctx, bundle.Options{Dir: dir, Out: scratch, Elsewhere: true}); err != nil {
		return err
	}
	module, err := os.ReadFile(filepath.Join(scratch, c.fileName(dir, bundle.Native)))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(out), 0o777); err != nil {
		return err
	}
	return os.WriteFile(out, module, 0o666)
}

func buildProgram(ctx context.Context, dir, scratch, out string, target bundle.Target, steps *progress) ([]pack.Sizes, error) {
	var packed string
	var sizes []pack.Sizes
	if bundle.HasPage(dir) {
		steps.start("Building the page")
		page := filepath.Join(scratch, "page")
		hashed, err := bundle.Release(ctx, bundle.Options{Dir: dir, Out: page, Progress: steps.start})
		if err != nil {
			return nil, err
		}
		steps.start("Compressing the page")
		if packed, err = os.MkdirTemp(scratch, "packed-"); err != nil {
			return nil, err
		}
		if sizes, err = pack.Folder(ctx, os.DirFS(page), hashed, packed); err != nil {
			return nil, err
		}
	} else {
		fmt.Fprintln(os.Stderr, "There is no web/index.html, so the program will have no page.")
	}
	steps.start("Compiling the server for " + target.OS + "/" + target.Arch)
	return sizes, bundle.Program(ctx, dir, packed, out, target)
}

func bytesText(n int64) string {
	if n < 1e6 {
		return fmt.Sprintf("%.1f KB", float64(n)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(n)/1e6)
}
