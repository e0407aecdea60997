// Package pagetest holds a game's page to what every page owes its players: a plain sentence and a way
// back in when it has no seat, controls that stay apart on a phone, and keys that do not stick.
package pagetest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/demotest"
	"github.com/tickwire/tickwire/internal/tool/bundle"
	"github.com/tickwire/tickwire/internal/tool/sourceview"
)

// A Game is a page to visit.
type Game struct {
	// Dir is its folder, from the root of the module.
	Dir string
	// Flags are for its server.
	Flags []string
	// Saves says that its room outlives the server, so that its page waits for another.
	Saves bool
}

// prelude runs before each page's own script. It spaces out frames, as DrawEvery does, and lets a test
// make the next join fail, or hold the frames back as a hidden tab does.
const prelude = `
	requestAnimationFrame = (draw) => setTimeout(() => window.frozen ? requestAnimationFrame(draw) : draw(performance.now()), 100);
	{
		const online = fetch, offline = sessionStorage.offline;
		delete sessionStorage.offline;
		fetch = (url, ...rest) => offline && String(url).endsWith("/tickwire/join")
			? Promise.reject(new TypeError("Failed to fetch"))
			: online(url, ...rest);
	}`

// blind leaves out WebGL's drawing, which in software would take most of a test's time.
const blind = `
	for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"]) {
		WebGL2RenderingContext.prototype[name] = () => {};
	}`

const (
	notice      = `document.querySelector(".tickwire-notice")`
	button      = ".tickwire-notice button"
	unreachable = "The game's server cannot be reached."
)

// Visit opens a game's page on a phone, as the demo serves it. The page must get over a failed join,
// and then play has it. In the end it must tell of its server's stop.
func Visit(t *testing.T, game Game, play func(page *browsertest.Page)) {
	t.Helper()
	page := browsertest.Start(t, "--mute-audio").Open("about:blank")
	resize(page, phones[0])
	script := prelude
	if os.Getenv(shotsVariable) == "" {
		script += blind
	}
	browsertest.Run(page, "adding a script", chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: script})
		return err
	}))
	url, stop := serve(t, game)

	page.Navigate(url + "/healthz")
	page.Do(`sessionStorage.offline = true`)
	page.Navigate(url)
	awaitNotice(page, unreachable)
	page.Click(button)
	page.WaitFor(notice + ".hidden")

	play(page)

	stop()
	if game.Saves {
		page.WaitFor(notice + `.checkVisibility() && ` + notice + `.innerText.endsWith("…")`)
		return
	}
	awaitNotice(page, "The game's server has stopped.")
	page.Click(button) // a reload would now leave the player on the browser's own error page
	awaitNotice(page, unreachable)
}

// awaitNotice waits for a sentence, and for a button that nothing covers.
func awaitNotice(page *browsertest.Page, sentence string) {
	page.WaitFor(fmt.Sprintf(`(() => {
		const button = document.querySelector(%q), { x, y, width, height } = button.getBoundingClientRect();
		const text = `+notice+`.querySelector("p").innerText;
		if (text !== %q) throw new Error("the page says: " + text);
		return document.elementFromPoint(x + width / 2, y + height / 2) === button;
	})()`, button, sentence))
}

func serve(t *testing.T, game Game) (url string, stop func()) {
	t.Helper()
	folder, flags := t.TempDir(), game.Flags
	if game.Saves {
		flags = append(flags, "--state", filepath.Join(t.TempDir(), "state"))
	}
	url, stop = demotest.Serve(t, folder, game.Dir, flags...)
	engine, err := bundle.Engine(t.Context())
	if err == nil {
		err = sourceview.Add(folder, os.DirFS(engine), game.Dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	return url, stop
}

// HoldAndLeave holds a key until the page's input shows it, and then takes the focus and the frames away,
// as a change of tab does. The input must let go. The page's client is the global variable client, and
// pressed is a condition on the variable input.
func HoldAndLeave(page *browsertest.Page, key, pressed string) {
	page.Do(`{
		const set = client.setInput.bind(client);
		client.setInput = (input) => set(window.input = structuredClone(input));
	}; 0`)
	page.KeyDown(key)
	page.WaitFor(pressed)
	page.Do(`window.frozen = true; dispatchEvent(new Event("blur"))`)
	page.WaitFor("!(" + pressed + ")")
	page.Do(`window.frozen = false`)
	page.KeyUp(key)
}

// Repeat sends a letter's key as a keyboard does when it has been held for a while.
func Repeat(page *browsertest.Page, letter rune) {
	text := string(letter)
	browsertest.Run(page, "repeating "+text, chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, input.DispatchKeyEvent, input.DispatchKeyEventParams{
			Type: "keyDown", Code: "Key" + strings.ToUpper(text), Key: text, Text: text, AutoRepeat: new(true),
		})
		return err
	}))
}
