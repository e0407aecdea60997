package main

import (
	"fmt"
	"testing"

	"github.com/tickwire/tickwire/examples/outpost/game"
	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/pagetest"
)

func TestThePageHoldsUp(t *testing.T) {
	t.Parallel()
	pagetest.Visit(t, pagetest.Game{Dir: "examples/outpost", Flags: []string{"--bots", "9"}}, func(page *browsertest.Page) {
		const parts = "header, #feed li, #stick, #vitals, #arms"
		page.WaitFor(`client.latest().scores.size === 10 && document.getElementById("health").textContent`)
		pagetest.CheckLayout(t, page, "outpost", parts)
		pagetest.HoldAndLeave(page, "KeyW", "input.move.y > 0")

		// The page is shown the end of a match, which would take minutes to play.
		page.Do(fmt.Sprintf(`{
			const world = client.world.bind(client);
			client.world = () => ({ ...world(), match: { ...world().match, phase: %d } });
		}; 0`, game.MatchOver))
		page.WaitFor(`document.getElementById("rematch").checkVisibility()`)
		pagetest.CheckLayout(t, page, "outpost's result", parts+", #scores")
	})
}
