package devserver

import "testing"

func TestATraceKeepsTheGamesCallsOnLinesOfTheirOwn(t *testing.T) {
	const report = "it stopped\npanic: no \x1b[2Jhat\n\ngoroutine 7 [running]:\n" +
		"runtime/debug.Stack()\n\t/go/src/runtime/debug/stack.go:26 +0x5e\n" +
		"panic({0x1, 0x2?})\n\t/go/src/runtime/panic.go:783 +0x132\n" +
		"engine.example/tickwire.(*Table[...]).Add(0xc0, {0x1, 0x2})\n\t/engine/table.go:80 +0x1\n" +
		"example.com/rink/game.dress(...)\n\t/home/a café/game/hat.go:12\n" +
		"example.com/rink/game.step(0xc0, 0xc1)\n\t/home/a café/game/game.go:45 +0x3f\n" +
		"engine.example/tickwire/internal/state/sim.(*Sim).Step(0xc0)\n\t/engine/internal/state/sim/sim.go:9 +0x1\n" +
		"created by sync.(*WaitGroup).Go in goroutine 1\n\t/go/src/sync/waitgroup.go:237 +0x73\n"
	const want = "it stopped\npanic: no [2Jhat\n" +
		"    at tickwire.(*Table[...]).Add (/engine/table.go:80)\n" +
		"    at game.dress (game/hat.go:12)\n" +
		"    at game.step (game/game.go:45)"
	if got := readable(report, "/home/a café", "/home/a café"); got != want {
		t.Errorf("got:\n%s", got)
	}
}
