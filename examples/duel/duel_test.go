package main

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/examples/duel/game"
	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/demotest"
	"github.com/tickwire/tickwire/peer"
)

// timeout is how long a player may be silent. On a busy machine a page can stop for seconds.
const timeout = 40 * time.Second

// drawEvery is the time between a page's frames. A match must not need more.
const drawEvery = 200 * time.Millisecond

// A site is a server of Duel, and a browser to visit it with.
type site struct {
	t       *testing.T
	url     string
	browser *browsertest.Browser
}

// TestInBrowsers has one server and one browser for all of its cases.
func TestInBrowsers(t *testing.T) {
	url := demotest.Start(t, "duel")
	browser := browsertest.Start(t, "--mute-audio", "--allow-loopback-in-peer-connection", "--use-fake-ui-for-media-stream")
	run := func(t *testing.T, name string, test func(site)) {
		t.Run(name, func(t *testing.T) { test(site{t, url, browser.For(t)}) })
	}
	t.Run("in public rooms, one at a time", func(t *testing.T) {
		t.Parallel()
		run(t, "a lone visitor fights at once, and a second joins from the list", loneVisitor)
		run(t, "the queue can be cancelled, and leads to a match on the server", queueOnServer)
	})
	for name, test := range map[string]func(site){
		"a page reloads among three, and hears of a peer that leaves":      reload,
		"two pages reload, finish and fight again over WebRTC":             overWebRTC,
		"lockstep outlasts a broken channel and a hidden tab":              throughTrouble,
		"a page reloads and finishes with a native peer through the relay": withNativePeer,
		"lockstep is paused, saved and loaded":                             pauseSaveAndLoad,
		"a private room on the server keeps its bots for the friend":       privateOnServer,
		"a page names the field of a desync":                               desync,
		"no control covers another on a phone, and a failed join says so":  onPhones,
		"a gamepad and the touch controls steer":                           otherControls,
	} {
		run(t, name, func(s site) {
			s.t.Parallel()
			test(s)
		})
	}
}

// A visitor is a page of the game.
type visitor struct{ *browsertest.Page }

func (s site) visit(query string) visitor {
	page := s.browser.Open("about:blank")
	page.Viewport(560, 320)
	page.Navigate(fmt.Sprintf("%s?timeout=%d&%s", s.url, timeout.Milliseconds(), query))
	page.DrawEvery(drawEvery)
	return visitor{page}
}

// menu opens the matchmaking screen, set for a short match.
func (s site) menu(mode string) visitor {
	v := s.visit("menu")
	v.Click(`label:has([value="` + mode + `"])`)
	v.Click(`label:has([name="stocks"][value="1"])`)
	return v
}

// host makes a private room, and returns its code.
func (v visitor) host() string {
	v.Click("#private button")
	return v.awaitCode()
}

func (v visitor) awaitCode() string {
	const code = `/code (\w+)/.exec(document.querySelector("#status").textContent)[1]`
	v.WaitFor(code)
	return browsertest.Eval[string](v.Page, code)
}

func (v visitor) enterCode(code string) {
	v.Do(`document.querySelector("#code").value = ""`)
	v.Click("#code")
	v.Type(code + "\n")
}

func (v visitor) awaitText(selector, text string) {
	v.WaitFor(fmt.Sprintf(`document.querySelector(%q).textContent.includes(%q)`, selector, text))
}

func (v visitor) awaitStatus(text string) { v.awaitText("#status", text) }

func (v visitor) awaitPath(path string) {
	v.WaitFor(fmt.Sprintf(`client.members()[0].direct === %t`, path == "webrtc"))
}

// awaitProgress waits for more ticks than a peer could confirm without news from the other.
func (v visitor) awaitProgress() {
	v.WaitFor(fmt.Sprintf(`client.latestTick() > %d`, v.confirmed().Tick+game.Rate))
}

