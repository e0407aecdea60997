package inspector_test

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/games/yard"
	"github.com/tickwire/tickwire/peer"
)

// markup is a name that would show as a b element if it were taken for HTML.
const markup = "<b id=injected>ann</b>"

// pageHelpers gives the test's expressions short ways to read the page, and to change a control.
const pageHelpers = `
	window.$ = (selector) => document.querySelector(selector);
	window.text = (selector) => $(selector).textContent;
	window.number = (selector) => parseFloat(text(selector).replace(/[$,]/g, ""));
	window.all = (selector) => document.querySelectorAll(selector).length;
	window.set = (selector, value) => {
		$(selector).value = value;
		for (const name of ["input", "change"]) $(selector).dispatchEvent(new Event(name, { bubbles: true }));
	};
	window.pixels = (selector, red, green, blue) => {
		const { width, height } = $(selector), found = [];
		const { data } = $(selector).getContext("2d").getImageData(0, 0, width, height);
		for (let i = 0; i < data.length; i += 4) {
			const near = [red, green, blue].every((c, j) => Math.abs(data[i + j] - c) < 50);
			if (near && data[i + 3] > 100) found.push([(i / 4) % width, Math.floor(i / 4 / width)]);
		}
		return found;
	};`

// The colours of the first series or the view's box, and of a table.
const blue, crateColor = "76, 201, 240", "...getComputedStyle($('[data-table=Crates] span')).color.match(/\\d+/g)"

func TestThePageShowsALiveRoomAndItsControlsWork(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts Chromium")
	}
	g := yard.Game
	g.Step = func(w *yard.World, f *yard.Frame) {
		yard.Game.Step(w, f)
		for _, crate := range w.Crates.All() {
			crate.Open = !crate.Open
		}
	}
	s := newSite(t, g)
	page := browsertest.Open(t, s.admin)
	page.Viewport(1400, 900)
	page.Do(pageHelpers + "performance.setResourceTimingBufferSize(1e5)")
	page.WaitFor(`text("#room-count") === "0 rooms" && !$("#empty").hidden`)

	_, err := s.Open("first")
	must(t, err)
	ann, bob := s.join("<i>second</i>", markup, client.UDP), s.join("<i>second</i>", "bob", client.WebSocket)
	must(t, ann.command(yard.Rename{Name: markup}))

	chooseTheRoom(page)
	readPlots(page)
	readBytes(t, page)
	readState(page)
	if browsertest.Eval[bool](page, `!!$("#injected, nav i, main i")`) {
		t.Error("a player's text became an element")
	}

	// Bots, as far as there are seats.
	players := func() int { return len(get[struct{ Players []struct{} }](s, "/api/room?room=<i>second</i>").Players) }
	for _, c := range []struct{ add, bots int }{{1, 1}, {10, 2}, {-1, 1}, {-10, 0}} {
		page.Click(fmt.Sprintf(`[data-add="%d"]`, c.add))
		page.WaitFor(fmt.Sprintf(`number("#bot-count") === %d && all("#players tr") === %d`, c.bots, 2+c.bots))
		if n := players(); n != 2+c.bots {
			t.Errorf("after adding %d bots there are %d players", c.add, n)
		}
	}

	// A link: a bad one is explained, and a good one reaches the client and the plots.
	page.Do(`set('[data-seat="1"] .link', "moon")`)
	page.WaitFor(`!$("#notice").hidden && text("#notice").includes("moon")`)
	page.Click(`[data-seat="1"] .link`)
	page.Do(`$('[data-seat="1"] .link').select()`)
	page.Type("rtt=400ms,loss=20%\n")
	eventually(t, "the client feels it", func() bool {
		stats := ann.stats()
		return stats.RTT > 100*time.Millisecond && stats.Loss > 0.05
	})
	page.WaitFor(`number("#round-trip .worst") > 100 && number("#loss .worst") > 3 && $("#notice").hidden`)
	page.WaitFor(`$('[data-seat="1"] .link').value === "rtt=400ms,loss=20%"`)

	page.Click(`[data-seat="2"] .kick`)
	eventually(t, "the client is kicked", func() bool { return errors.Is(bob.err(), tickwire.ErrKicked) })
	page.WaitFor(`all("#players tr") === 1`)

	replayed := s.verify(download(t, page, "#replay"))
	if walker := replayed.Sim.World.(*yard.World).Walkers.Get(tickwire.Seat(1).ID()); replayed.First != 0 || walker.Name != markup {
		t.Errorf("the replay starts at tick %d, and ends with %+v", replayed.First, walker)
	}

	lookAroundWhilePaused(t, page, ann)
	checkLayout(t, page)

	page.Click(`[data-seat="1"] .kick`)
	page.WaitFor(`text("#ended b") === "<i>second</i>"`)
	if whole := s.verify(download(t, page, "#ended .save")); whole.Last <= replayed.Last {
		t.Errorf("the replay of the ended room stops at tick %d", whole.Last)
	}

	readARoomBetweenPeers(s, page)

	page.Do(`window.fetch = () => Promise.reject(new TypeError("Failed to fetch")); $("#ended .save").click()`)
	page.WaitFor(`text("#notice") === "The server does not answer." && text("#offline").endsWith("Trying again…")`)
}

