package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tickwire/tickwire/internal/tool/bindings"
	"github.com/tickwire/tickwire/internal/tool/bundle"
	"github.com/tickwire/tickwire/internal/tool/gen"
)

// libraryName returns where in bin the C library goes. Its file has one name for every game and processor.
func libraryName(target bundle.Target) string {
	if target == bundle.Native {
		return bindings.LibraryFile(target.OS)
	}
	return filepath.Join(target.OS+"-"+target.Arch, bindings.LibraryFile(target.OS))
}

// buildLibrary writes the C library to out, with its header beside it, and gives each of the game's clients a copy.
func (c *buildCommand) buildLibrary(ctx context.Context, dir, out string, target bundle.Target, steps *progress) error {
	clients, err := gen.Clients(dir)
	if err != nil {
		return err
	}
	steps.start("Compiling the library for " + target.OS + "/" + target.Arch)
	library, err := bundle.BuildLibrary(ctx, dir, target, c.CC)
	if err != nil {
		return err
	}
	steps.end()
	if err := library.Install(out); err != nil {
		return err
	}
	for _, client := range clients {
		if err := client.Install(library, target.OS, target.Arch); err != nil {
			return err
		}
		within, _ := filepath.Rel(dir, client.Library(target.OS, target.Arch)) // both are absolute
		fmt.Println("Copied to", filepath.Join(c.Dir, within))
	}
	return os.WriteFile(filepath.Join(filepath.Dir(out), bundle.HeaderFile), library.Header, 0o666)
}