// forfeit walks off the nearer edge, with a jump and a blow on the way.
func (v visitor) forfeit() {
	v.WaitFor(fmt.Sprintf(`client.seat && client.latest().phase >= %d`, game.Fighting))
	key := browsertest.Eval[string](v.Page, `client.seat === 1 ? "KeyA" : "KeyD"`)
	for _, key := range []string{"Space", "KeyJ", key} {
		v.KeyDown(key)
	}
	v.awaitText("#banner", "You lose")
	for _, key := range []string{"Space", "KeyJ", key} {
		v.KeyUp(key)
	}
}

// reloadsInPlace moves the fighter, and expects it to be there after a reload. One that had left and joined would not be.
func (v visitor) reloadsInPlace() {
	const me = `client.latest().fighters.get(client.seat)`
	v.WaitFor(fmt.Sprintf(`client.seat && client.latest().phase === %d`, game.Fighting))
	// The page stops by itself, since under load a key could be held until the fighter is off the island.
	v.Do(`const set = client.setInput.bind(client), from = ` + me + `.pos.x;
		client.setInput = (input) => set({ ...input, x: ` + me + `.pos.x === from ? -Math.sign(from) : 0 }); 0`)
	v.WaitFor(me + `.pos.x !== from && ` + me + `.vel.x === 0`)
	v.awaitProgress()
	const state = `[client.seat, client.latest().phase, ` + me + `.pos.x].join()`
	before := browsertest.Eval[string](v.Page, state)
	v.Reload()
	v.DrawEvery(drawEvery)
	v.WaitFor(`client.seat && client.resumed && !` + me + `.away`)
	v.awaitProgress()
	v.WaitFor(fmt.Sprintf(`%s === %q`, state, before))
}

type confirmed struct {
	Tick uint32
	Hash string
}

func (v visitor) confirmed() confirmed {
	return browsertest.Eval[confirmed](v.Page, `({ tick: client.latestTick(), hash: client.hash() })`)
}

func (s site) expectSameEnd(a, b confirmed) {
	s.t.Helper()
	s.t.Logf("the match ended with %v", a)
	if a != b || a.Tick == 0 {
		s.t.Errorf("for the other it ended with %v", b)
	}
}

func loneVisitor(s site) {
	second, first := s.visit("menu"), s.visit("") // the bot will not wait for a page to load
	first.WaitFor(`client.latest().fighters.size === 2 && !document.querySelector("#menu").open`)

	second.Click("#rooms button")
	second.WaitFor(`client.seat > 1`)
	first.awaitPath("webrtc")
}

func reload(s site) {
	page := s.menu("rollback")
	page.Click(`label:has([name="seats"][value="3"])`)
	page.Click("#bots")
	code := page.host()
	s.playNatively(s.t.Context(), game.Game, code)
	stay, leave := context.WithCancel(s.t.Context())
	defer leave()
	s.playNatively(stay, game.Game, code)
	page.reloadsInPlace()

	// The browser puts the page away, and brings it back.
	page.Do(`globalThis.old = client; for (const name of ["pagehide", "pageshow"]) dispatchEvent(new Event(name))`)
	page.awaitStatus("You lost touch with the other players.")
	page.Click("#rejoin")
	page.WaitFor(`client !== old && client.seat === 1 && client.resumed`)

	page.Do(`client.onDrop((seat, reason) => globalThis.dropped = seat + " " + reason.message); 0`)
	leave()
	page.WaitFor(`dropped.startsWith("3 left")`)
}

