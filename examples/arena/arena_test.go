package main

import (
	"fmt"
	"testing"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/demotest"
)

// watchPress answers the next key press, after the page has. It keeps drawing without returning to
// the event loop, so nothing from the network can reach the page, however slow the machine is.
const watchPress = `globalThis.pressed = new Promise((resolve) => addEventListener("keydown", () => {
	const y = (world) => world.fighters.get(client.seat).pos.y;
	const drawn = y(client.world()), server = y(client.latest());
	for (const end = performance.now() + 500; performance.now() < end && y(client.world()) < drawn + 1; );
	resolve({ drawn: y(client.world()) - drawn, server: y(client.latest()) - server });
}, { once: true })); 0`

// atRest holds once the picture and the server agree that the player is standing still.
const atRest = `[client.world(), client.latest()].every((world) => {
	const me = world.fighters.get(client.seat);
	return me.health > 0 && me.vel.y === 0;
})`

func TestThePlayerMovesBeforeTheServerCanReply(t *testing.T) {
	t.Parallel()
	url := demotest.Start(t, "arena")
	browser := browsertest.Start(t, "--mute-audio")
	for _, transport := range []string{"ws", "webtransport"} {
		page := browser.Open(url + "?link=far&overlay&room=" + transport + "&transport=" + transport)
		page.Viewport(640, 400)
		page.WaitFor(`client.stats().rtt > 100 && ` + atRest)
		if got := browsertest.Eval[string](page, `client.stats().transport`); got != transport {
			t.Fatalf("asked for %s, and got %s", transport, got)
		}
		page.WaitFor(`document.querySelector(".tickwire-overlay").textContent.includes("ping")`)
		start := browsertest.Eval[float64](page, `client.latest().fighters.get(client.seat).pos.y`)

		// A frame that takes over a second stops the prediction until the next snapshot, so try again.
		var moved struct{ Drawn, Server float64 }
		for try := 0; try < 3 && moved.Drawn < 1; try++ {
			page.KeyUp("KeyS")
			page.WaitFor(atRest)
			page.Do(watchPress)
			page.KeyDown("KeyS")
			moved = browsertest.Eval[struct{ Drawn, Server float64 }](page, `pressed`)
		}
		if moved.Drawn < 1 || moved.Server != 0 {
			t.Errorf("over %s the picture moved by %v, and the newest snapshot by %v", transport, moved.Drawn, moved.Server)
		}
		page.WaitFor(fmt.Sprintf(`client.latest().fighters.get(client.seat).pos.y > %v`, start))
		page.Close()
	}
}

func TestThePanelAndTheWeaponsWork(t *testing.T) {
	t.Parallel()
	page := browsertest.Open(t, demotest.Start(t, "arena"))
	page.Viewport(640, 400)
	page.WaitFor(`document.querySelector("#ammo-count").value === "40" && document.querySelector("#scores .own")`)
	page.Do(`client.handover`) // only the full client predicts
	page.Do(`globalThis.heard = [];
		for (const name of ["Fired", "Railed"]) client.onEvent(name, (_, predicted) => heard.push(name + (predicted ? " predicted" : " happened")))`)

	page.MouseDown(320, 120)
	page.WaitFor(`heard.includes("Fired predicted")`)
	page.MouseUp(320, 120)
	page.WaitFor(`document.querySelector("#ammo-count").value < 40`)

	page.Click("summary")
	page.Click("#prediction")
	page.Click("#ghosts")
	page.Click(`label:has([value="far"])`)
	page.KeyDown("Space")
	page.WaitFor(`heard.includes("Railed happened") && client.stats().rtt > 100`)
	if browsertest.Eval[bool](page, `heard.includes("Railed predicted")`) {
		t.Error("a shot was predicted with prediction switched off")
	}
}
