package main

import (
	"strconv"
	"testing"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/examples/vale/game"
	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/pagetest"
)

// invite has a second hero ask the first to trade, and stay until the server stops.
func invite(t *testing.T, url string) {
	t.Helper()
	c, err := client.Join(t.Context(), game.Game, url, client.Options{Room: game.Overworld, Thin: true, Transport: client.WebSocket})
	if err == nil {
		err = c.Command(game.Invite{Whom: 1})
	}
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		defer c.Close()
		for c.Update() == nil {
			if c.Wait(t.Context()) != nil {
				return
			}
		}
	}()
}

func TestThePageHoldsUp(t *testing.T) {
	t.Parallel()
	pagetest.Visit(t, pagetest.Game{Dir: "examples/vale", Saves: true}, func(page *browsertest.Page) {
		const parts, name = ".panel, #lines li", "深い森をゆっくり歩く小さな旅人達"
		page.Do(`import("./main.js").then((main) => main.joined).then((client) => void (window.client = client))`)
		page.WaitFor(`document.getElementById("welcome").open`)
		pagetest.CheckLayout(t, page, "vale's welcome", "")
		page.Click("#new-name")
		page.Type(name + "\n")
		page.WaitFor(`document.getElementById("name").textContent === "` + name + `"`)

		page.Click("#open-chat")
		pagetest.Repeat(page, 'w') // held since before the box had the focus
		page.Type("hello\n")
		page.WaitFor(`document.querySelector("#lines li").textContent === "` + name + ` hello"`)
		invite(t, browsertest.Eval[string](page, "location.href"))
		page.WaitFor(`document.getElementById("invite").classList.contains("calling")`)
		page.Do(`Object.defineProperty(document.getElementById("compass"), "hidden", { set() {} }).removeAttribute("hidden")`)
		pagetest.CheckLayout(t, page, "vale", parts)
		page.Click("#open-chat")
		pagetest.CheckLayout(t, page, "vale's chat", parts)
		page.Type("\n")

		page.Click("#open-craft")
		pagetest.CheckLayout(t, page, "vale's recipes", parts)
		page.Click("#open-craft")
		page.Click("#invite")
		page.WaitFor(`document.getElementById("trade").checkVisibility()`)
		page.Click("#bag button")
		page.WaitFor(`document.querySelector("#mine div")`)
		page.Do(`{
			const row = document.querySelector("#mine div");
			for (let i = 1; i < ` + strconv.Itoa(game.OfferSize) + `; i++) row.after(row.cloneNode(true));
		}`)
		pagetest.CheckLayout(t, page, "vale's trade", parts)
		pagetest.HoldAndLeave(page, "KeyD", "input.move.x > 0")
	})
}