func overWebRTC(s site) {
	a, b := s.menu("rollback"), s.visit("menu&link=home&transport=ws")
	b.enterCode("CDF234")
	b.awaitStatus("There is no such room.")
	code := a.host()
	b.enterCode(strings.ToLower(code))
	a.awaitPath("webrtc")
	b.awaitPath("webrtc")
	spectator := s.visit("menu&watch&relay")
	spectator.enterCode(code)
	spectator.WaitFor(`client.seat === 0 && client.members().map(({ direct }) => direct).join() === "false,false"`)

	b.reloadsInPlace()
	a.WaitFor(`client.members().some(({ seat, direct }) => seat === 2 && direct)`)

	b.forfeit()
	a.awaitText("#banner", "You win!")
	a.Click("#accept")
	a.awaitText("#question", "Waiting for Tide")
	b.Type("\n")
	a.awaitText("#banner", "2")
	a.forfeit()
	a.Click("#decline")
	a.awaitStatus("You lost: Tide wins.")
	b.awaitStatus("You won as Tide.")
	spectator.awaitStatus("Tide wins.")
	s.expectSameEnd(a.confirmed(), spectator.confirmed())
	s.expectSameEnd(a.confirmed(), b.confirmed())

	a.Type(" ") // as one who is still jumping does
	if state := browsertest.Eval[string](a.Page, `document.body.dataset.state`); state != "idle" {
		s.t.Errorf("after the space bar the page is %s", state)
	}
}

func throughTrouble(s site) {
	a, b := s.menu("lockstep"), s.visit("menu")
	b.Do(`globalThis.made = [];
		globalThis.RTCPeerConnection = class extends RTCPeerConnection {
			constructor(options) {
				made.push(super(options));
			}
			async setLocalDescription() {
				await globalThis.blocked;
				return super.setLocalDescription();
			}
		}; 0`)
	b.enterCode(a.host())
	a.awaitPath("webrtc")

	b.Do(`globalThis.blocked = new Promise((resolve) => globalThis.unblock = resolve); made.at(-1).close()`)
	a.awaitPath("relay")
	a.awaitProgress()
	b.Do(`unblock()`)
	a.awaitPath("webrtc")

	// A hidden tab has no frames, and at worst one timer a minute.
	b.Do(`requestAnimationFrame = setTimeout = () => 0; 0`)
	a.awaitProgress()
	a.forfeit()
	a.Click("#decline")
	b.awaitStatus("You won as Tide.")
	s.expectSameEnd(a.confirmed(), b.confirmed())
}

// playNatively hops on the spot in a private room until the match or ctx is over, and then sends how it
// ended. A bot could win before a slow page had done its part.
func (s site) playNatively(ctx context.Context, rules tickwire.Game[game.World, game.Input], code string) <-chan confirmed {
	p, err := peer.Join(ctx, rules, s.url, peer.Options{Code: code, Timeout: timeout})
	if err != nil {
		s.t.Fatal(err)
	}
	end := make(chan confirmed, 1)
	var playing sync.WaitGroup
	s.t.Cleanup(playing.Wait)
	playing.Go(func() {
		for frames := time.Tick(time.Second / game.Rate); ctx.Err() == nil && p.Update() == nil; {
			now := <-frames
			p.SetInput(game.Input{Jump: now.Second()%2 == 0})
		}
		tick, _ := p.LatestTick()
		hash := p.Hash()
		end <- confirmed{tick, fmt.Sprintf("%016x", hash)}
		_ = p.Close() // its error is only that of a recording
	})
	return end
}

func withNativePeer(s site) {
	page := s.menu("rollback")
	end := s.playNatively(s.t.Context(), game.Game, page.host())
	page.awaitPath("relay")
	page.reloadsInPlace()
	page.forfeit()
	page.Click("#decline")
	page.awaitStatus("You lost")
	s.expectSameEnd(page.confirmed(), <-end)
}

func desync(s site) {
	faulty := game.Game
	faulty.Step = func(w *game.World, f *tickwire.Frame[game.World, game.Input]) {
		game.Game.Step(w, f)
		if f.Tick() == 100 {
			w.Fighters.Get(tickwire.Seat(1).ID()).Damage = 7
		}
	}
	page := s.menu("rollback")
	page.Do(`console.warn = (text) => globalThis.warned = text; 0`)
	s.playNatively(s.t.Context(), faulty, page.host())
	page.awaitStatus("no longer agree")
	page.WaitFor(`/tick 100: .*Damage: 0 against 7/.test(warned)`)
}

