package e2e

import (
	"testing"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
)

// inViewer gives expressions the parts of the replay viewer's bar.
const inViewer = `globalThis.bar = (id) => document.querySelector("tickwire-replay").shadowRoot.getElementById(id); 0`

// watchReplay goes from the inspector to the viewer, in a game where a person has joined a bot.
func watchReplay(t *testing.T, browser *browsertest.Browser, inspector string) {
	page := browser.Open(inspector)
	page.WaitFor(`document.querySelector("#players .kick") && document.querySelector("#watch").checkVisibility()`)
	viewer := page.Opened(func() { page.Click("#watch") })
	viewer.Do(inViewer)
	viewer.WaitFor(`bar("status").textContent === "Verified"`)
	viewer.WaitFor(`bar("seat").selectedOptions[0].text === client.seat + ": Player" && bar("seat").textContent.includes("Bot")`)
	viewer.WaitFor(`bar("marks").querySelector(".join.person") && bar("changes").textContent.includes("Player joins")`)
	viewer.Do(`document.head.insertAdjacentHTML("beforeend", "<style>* { margin: 0; padding: 0; border: 0 }</style>")`)
	if left := browsertest.Eval[string](viewer, `getComputedStyle(bar("seek").getRootNode().host).paddingLeft`); left != "12px" {
		t.Errorf("under a page's reset of all elements, the bar's padding is %s", left)
	}
	for _, width := range []int{320, 390, 1280} {
		viewer.Viewport(width, 600)
		viewer.WaitFor(`document.documentElement.style.getPropertyValue("--tickwire-replay-height") === bar("seek").getRootNode().host.offsetHeight + "px"`)
		covered := browsertest.Eval[[]string](viewer, `[...bar("seek").getRootNode().querySelectorAll("button, input, select, a")]
			.filter((control) => {
				const { left, right, top, height } = control.getBoundingClientRect();
				return [left + 3, right - 3].some((x) => control.getRootNode().elementFromPoint(x, top + height / 2) !== control);
			})
			.map(({ id }) => id)`)
		if len(covered) > 0 {
			t.Errorf("at %d px these are covered or out of sight: %q", width, covered)
		}
	}
	viewer.Close()
	page.Close()
}
