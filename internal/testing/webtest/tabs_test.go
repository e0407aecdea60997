package webtest

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/games/realm"
	"github.com/tickwire/tickwire/server"
)

func TestACopyOfATabIsAnotherSavedGuest(t *testing.T) {
	t.Parallel()
	browser := browsertest.Start(t)
	srv, err := server.New(realm.Game, server.Options[realm.World, realm.Input]{
		State: t.TempDir(), Log: slog.New(slog.DiscardHandler), Limits: server.Limits{Load: 1},
		Config: func(room tickwire.RoomInfo) (any, error) { return realm.Config{Name: room.ID}, nil },
	})
	check(t, err)
	script := bundle(t, "test/tabs.page.ts", api.BuildOptions{})
	mux := http.NewServeMux()
	mux.Handle("/tickwire/", srv)
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><script type="module">`+string(script)+`</script>`)
	})
	web := httptest.NewServer(mux)
	t.Cleanup(func() {
		check(t, srv.Close())
		web.Close()
	})
	page := browser.Open(web.URL)
	expect := func(js, want string) {
		t.Helper()
		if got := browsertest.Eval[string](page, "String("+js+")"); got != want {
			t.Errorf("%s is %q, want %q", js, got, want)
		}
	}
	page.WaitFor("gold() === 0")
	page.Do(`client.command("Earn", { gold: 5 }); globalThis.copy = open(location.href); 0`)
	page.WaitFor("gold() === 5 && copy.gold() === 0")
	page.Do(`copy.client.command("Earn", { gold: 2 })`)
	page.WaitFor("copy.gold() === 2")

	// The copy stays its own guest, in another room too.
	page.Do(`copy.client.close(); delete copy.gold; copy.location.search = "?room=cave"`)
	page.WaitFor("copy.gold() !== undefined")
	expect("[copy.client.room, copy.gold(), gold(), closes.length]", "cave,2,5,0")

	// A page that crashes leaves its mark, but not its lock.
	page.Do(`copy.close(); Storage.prototype.removeItem = () => {}`)
	page.Reload()
	page.WaitFor("gold() !== undefined")
	expect("[client.resumed, gold()]", "true,5")

	// The browser's guest is still the first, whom a tab that is no copy takes over.
	browser.Open(web.URL).WaitFor("gold() === 5")
	page.WaitFor("closes.some((why) => why.startsWith('replaced'))")
}