func queueOnServer(s site) {
	a, b := s.menu("server"), s.menu("server")
	for _, v := range []visitor{a, b} {
		v.Click("#bots") // so that however slow the other page is, they meet
	}
	a.Click("#queue button")
	a.awaitStatus("Looking for rivals")
	a.Click("#cancel")

	b.Click("#queue button")
	b.awaitStatus("Looking for rivals") // and not matched with the ticket that was cancelled
	a.Click("#queue button")
	b.WaitFor(`client.seat && !client.members`)
	a.forfeit()
	b.awaitText("#banner", "You win!")
}

func pauseSaveAndLoad(s site) {
	a, b := s.menu("lockstep"), s.visit("menu")
	a.Click(`label:has([name="seats"][value="3"])`)
	a.Click("#bots")
	b.enterCode(a.host())
	b.awaitStatus("Whoever came first can start")
	b.WaitFor(`document.querySelector("#begin").hidden`)
	a.Click("#begin")
	b.WaitFor(`client.latestTick() > 0`)

	b.Click("#open")
	b.Click("#pause")
	a.awaitText("#banner", "Paused by Tide")
	b.awaitText("#banner", "Paused by you")
	paused := a.confirmed()
	s.expectSameEnd(paused, b.confirmed())
	b.Click("#open")
	b.Click("#save")
	b.awaitStatus("saved")
	a.Click("#unpause")
	a.awaitProgress()

	// Each notes the first state that it has of the next match.
	for _, v := range []visitor{a, b} {
		v.Do(`Object.defineProperty(globalThis, "client", {
			set: (next) => Object.assign(globalThis, { next, first: { tick: next.latestTick(), hash: next.hash() } }),
		}); 0`)
	}
	b.Click("#load")
	code := b.awaitCode()
	a.Click("#open")
	a.enterCode(code)
	b.WaitFor(`next.seat === 2`)
	a.WaitFor(fmt.Sprintf(`next.seat === 1 && next.latestTick() > %d`, paused.Tick))
	s.expectSameEnd(paused, browsertest.Eval[confirmed](b.Page, `first`))
}

func privateOnServer(s site) {
	host, friend := s.menu("server"), s.visit("menu")
	host.Click(`label:has([name="seats"][value="3"])`)
	host.Click("#private button")
	host.WaitFor(`client.latest().fighters.size === 2 && client.ticks().predicted > 30`)
	host.awaitText("#banner", "Waiting for a rival")
	code := browsertest.Eval[string](host.Page, `document.querySelector("#room").textContent.split(" ").pop()`)

	// None of these may end the fight: a wrong code, its own room, and a room that turns it away.
	host.Do(`client.onClose(() => globalThis.closedEarly = true); 0`)
	host.Click("#open")
	host.enterCode("CDF234")
	host.awaitStatus("There is no such room.")
	host.enterCode(code)
	host.awaitStatus("You are in that room already.")
	host.enterCode(s.fullRoom())
	host.awaitStatus("That room is full.")
	host.Click("#resume")

	friend.enterCode(code)
	host.WaitFor(fmt.Sprintf(`client.latest().phase > %d && !globalThis.closedEarly`, game.Waiting))
}

// fullRoom returns the code of a private room that has no free seat.
func (s site) fullRoom() string {
	room, err := client.Matchmaker{URL: s.url}.CreatePrivate(s.t.Context(), tickwire.Settings{Mode: tickwire.ModeRollback, Seats: 2})
	if err != nil {
		s.t.Fatal(err)
	}
	s.playNatively(s.t.Context(), game.Game, room.Code) // the other seat is reserved
	return room.Code
}

