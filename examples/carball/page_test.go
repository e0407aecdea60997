package main

import (
	"fmt"
	"testing"

	"github.com/tickwire/tickwire/examples/carball/game"
	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/pagetest"
)

func TestThePageHoldsUp(t *testing.T) {
	t.Parallel()
	pagetest.Visit(t, pagetest.Game{Dir: "examples/carball"}, func(page *browsertest.Page) {
		const parts = "#scoreboard, #ping, #notes p, #touch div"
		page.WaitFor(`document.body.classList.contains("driving")`)
		pagetest.HoldAndLeave(page, "KeyW", "input.throttle > 0")

		// The page is shown a wish that cannot be met, as if the other team were full.
		page.Do(fmt.Sprintf(`{
			const world = client.world.bind(client), players = new Map([[1, { seat: 1, wish: %d }]]);
			client.world = () => ({ ...world(), players });
		}; 0`, game.BlueTeam))
		page.WaitFor(text("status"))
		page.Click("#tilt")
		page.WaitFor(text("no-tilt") + `.startsWith("No tilt sensor")`)
		pagetest.CheckLayout(t, page, "carball", parts)

		// An iPad on its side, whose screen counts that as no turn, and whose sensor as a quarter.
		page.Do(`Object.defineProperty(screen.orientation, "angle", { value: 0 });
			Object.defineProperty(window, "orientation", { value: 90 });
			dispatchEvent(new DeviceOrientationEvent("deviceorientation", { beta: 12, gamma: -45 }))`)
		page.WaitFor(`Math.abs(input.steer - 0.5) < 0.01`)

		page.Do(`delete client.world`)
		page.Click("#watch")
		page.WaitFor(text("status") + `.startsWith("Watching")`)
		pagetest.CheckLayout(t, page, "carball's spectator", parts)
	})
}
