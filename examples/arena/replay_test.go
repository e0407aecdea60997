package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/examples/arena/game"
	"github.com/tickwire/tickwire/internal/save/replay"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/demotest"
	"github.com/tickwire/tickwire/internal/tool/bundle"
)

// viewerTools gives the page what the test does to it.
const viewerTools = `
	globalThis.part = (element, id) => document.querySelector(element).shadowRoot.getElementById(id);
	globalThis.bar = (id) => part("tickwire-replay", id);
	globalThis.set = (id, value, event) => { bar(id).value = value; bar(id).dispatchEvent(new Event(event)) };
	globalThis.choose = (file) => {
		const input = part("tickwire-picker", "file"), chosen = new DataTransfer();
		chosen.items.add(new File([file], "<i>.replay"));
		input.files = chosen.files;
		input.dispatchEvent(new Event("change"));
	}; 0`

func TestARecordedMatchPlaysPausesAndSeeksInThePage(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it builds a game and starts Chromium")
	}
	browser := browsertest.Start(t, "--mute-audio")
	files, replays := t.TempDir(), t.TempDir()
	url := demotest.StartIn(t, files, "arena", "--bots=5", "--record", replays)
	if err := bundle.Viewer(t.Context(), bundle.Options{Dir: ".", Out: files}); err != nil {
		t.Fatal(err)
	}
	// The server is still writing, so this is also what a crash would leave.
	data, native := awaitReplay(t, replays, 8*uint32(game.Game.Rate))
	if err := os.WriteFile(filepath.Join(files, "match.replay"), data, 0o600); err != nil {
		t.Fatal(err)
	}

	page := browser.Open(url + "?replay=match.replay&seat=2")
	page.Viewport(800, 500)
	page.Do(viewerTools)
	page.WaitFor(`client.seat === 2 && client.tick > 10 && bar("status").textContent === "Verified, cut short"`)
	page.Do(`client.paused || bar("toggle").click()`)

	// Forward past a keyframe, and back before it.
	for _, tick := range []uint32{native.Last - 20, 100} {
		page.Do(fmt.Sprintf(`set("seek", %d, "input")`, tick))
		page.Do(`new Promise((resolve) => setTimeout(resolve, 200))`) // in which it must stay paused
		if err := native.Seek(tick); err != nil {
			t.Fatal(err)
		}
		want := native.Sim.World.(*game.World).Fighters.Get(2).Pos
		got := browsertest.Eval[struct{ X, Y float64 }](page, `client.world().fighters.get(2).pos`)
		if got.X != want.X.Float() || got.Y != want.Y.Float() {
			t.Errorf("at tick %d the page draws %v, and the match had %v", tick, got, want)
		}
	}

	page.Do(`globalThis.shots = 0; client.onEvent("Fired", () => shots++); set("speed", 8, "change"); bar("toggle").click()`)
	page.WaitFor(`client.speed === 8 && client.tick === client.last && bar("toggle").textContent === "Play"`)
	shots := 0
	for native.Step() == nil {
		for _, e := range native.Events {
			if e.Type.Name == "Fired" {
				shots++
			}
		}
	}
	if got := browsertest.Eval[string](page, `shots + client.problem`); got != fmt.Sprint(shots) || shots == 0 {
		t.Errorf("the page heard of %s shots, and the match had %d", got, shots)
	}

	page.Navigate(url + "?replay")
	page.Do(viewerTools)
	page.WaitFor(`part("tickwire-picker", "file")`)
	page.Do(`choose("a shopping list")`)
	page.WaitFor(`part("tickwire-picker", "problem").textContent.match(/^<i>.replay: .*not a replay/)`)
	page.Do(`fetch("match.replay").then((r) => r.blob()).then(choose)`)
	page.WaitFor(`client.tick > 200 && !document.querySelector("tickwire-picker")`)

	page.Navigate(url + "?replay=" + strings.Replace(url, "127.0.0.1", "localhost", 1) + "/match.replay")
	page.Do(viewerTools)
	page.WaitFor(`part("tickwire-picker", "problem").textContent === "A link may only name a replay on this site."`)

	page.Navigate(url + "?replay=late.replay")
	page.Do(viewerTools)
	page.WaitFor(`part("tickwire-picker", "problem").textContent === "There is no such replay."`)
	page.WaitFor(`part("tickwire-picker", "back").search === ""`)
	page.Do(`globalThis.real = fetch; fetch = () => Promise.reject(new TypeError("Failed to fetch")); part("tickwire-picker", "again").click()`)
	page.WaitFor(`part("tickwire-picker", "problem").textContent === "The game's server cannot be reached."`)
	if err := os.WriteFile(filepath.Join(files, "late.replay"), data, 0o600); err != nil {
		t.Fatal(err)
	}
	page.Do(`fetch = real; part("tickwire-picker", "again").click()`)
	page.WaitFor(`client.tick > 0 && bar("seat").selectedOptions[0].text === "1: Bot"`)
}

// awaitReplay returns the one file in a folder once it reaches a tick, and a player of it.
func awaitReplay(t *testing.T, dir string, tick uint32) ([]byte, *replay.Player) {
	rules, err := sim.Compile(game.Game)
	for start := time.Now(); err == nil && time.Since(start) < 2*time.Minute; time.Sleep(time.Second / 4) {
		names, _ := filepath.Glob(filepath.Join(dir, "*.replay"))
		if len(names) != 1 {
			continue
		}
		data, _ := os.ReadFile(names[0]) // Open finds what is missing
		if file, err := replay.Open(data); err == nil && file.Last >= tick {
			player, err := replay.NewPlayer(rules, file)
			if err != nil {
				t.Fatal(err)
			}
			return data, player
		}
	}
	t.Fatalf("no replay reached tick %d (%v)", tick, err)
	return nil, nil
}
