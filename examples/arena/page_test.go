package main

import (
	"testing"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/pagetest"
)

func TestThePageHoldsUp(t *testing.T) {
	t.Parallel()
	pagetest.Visit(t, pagetest.Game{Dir: "examples/arena", Flags: []string{"--bots", "5"}}, func(page *browsertest.Page) {
		const cards = ".card, #thumbs"
		page.WaitFor(`document.querySelectorAll("#scores tr").length === 6`)
		pagetest.CheckLayout(t, page, "arena", cards)
		page.Click("summary")
		pagetest.CheckLayout(t, page, "arena's panel", cards)
		pagetest.HoldAndLeave(page, "KeyD", "input.move.x > 0")
	})
}
