package pagetest

import (
	"testing"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
)

// The examples visit their own pages. The starter cannot, since its tests are copied into new games.
func TestTheStartersPageHoldsUp(t *testing.T) {
	Visit(t, Game{Dir: "internal/tool/scaffold/starter"}, func(page *browsertest.Page) {
		page.WaitFor(`document.querySelector("output").value.startsWith("Skate")`)
		page.Do(`document.getElementById("how-it-is-made")?.remove()`) // only examples have that link
		CheckLayout(t, page, "the starter", "output")
	})
}
