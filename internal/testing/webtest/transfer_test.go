package webtest

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testing/games/realm"
	tool "github.com/tickwire/tickwire/internal/tool/bundle"
	"github.com/tickwire/tickwire/internal/tool/bundle/wasmenv"
	"github.com/tickwire/tickwire/server"
)

func TestBothClientsFollowTransfersAndRememberGuests(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it compiles WebAssembly")
	}
	files := t.TempDir()
	_, err := tool.Go(t.Context(), root, wasmenv.For(root), "build", wasmenv.Flag, "-buildmode=c-shared", "-buildvcs=false",
		"-tags=tickwire_nolink", // as most games are built
		"-o", filepath.Join(files, "game.wasm"), "./internal/testing/games/realm/wasm")
	check(t, err)
	srv, err := server.New(realm.Game, server.Options[realm.World, realm.Input]{
		State: t.TempDir(), Log: slog.New(slog.DiscardHandler), Limits: server.Limits{Load: 1},
		Auth: func(_ *http.Request, token string) (server.Identity, error) { return server.Identity{User: token}, nil },
		Config: func(room tickwire.RoomInfo) (any, error) {
			return realm.Config{Name: room.ID, Tiles: make([]uint8, 50_000)}, nil
		},
	})
	check(t, err)
	mux := http.NewServeMux()
	mux.Handle("/tickwire/", srv)
	mux.Handle("/", http.FileServer(http.Dir(files)))
	listener := httptest.NewServer(mux)
	t.Cleanup(func() {
		check(t, srv.Close())
		listener.Close()
	})
	runNode(t, "transfer.test.ts", map[string]string{"url": listener.URL, "wasm": listener.URL + "/game.wasm"})
}
