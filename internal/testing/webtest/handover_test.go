package webtest

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testing/games/glide/game"
	tool "github.com/tickwire/tickwire/internal/tool/bundle"
	"github.com/tickwire/tickwire/server"
)

func TestTheFullClientStartsThinAndHandsOver(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it compiles WebAssembly")
	}
	files := t.TempDir()
	check(t, tool.Wasm(t.Context(), tool.Options{Dir: filepath.Join(root, "internal", "testing", "games", "glide"), Out: files}))
	options := server.Options[game.World, game.Input]{Log: slog.New(slog.DiscardHandler), Limits: server.Limits{Load: 1}}
	options.Hooks.Message = func(r *server.Room[game.World, game.Input], from tickwire.Seat, message any) {
		_ = r.Send(from, message) // the page checks that it comes
	}
	srv, err := server.New(game.Game, options)
	check(t, err)
	mux := http.NewServeMux()
	mux.Handle("/tickwire/", srv)
	mux.Handle("/", http.FileServer(http.Dir(files)))
	listener := httptest.NewServer(mux)
	t.Cleanup(func() {
		check(t, srv.Close())
		listener.Close()
	})
	runNode(t, "handover.test.ts", listener.URL)
}
