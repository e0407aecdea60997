package main

import (
	"testing"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/pagetest"
)

func TestThePageHoldsUp(t *testing.T) {
	t.Parallel()
	pagetest.Visit(t, pagetest.Game{Dir: "examples/shoal", Flags: []string{"--bots", "12"}}, func(page *browsertest.Page) {
		const parts, name = "#top, #minimap, #menu, #stamina", "深い海をゆっくり泳ぐ小さな魚たち"
		page.Do(`import("./main.js").then((main) => main.joined).then((client) => void (window.client = client))`)
		page.WaitFor(`document.querySelectorAll("#standings li").length === 10 && !document.getElementById("menu").getAnimations().length`)
		pagetest.CheckLayout(t, page, "shoal's menu", parts)

		page.Click("#name")
		pagetest.Repeat(page, 'w') // held since before the box had the focus
		page.Type("a")
		pagetest.Repeat(page, 'a')
		if typed := browsertest.Eval[string](page, `document.getElementById("name").value`); typed != "aa" {
			t.Errorf("the name is %q, want aa", typed)
		}
		page.Type("\b\b" + name + "!\n") // the box is full before the last
		page.WaitFor(shows("#standings .name", name) + ` && document.getElementById("menu").hidden`)
		pagetest.CheckLayout(t, page, "shoal", parts)
		pagetest.HoldAndLeave(page, "KeyD", "input.steer.x > 0")

		// The page is shown a death at the hands of someone who has since left.
		page.Do(`{
			const world = client.world.bind(client), players = structuredClone(world().players);
			Object.assign(players.get(client.seat).life, { peak: 12, killer: 99, killerName: "Ann" });
			client.world = () => ({ ...world(), players, schools: new Map() });
			document.getElementById("menu").hidden = true; // in case a real death came first
		}; 0`)
		page.WaitFor(shows("#fate", "Eaten by Ann") + ` && !document.getElementById("menu").getAnimations().length`)
		pagetest.CheckLayout(t, page, "shoal's game over", parts)
	})
}
