package e2e

import (
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
)

const noHat = `panic("no hat")`

// plantPanics has the step panic in a page that predicts a move to the left, and on a server that sees one to the right.
func (s shell) plantPanics() {
	const loop = "for _, p := range f.Players() {"
	s.edit("game/game.go", loop, loop+" if x := p.Input.Move.X; x == -fixed.One && !f.Complete() || x == fixed.One && f.Complete() { "+noHat+" }")
}

// panicsShow sets off both.
func panicsShow(game shell, dev *server, page *browsertest.Page) {
	before, _, _ := strings.Cut(game.read("game/game.go"), noHat)
	place := fmt.Sprintf(`game/game.go:%d`, 1+strings.Count(before, "\n"))
	for _, c := range []struct{ key, where string }{{"ArrowLeft", "In the browser"}, {"ArrowRight", "On the server"}} {
		page.Reload()
		awaitPrediction(page)
		page.KeyDown(c.key)
		awaitProblem(page, c.where)
		page.KeyUp(c.key)
		awaitProblem(page, "panic: no hat\n    at game.step ("+place+")")
		dev.await(c.where + `.*\npanic: no hat\n    at game.step \(` + place + `\)\n`)
	}
}
