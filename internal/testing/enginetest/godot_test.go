package enginetest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/serve/leaderboard"
	paraderules "github.com/tickwire/tickwire/internal/testing/games/parade/game"
	"github.com/tickwire/tickwire/internal/tool/bindings"
	"github.com/tickwire/tickwire/internal/tool/bundle"
	"github.com/tickwire/tickwire/internal/tool/gen"
)

// needGodot is [need], but lets CI go on where .ci/install-godot has failed.
func needGodot(t testing.TB) string {
	t.Helper()
	if os.Getenv("TICKWIRE_NO_GODOT") != "" {
		t.Skip("GODOT WAS NOT TESTED: it could not be installed")
	}
	return need(t, "godot")
}

// godotIn starts a project that has never been imported, with none of the user's settings.
func godotIn(t testing.TB, godot, dir string, flags ...string) program {
	return program{
		args: append([]string{godot, "--headless", "--path", dir}, flags...),
		env:  []string{"XDG_CONFIG_HOME=" + t.TempDir(), "XDG_CACHE_HOME=" + t.TempDir()},
	}
}

func inGodot(t testing.TB, g *game) program {
	return godotIn(t, needGodot(t), g.client(t, bindings.Godot, scenarios(bindings.Godot)))
}

func TestGodotPlays(t *testing.T)           { checkPlay(t, inGodot(t, parade)) }
func TestGodotReadsEveryField(t *testing.T) { checkFields(t, inGodot(t, zoo), rounding32) }
func BenchmarkReadInGodot(b *testing.B)     { benchRead(b, inGodot(b, parade)) }

func TestGodotStarter(t *testing.T) {
	checkStarter(t, godotIn(t, needGodot(t), starter.client(t, bindings.Godot, starterOf(bindings.Godot))))
}

func expectReport(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("the program reported\n%s\n\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestGodotSpawnsScenesAndAwaitsRequests(t *testing.T) {
	godot := inGodot(t, parade)
	options := paradeOptions{Config: func(tickwire.RoomInfo) (any, error) { return &paraderules.Config{Crowd: 3}, nil }}
	srv := serve(t, new(site), paraderules.Game, options)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, leaderboard.Path) { // parade has no leaderboard
			srv.ServeHTTP(w, r)
			return
		}
		best := client.Rank{Place: 1, Value: 2.5, Me: true, Row: map[string]any{"name": "Zoë"}}
		if err := json.NewEncoder(w).Encode(client.Leaderboard{Total: 7, Top: []client.Rank{best}}); err != nil {
			t.Error(err)
		}
	}))
	defer web.Close()

	expectReport(t, godot.run(t, "scenes", web.URL),
		"spawned crowd=3 walkers=1 given=true",
		"moved while paused same=true",
		"freed",
		"despawned removed=false",
		"joined again room=другая",
		"despawned removed=true",
		"a freed client has left",
		"left in a handler: left left=1 crowd=0",
		"listed 1 seats=4 map=a.b",
		"missing true",
		`board total=7 place=1 value=2.5 me=true row={ "name": "Zoë" }`,
		"queue left: the request was cancelled",
		"not saved 0: only a peer can be asked that, and this player is on a server",
		"wrong sort Invalid parameter: that is not one of the game's messages",
		`closed lost: there is no option "colour"`,
		"not sent Unavailable: the player is in no room",
	)
}

func TestGodotPeersPauseSaveAndLoad(t *testing.T) {
	expectReport(t, inGodot(t, parade).run(t, "peers", ""),
		"seats 1 2 members=[2]",
		"paused by 2",
		"loaded walked=true",
		"message やあ from=2",
		"equal hashes=true",
	)
}

func TestGodotTakesNamesThatAreItsOwn(t *testing.T) {
	godot, dir := needGodot(t), t.TempDir()
	check(t, os.CopyFS(dir, scenarios(bindings.Godot)))
	out, err := gen.Generate(gen.Options{Dir: "testdata/clashes", Clients: []bindings.Client{{Engine: bindings.Godot, Dir: dir}}})
	check(t, err)
	out.Files = slices.DeleteFunc(out.Files, func(f gen.File) bool { return filepath.Ext(f.Path) == ".go" })
	check(t, out.Write())
	// A field may share its name with a function such as range. Godot gives no such warning in an addon, unless asked.
	check(t, os.WriteFile(filepath.Join(dir, "override.cfg"), []byte("[debug]\ngdscript/warnings/shadowed_global_identifier=0\n"), 0o666))

	expectReport(t, godotIn(t, godot, dir).run(t, "names", ""),
		`signals ["tree_entered_", "entity_entered_", "entity_left_"]`,
		"constants 3 225c0a7ff09f8e88 0.5 0",
		"read all=true",
		"1 é 3 [[[1], [2, 3]]] [[1, 256], []]",
		"-2 -4611686018427387904 [(0.0, 1.0, 0.0)]",
	)
}

// The editor plays and stops a game, and unloads and loads the extension, while it keeps a seat of its own. Then the
// library is replaced, as by dev. The new one is another game's, so that it is plain who has which.
func TestGodotsEditorPlaysStopsAndReloads(t *testing.T) {
	godot, dir := needGodot(t), parade.client(t, bindings.Godot, scenarios(bindings.Godot))
	another, err := starter.library()
	check(t, err)
	var s site
	var options paradeOptions
	options.Hooks.Message = func(r *paradeRoom, from tickwire.Seat, message any) {
		if message == (paraderules.Chat{Text: "replace"}) {
			path := bindings.Client{Engine: bindings.Godot, Dir: dir}.Library(bundle.Native.OS, bundle.Native.Arch)
			if err := another.Install(path); err != nil {
				t.Error(err)
			}
		}
		if err := r.Send(from, message); err != nil {
			t.Error(err)
		}
	}
	serve(t, &s, paraderules.Game, options)

	const reloaded = "unloaded=true, and then still here"
	expectReport(t, godotIn(t, godot, dir, "--editor").run(t, "editor", s.url),
		"played and stopped",
		reloaded,
		reloaded,
		"the game has the new library: true",
		"joined again",
	)
}
