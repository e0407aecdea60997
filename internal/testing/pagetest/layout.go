package pagetest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
)

// shotsVariable names the environment variable that gives a folder for a picture of each layout.
const shotsVariable = "TICKWIRE_SHOTS"

type size struct{ width, height int64 }

// phones are a small and a usual one, upright and on their sides. A browser's bars take some of each.
var phones = []size{{320, 500}, {390, 700}, {568, 300}, {844, 340}}

func resize(page *browsertest.Page, to size) {
	browsertest.Run(page, "resizing", chromedp.EmulateViewport(to.width, to.height, chromedp.EmulateMobile, chromedp.EmulateTouch))
}

// clashes lists the boxes that overlap or leave the screen, given a selector for more than the controls.
// What is scrolled out of sight does not count, and neither does what lies under a modal dialog.
const clashes = `((more, width, height) => {
	const scope = document.querySelector(":modal") ?? document;
	const boxOf = (element) => {
		let { left, top, right, bottom } = element.getBoundingClientRect();
		for (let outer = element.parentElement; outer; outer = outer.parentElement) {
			if (getComputedStyle(outer).overflowY === "visible" || outer === document.body) continue;
			const clip = outer.getBoundingClientRect();
			[top, bottom] = [Math.max(top, clip.top), Math.min(bottom, clip.bottom)];
		}
		return { element, left, top, right, bottom, name: element.id ? "#" + element.id : element.localName + " " + element.textContent.trim().split("\n")[0] };
	};
	const boxes = [...scope.querySelectorAll("a, button, input, label, select, summary" + (more && "," + more))]
		.filter((element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
		.map(boxOf)
		.filter((box) => box.bottom > box.top);
	const found = boxes.length ? [] : ["nothing is shown"];
	for (const [i, a] of boxes.entries()) {
		if (a.left < -1 || a.top < -1 || a.right > width + 1 || a.bottom > height + 1) found.push(a.name + " leaves the screen");
		for (const b of boxes.slice(i + 1)) {
			const across = Math.min(a.right, b.right) - Math.max(a.left, b.left), down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
			if (across > 1 && down > 1 && !a.element.contains(b.element)) found.push(a.name + " and " + b.name + " overlap");
		}
	}
	return found;
})(%q, %d, %d)`

// CheckLayout fails the test if, on any phone, a control covers another or leaves the screen. The selector
// adds to the links, buttons and fields whatever else must stay clear, such as a pedal or a scoreboard.
func CheckLayout(t *testing.T, page *browsertest.Page, state, selector string) {
	t.Helper()
	for _, phone := range phones {
		resize(page, phone)
		page.WaitFor(fmt.Sprintf(`matchMedia("(width: %dpx)").matches`, phone.width))
		for _, clash := range browsertest.Eval[[]string](page, fmt.Sprintf(clashes, selector, phone.width, phone.height)) {
			t.Errorf("%s, at %d by %d: %s", state, phone.width, phone.height, clash)
		}
		if folder := os.Getenv(shotsVariable); folder != "" {
			page.Do(`new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))`)
			page.Screenshot(filepath.Join(folder, fmt.Sprintf("%s %d.png", state, phone.width)))
		}
	}
	resize(page, phones[0])
}