func otherControls(s site) {
	v := s.menu("server")
	v.Click("#private button") // in which to warm up alone
	const me = `client.latest().fighters.get(client.seat)`
	v.WaitFor(me + `.grounded`)

	v.Do(`navigator.getGamepads = () => [null, { axes: [1, 0], buttons: [{ pressed: true }] }]; 0`)
	v.WaitFor(me + `.vel.x > 0 && ` + me + `.jump.held`)

	v.Do(`navigator.getGamepads = () => []; document.querySelector("#touch").style.display = "grid"`)
	stick := browsertest.Eval[struct{ X, Y float64 }](v.Page,
		`document.querySelector("#stick").getBoundingClientRect().toJSON()`)
	v.MouseDown(stick.X+10, stick.Y+65)
	v.WaitFor(me + `.vel.x < 0 && !` + me + `.jump.held`)
	v.MouseUp(stick.X+10, stick.Y+65)
	v.Do(`client.onEvent("Leap", () => globalThis.leapt = true); 0`)
	v.WaitFor(me + `.grounded && ` + me + `.vel.x === 0`)
	v.Click("#jump")
	v.WaitFor(`leapt`)

	v.Do(`client.setInput = (input) => globalThis.given = input; 0`)
	v.KeyDown("KeyD")
	v.WaitFor(`given.x === 1`)
	v.Do(`dispatchEvent(new Event("blur"))`)
	v.WaitFor(`given.x === 0`)
}

// covered lists the pairs of controls in an element that overlap, and those that stick out of its sides.
const covered = `((root) => {
	const controls = [...document.querySelectorAll(root + " :is(button, input:not([type=radio]), fieldset label, #stick, #cards, #clock, #figures)")]
		.map((e) => ({ name: e.id || e.textContent, box: e.getBoundingClientRect() })).filter(({ box }) => box.width);
	const frame = document.querySelector(root).getBoundingClientRect();
	const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
	return controls.flatMap((a, i) => [
		...(a.box.left < frame.left || a.box.right > frame.right ? [a.name + " is cut off"] : []),
		...controls.slice(0, i).filter((b) => meet(a.box, b.box)).map((b) => a.name + " covers " + b.name),
	]);
})`

func onPhones(s site) {
	v := s.menu("rollback")
	v.Click(`label:has([name="seats"][value="4"])`)
	v.Do(`globalThis.online = fetch; fetch = () => Promise.reject(new TypeError("Failed to fetch")); 0`)
	v.Click("#quick button")
	v.awaitStatus("The game's server cannot be reached.")
	v.Do(`fetch = online; 0`)

	v.Click("#private button")
	s.playNatively(s.t.Context(), game.Game, v.awaitCode())
	v.WaitFor(`client.latestTick() > 0 && document.querySelector("#cards").children.length === 4`)
	v.Do(`client.setPaused(true)`)
	v.Click("#open")
	v.WaitFor(`!document.querySelector("#unpause").hidden`)
	for _, width := range []int64{320, 390} {
		browsertest.Run(v.Page, "resizing", chromedp.EmulateViewport(width, 568, chromedp.EmulateMobile, chromedp.EmulateTouch))
		v.WaitFor(`document.querySelector("#stick").offsetWidth`)
		for _, root := range []string{"main", "dialog"} {
			if faults := browsertest.Eval[[]string](v.Page, fmt.Sprintf("%s(%q)", covered, root)); len(faults) > 0 {
				s.t.Errorf("at %d px: %q", width, faults)
			}
		}
	}
}

func TestARoomMayAskOnlyForStocksThatFit(t *testing.T) {
	for stocks, valid := range map[string]bool{"1": true, "5": true, "0": false, "6": false, "many": false} {
		var room tickwire.RoomInfo
		room.Properties = map[string]string{"stocks": stocks}
		config, err := configFor(room)
		if (err == nil) != valid || valid && fmt.Sprint(config.(*game.Config).Stocks) != stocks {
			t.Errorf("%q gave %v, %v", stocks, config, err)
		}
	}
}
