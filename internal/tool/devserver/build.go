package devserver

import (
	"cmp"
	"context"
	"os"
	"sync"

	"github.com/tickwire/tickwire/internal/tool/bundle"
	"github.com/tickwire/tickwire/internal/tool/gen"
)

// rebuild makes what a change calls for, and puts it in place if all of it works. A change to the page
// alone leaves the game running, so players keep their seats.
func (s *session) rebuild(ctx context.Context, changed change) (err error) {
	s.pending = change{code: s.pending.code || changed.code, page: s.pending.page || changed.page}
	if s.pending.code {
		if s.hasBot, err = s.generate(); err != nil {
			return err
		}
	}
	page, needsWasm, err := s.buildPage(ctx)
	defer func() { _ = os.RemoveAll(page) }() // whichever is not in use; the rest go when Run ends
	if err != nil {
		return err
	}
	old := s.game
	if s.pending.code || needsWasm && (!old.hasWasm || bundle.UsesPeers(s.Dir) && !old.hasPeers) {
		next, err := s.buildGame(ctx, needsWasm)
		if err != nil {
			s.revive(ctx)
			return err
		}
		s.game = next
		// These run once pages have been told, so that they do not wait for them.
		defer s.refreshLibrary(ctx)
		defer s.watcher.findEmbedded(ctx)
		defer old.stop()
	}
	s.page, page, s.pending = page, s.page, change{}
	s.front.show(s.page, s.vite, s.game)
	return nil
}

// revive starts the last good build again, if it was halted for one that then did not start.
func (s *session) revive(ctx context.Context) {
	if s.game == nil || !s.game.halted {
		return
	}
	s.game = s.game.again()
	if s.game.start(ctx, nil, s) != nil { // it has said why
		s.game.stop()
		s.game, s.pending.code = nil, true
	}
	s.front.show(s.page, s.vite, s.game)
}

// generate writes the game's schemas and levels. What may break determinism counts as a mistake.
func (s *session) generate() (hasBot bool, err error) {
	schemas, err := gen.ForGame(s.Dir)
	if err != nil {
		return false, err
	}
	for _, options := range schemas {
		options.Scenes = new([]string)
		out, err := gen.Generate(options)
		s.watcher.addScenes(*options.Scenes)
		if err != nil {
			return false, err
		}
		if err := out.Write(); err != nil {
			return false, err
		}
		for _, file := range out.Files {
			s.watcher.accept(file.Path)
		}
		if len(out.Hazards) > 0 {
			return false, out.Hazards
		}
		hasBot = hasBot || out.HasBot
	}
	return hasBot, nil
}

// defaultBots gives the author someone to play with. With two, a game for two would be under way before they joined.
const defaultBots = 1

func (s *session) bots() int {
	switch {
	case s.Bots != nil:
		return *s.Bots
	case s.hasBot:
		return defaultBots
	}
	return 0
}

// buildPage returns a new folder with the page, or "" if the game has none or Vite serves it.
func (s *session) buildPage(ctx context.Context) (page string, needsWasm bool, err error) {
	needsWasm = len(s.Origins) > 0 // there is no telling which client a page from elsewhere uses
	o, done := s.pageOptions()
	defer done()
	if bundle.UsesVite(s.Dir) {
		return "", needsWasm || bundle.UsesWasm(s.Dir), s.keepVite(ctx, o)
	}
	s.vite.stop()
	s.vite = nil
	if !bundle.HasPage(s.Dir) {
		return "", needsWasm, nil
	}
	if o.Out, err = os.MkdirTemp(s.scratch, "page-"); err != nil {
		return "", false, err
	}
	built, err := bundle.Web(ctx, o)
	return o.Out, needsWasm || built.Full, err
}

// buildGame compiles the program and its WebAssembly side by side, and starts it.
func (s *session) buildGame(ctx context.Context, withWasm bool) (*game, error) {
	g, err := newGame(s.scratch, withWasm)
	if err != nil {
		return nil, err
	}
	g.offerViewer(ctx, s.Dir)
	g.hasPeers = bundle.UsesPeers(s.Dir)
	var wasmErr error
	var work sync.WaitGroup
	if withWasm {
		work.Go(func() { wasmErr = bundle.Wasm(ctx, bundle.Options{Dir: s.Dir, Out: g.public(), Debug: true}) })
	}
	g.program, err = bundle.DraftServer(ctx, s.Dir, g.dir)
	work.Wait()
	err = cmp.Or(err, wasmErr)
	if err == nil { // a mistake in the rules fails both, in the same words
		err = g.start(ctx, s.game, s)
	}
	if err != nil {
		g.stop()
		return nil, err
	}
	return g, nil
}
