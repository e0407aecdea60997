package main

import (
	"strconv"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/demotest"
)

const (
	width, height = 480, 320
	hostile       = "<script>x()<b>"
)

// open loads the page, and gives the test's scripts its client and the player's school.
func open(t *testing.T, url string) *browsertest.Page {
	page := browsertest.Start(t, "--mute-audio").Open("about:blank")
	page.Viewport(width, height)
	page.Navigate(url)
	page.DrawEvery(100 * time.Millisecond)
	page.Do(`import("./main.js").then((main) => main.joined).then((client) => {
		window.client = client;
		window.mine = () => client.latest().schools.get(client.seat);
	})`)
	return page
}

func dive(page *browsertest.Page, name string) {
	page.WaitFor(`document.activeElement.id === "name"`)
	page.Type(name + "\n")
	page.WaitFor(`document.getElementById("menu").hidden && mine()`)
}

// shows is true if an element that the selector finds holds exactly some text.
func shows(selector, text string) string {
	return `[...document.querySelectorAll("` + selector + `")].some((e) => e.textContent === ` +
		strconv.Quote(text) + `)`
}

func TestTwoBrowsersPlay(t *testing.T) {
	url := demotest.Start(t, "shoal")
	ann := open(t, url)
	dive(ann, hostile)

	// Until he dives in, Bob watches the leader.
	bob := open(t, url)
	seat := strconv.Itoa(browsertest.Eval[int](ann, "client.seat"))
	bob.WaitFor(`[...client.latest().fish.values()].some((fish) => fish.owner === ` + seat + `)`)
	bob.WaitFor(shows("#labels div", hostile))
	bob.WaitFor(shows("#standings .name", hostile))
	if browsertest.Eval[bool](bob, `!!document.querySelector("body script, #labels b, #standings b")`) {
		t.Error("a name became markup")
	}
	dive(bob, "Bob")
	ann.WaitFor(shows("#standings .name", "Bob"))
	bob.Close()

	// The mouse steers, and so do the keys.
	ann.Do(`window.from = { ...mine().pos }`)
	west := browsertest.Eval[bool](ann, `from.x > 0`) // toward the middle, where there is room
	if west {
		ann.MouseMove(10, height/2)
		ann.WaitFor(`mine().pos.x < from.x - 10 && Math.cos(mine().heading) < -0.9`)
	} else {
		ann.MouseMove(width-10, height/2)
		ann.WaitFor(`mine().pos.x > from.x + 10 && Math.cos(mine().heading) > 0.9`)
	}
	ann.KeyDown("KeyW")
	ann.WaitFor(`Math.sin(mine().heading) > 0.9`)
	ann.KeyUp("KeyW")

	// Pointing at the nearest food until the score shows that it was eaten.
	ann.Do(`window.before = mine().score;
		setInterval(() => {
			const { x, y } = mine().pos;
			const gap = (food) => Math.hypot(food.pos.x - x, food.pos.y - y);
			const [food] = [...client.latest().food.values()].sort((a, b) => gap(a) - gap(b));
			const to = food?.pos ?? { x: 0, y: 0 };
			dispatchEvent(new PointerEvent("pointermove", {
				pointerType: "mouse",
				clientX: innerWidth / 2 + (to.x - x) * 8,
				clientY: innerHeight / 2 - (to.y - y) * 8,
			}));
		}, 100)`)
	ann.WaitFor(`Number(document.getElementById("score").textContent) > before`)
}