func lookAroundWhilePaused(t *testing.T, page *browsertest.Page, ann *person) {
	page.Do(`set("#table", 1)`)
	page.Click("#pause")
	page.WaitFor(`performance.getEntriesByType("resource").some(({ name }) => name.includes("api/paused"))`)
	facts, from := browsertest.Eval[string](page, `text("#room-facts")`), ann.stats().Snapshots
	must(t, ann.command(yard.Rename{Name: "later"}))
	eventually(t, "the room has moved on", func() bool { return ann.stats().Snapshots > from+20 })
	page.Click(`[data-seat="1"] .view`)
	page.WaitFor(`text("[data-table=Crates]").endsWith("5 of 35")`)
	now := browsertest.Eval[[]string](page, `[text("#room-facts"), text("#entities")]`)
	if now[0] != facts || !strings.Contains(now[1], markup) {
		t.Errorf("paused at %q, the page came to show %q", facts, now)
	}
	page.Click("#pause")
	page.WaitFor(fmt.Sprintf(`text("#room-facts") !== %q && text("#entities").includes("later")`, facts))
}

// checkLayout holds that every control can be reached without scrolling sideways, and has no other on top.
func checkLayout(t *testing.T, page *browsertest.Page) {
	for _, width := range []int{320, 390, 970, 1110, 1280, 1610, 1400} {
		page.Viewport(width, 900)
		lost := browsertest.Eval[[]string](page, `[...document.querySelectorAll("button, input, select")]
			.filter((control) => {
				if (!control.checkVisibility()) return false;
				const before = control.getBoundingClientRect().left;
				control.scrollIntoView({ block: "center" });
				const { left, right, top, height } = control.getBoundingClientRect();
				const own = (x) => document.elementFromPoint(x, top + height / 2) === control;
				return left !== before || !own(left + 2) || !own(right - 2);
			})
			.map((control) => control.outerHTML)`)
		if len(lost) > 0 {
			t.Errorf("at %d px these are out of sight: %q", width, lost)
		}
	}
}

func readARoomBetweenPeers(s *site, page *browsertest.Page) {
	p, err := peer.Join(s.t.Context(), s.game, s.url, peer.Options{Quick: tickwire.Settings{Mode: tickwire.ModeLockstep}, Token: "cy"})
	must(s.t, err)
	defer func() { _ = p.Close() }() // it records nothing
	page.Do(`set("#filter", "~")`)
	page.WaitFor(`all(".room") === 1 && text(".room").startsWith("~")`)
	page.Click(".room")
	page.WaitFor(`text("#room-facts").includes("between peers") && text("#players .user") === "cy"`)
	page.WaitFor(`!$("#map").checkVisibility() && !$(".kick").checkVisibility() && $("#offline").hidden`)
}

