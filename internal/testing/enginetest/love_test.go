package enginetest

import (
	"archive/zip"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
	paraderules "github.com/tickwire/tickwire/internal/testing/games/parade/game"
	"github.com/tickwire/tickwire/internal/tool/bindings"
	"github.com/tickwire/tickwire/internal/tool/bundle"
)

func inLove(t testing.TB, g *game) program {
	love := need(t, "love")
	return program{args: []string{love, g.client(t, bindings.Love, scenarios(bindings.Love))}}
}

func TestLovePlays(t *testing.T)           { checkPlay(t, inLove(t, parade)) }
func TestLoveReadsEveryField(t *testing.T) { checkFields(t, inLove(t, zoo), 0) }
func BenchmarkReadInLove(b *testing.B)     { benchRead(b, inLove(b, parade)) }

// The starter has a window, and is run as it is shipped: from a .love file.
func TestLoveStarter(t *testing.T) {
	love := need(t, "love")
	dir := starter.client(t, bindings.Love, starterOf(bindings.Love))
	archive, err := os.Create(filepath.Join(t.TempDir(), "starter.love"))
	check(t, err)
	files := zip.NewWriter(archive)
	check(t, files.AddFS(os.DirFS(dir)))
	check(t, files.Close())
	check(t, archive.Close())
	checkStarter(t, program{args: []string{love, archive.Name()}, env: []string{"SDL_VIDEODRIVER=offscreen", "ALSOFT_DRIVERS=null"}})
}

func TestLoveFinishesARollbackMatchAgainstABrowser(t *testing.T) {
	love := inLove(t, parade)
	page := t.TempDir()
	check(t, bundle.Page(t.Context(), bundle.Options{Dir: paradeDir, Out: page}))
	var s site
	var options paradeOptions
	options.Peers.Enabled = true
	mux := http.NewServeMux()
	mux.Handle("/tickwire/", serve(t, &s, paraderules.Game, options))
	mux.Handle("/", http.FileServer(http.Dir(page)))
	web := httptest.NewServer(mux)
	defer web.Close()

	browser := browsertest.Open(t, web.URL)
	browser.WaitFor("globalThis.waiting")
	got := love.run(t, "peer", web.URL)
	browser.WaitFor("globalThis.outcome")
	want := browsertest.Eval[[]string](browser, "outcome")
	if !slices.Equal(got, append(want, "rolled back")) {
		t.Errorf("LÖVE reported %q, and the browser %q", got, want)
	}
}

func TestLoveFindsRoomsAndPlaysOnALAN(t *testing.T) {
	love := inLove(t, parade)
	mux := http.NewServeMux()
	mux.Handle("/tickwire/", serve(t, new(site), paraderules.Game, paradeOptions{}))
	mux.HandleFunc("/tickwire/leaderboard", func(w http.ResponseWriter, _ *http.Request) { // parade saves no players
		_, _ = io.WriteString(w, `{"total":7,"top":[{"place":1,"value":2.5,"me":true,"row":{"name":"Änn"}}],"around":[]}`)
	})
	web := httptest.NewServer(mux)
	defer web.Close()
	want := []string{
		`listed 1: seats=3 players=1 map="1"`, "the reservation has a key: true", "not found: not_found", "queued=true",
		"board of 7: 1. Änn 2.5 me=true around=0", `there is no option "ulr"`,
		"paused, among 1 others", "loaded: same place=true, no earlier=true",
	}
	if got := love.run(t, "rooms", web.URL); !slices.Equal(got, want) {
		t.Errorf("LÖVE reported\n%q, want\n%q", got, want)
	}
}
