package devserver

import (
	"context"
	"fmt"

	"github.com/tickwire/tickwire/internal/tool/bundle"
	"github.com/tickwire/tickwire/internal/tool/gen"
)

// refreshLibrary builds the C library for the game's clients in other engines, if it has any. Pages can be played
// without it, so a failure is told in the terminal alone.
func (s *session) refreshLibrary(ctx context.Context) {
	if err := installLibrary(ctx, s.Dir); err != nil && ctx.Err() == nil {
		fmt.Fprintln(s.Err, "The library was not built:", err)
	}
}

func installLibrary(ctx context.Context, dir string) error {
	clients, err := gen.Clients(dir)
	if err != nil || len(clients) == 0 {
		return err
	}
	library, err := bundle.BuildLibrary(ctx, dir, bundle.Native, "")
	if err != nil {
		return err
	}
	for _, client := range clients {
		if err := client.Install(library, bundle.Native.OS, bundle.Native.Arch); err != nil {
			return err
		}
	}
	return nil
}