func chooseTheRoom(page *browsertest.Page) {
	page.WaitFor(`all(".room") === 2 && text("#room-name") === "first"`)
	page.Do(`set("#filter", "sec")`)
	page.WaitFor(`all(".room") === 1 && text(".room").includes("2 people")`)
	page.Click(".room")
	page.WaitFor(`text("#room-name") === "<i>second</i>" && all("#players tr") === 2`)
	page.WaitFor(fmt.Sprintf(`text('[data-seat="1"] .user') === %q`, markup))
	page.WaitFor(`text('[data-seat="1"]').includes("datagrams") && text('[data-seat="2"]').includes("WebSocket")`)
}

func readPlots(page *browsertest.Page) {
	page.WaitFor(`number("#tick-time .median") > 0 && number("#bandwidth .down") > 0 && number("#bandwidth .up") > 0`)
	for _, plot := range []string{"tick-time", "bandwidth", "round-trip", "loss"} {
		page.WaitFor(`pixels("#` + plot + ` canvas", ` + blue + `).length > 3`)
	}
}

func readBytes(t *testing.T, page *browsertest.Page) {
	page.WaitFor(`number('[data-path="Down/snapshot/Crates/Open"] .number') > 0 && $('[data-path="Up/input"]')`)
	got := browsertest.Eval[[]float64](page, `{
		const read = () => [number('[data-path="Down"] .number'), number("#cost")];
		set("#price", 100);
		const payload = read();
		set("#overhead", 76);
		[...payload, ...read()];
	}`)
	const dollarsPerByteRate = 1000 * 3600 / 1e9 * 100
	if math.Abs(got[1]/got[0]/dollarsPerByteRate-1) > 0.02 || got[2] <= got[0] || got[3] <= got[1] {
		t.Errorf("B/s and cost are %v of payload, and %v with the transport", got[:2], got[2:])
	}
}

func readState(page *browsertest.Page) {
	page.WaitFor(fmt.Sprintf(`all("#entities tr") === 2 && text("#entities").includes(%q)`, markup))
	page.Do(`set("#table", 2)`)
	page.WaitFor(`text("#page") === "1–16 of 35" && text("#columns") === "#PosLabelOpenWeight"`)
	page.Click("#next")
	page.WaitFor(`text("#page") === "17–32 of 35" && text("#entities tr").includes("0.000, 480.000")`)
	page.Click("#previous")
	page.WaitFor(`text("#page") === "1–16 of 35"`)

	// The lowest crate on the map is the last of the far ones.
	page.Do(`set("#table", 1)`)
	page.WaitFor(`text("#page") === "1–2 of 2"`)
	at := browsertest.Eval[[2]float64](page, `{
		const [x, y] = pixels("#map", `+crateColor+`).at(-1), box = $("#map").getBoundingClientRect();
		[box.left + x, box.top + y];
	}`)
	page.MouseDown(at[0], at[1])
	page.MouseUp(at[0], at[1])
	page.WaitFor(`text("#entities .chosen").includes("0.000, 870.000")`)

	// A client's view has a box, and only the crates that are near.
	box := `pixels("#map", ` + blue + `).length`
	page.WaitFor(box + ` === 0`)
	page.Click(`[data-seat="1"] .view`)
	page.WaitFor(`text("[data-table=Crates]").endsWith("5 of 35") && all("#entities .unseen") === 14`)
	page.WaitFor(`(window.small = ` + box + `) > 100`)
	page.Click("#follow")
	page.WaitFor(box + ` > 1.5 * small`)
	page.Do(`set("#viewer", 0)`)
	page.WaitFor(`text("[data-table=Crates]").endsWith("Crates 35") && ` + box + ` === 0`)
}

// download presses a button, and returns the file that the page offers to save.
func download(t *testing.T, page *browsertest.Page, button string) []byte {
	page.Do(`
		window.saved = "";
		window.makeURL ??= URL.createObjectURL;
		URL.createObjectURL = (blob) => makeURL((window.file = blob));
		HTMLAnchorElement.prototype.click = function () { window.saved = this.download; };`)
	page.Click(button)
	page.WaitFor(`saved.endsWith(".replay")`)
	data, err := hex.DecodeString(browsertest.Eval[string](page,
		`file.bytes().then((bytes) => Array.from(bytes, (b) => b.toString(16).padStart(2, "0")).join(""))`))
	must(t, err)
	return data
}
