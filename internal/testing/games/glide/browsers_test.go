//go:build unix

package main

import (
	"fmt"
	"testing"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/demotest"
)

// A browser is one of three that play together.
type browser struct {
	*browsertest.Puppet
	webRTC bool
}

type browsers []browser

func TestEveryBrowser(t *testing.T) {
	url := demotest.Start(t, "internal/testing/games/glide")
	all := browsers{
		{browsertest.StartPuppet(t, "Chromium", browsertest.Chromium, url), true},
		{browsertest.StartPuppet(t, "Firefox", browsertest.Firefox, url), true},
		{browsertest.StartPuppet(t, "WebKit", browsertest.WebKit, url), false},
	}
	all.waitFor("globalThis.play")
	all.playOnAServer(t)
	all.playAsPeers(t)
	all.tellCopiesFromReloads()
}

func (all browsers) do(js string) {
	for _, b := range all {
		b.Eval(js)
	}
}

func (all browsers) waitFor(condition string) {
	for _, b := range all {
		b.WaitFor(condition)
	}
}

// agree checks that an expression has one value in all of them.
func (all browsers) agree(t *testing.T, js string) {
	t.Helper()
	first := all[0].Eval(js)
	t.Logf("%s is %s", js, first)
	for _, b := range all[1:] {
		b.Expect(js, first)
	}
}

// finish has each player go their own way and honk, and then ends the match.
func (all browsers) finish(t *testing.T) {
	t.Helper()
	for i, b := range all {
		b.Eval(fmt.Sprintf(`client.setInput({ ...idle, move: { x: 1, y: %d / 4 }, badge: 2n ** 63n + %[1]dn, honk: true })`, i))
	}
	all.waitFor(`[1, 2, 3].every((seat) => client.latest().gliders.get(seat).pos.x > 130 && log.some((line) => line.startsWith("honk " + seat)))`)
	all[0].Eval(`client.command("Finish", {})`)
	all.waitFor(`log.includes("end well played")`)
	all.agree(t, `[1, 2, 3].map((seat) => client.latest().gliders.get(seat)).map((g) => [g.pos.x, g.pos.y, g.badge])`)
}

func (all browsers) playOnAServer(t *testing.T) {
	all.do(`play({ room: "served" }).then(keep); 0`)
	all.waitFor("client.world() && client.ticks().predicted > client.ticks().interpolated")
	for _, b := range all {
		b.Expect(`log.filter((line) => /handover|connection/.test(line))`, "")
		// Nothing can arrive while a script runs, so movement within one is the client's own work.
		b.Expect(`(() => {
			const x = (world) => world.gliders.get(client.seat).pos.x;
			client.setInput({ ...idle, move: { x: 1, y: 0 } });
			for (const end = performance.now() + 1000; performance.now() < end && x(client.world()) === 100; );
			return [x(client.world()) > 100, x(client.latest())];
		})()`, "true,100")
	}
	all.finish(t)

	firefox, webKit := all[1], all[2]
	webKit.Expect("client.stats().transport", "ws")
	if firefox.Eval("client.stats().transport") != "webtransport" { // on a busy machine WebSocket may win the race
		firefox.Expect(`play({ transport: "webtransport" }).then((c) => (c.close(), c.stats().transport))`, "webtransport")
	}
}

func (all browsers) playAsPeers(t *testing.T) {
	all.do(`log.length = 0; delete globalThis.client;
		new Matchmaker().quick({ mode: "rollback", seats: 3 }).then((room) => void playPeer(room.id).then(keep))`)
	all.waitFor("client.world().gliders.size === 3")
	for _, b := range all {
		direct := 0
		if b.webRTC {
			direct = 1 // the other that has it; the relay carries the rest
		}
		b.WaitFor(fmt.Sprint("client.members().filter((member) => member.direct).length === ", direct))
	}

	// A copy of a player's tab is a stranger to the room, which is full.
	all[0].Eval("top.copy = open(location.href)")
	all[0].WaitFor("top.copy.playPeer")
	all[0].Expect("top.copy.playPeer(client.room).catch(({ code }) => code === Code.RoomFull).finally(() => top.copy.close())", "true")

	all.finish(t)
	all.agree(t, "[client.latestTick(), client.hash()]")
}

func (all browsers) tellCopiesFromReloads() {
	for i, b := range all {
		wasm := "game.wasm"
		if i > 0 {
			wasm = "absent.wasm" // the thin client does as well, and compiling takes these seconds
		}
		join := fmt.Sprintf(`play({ room: "tabs %d", wasm: %q }).then(keep).then((c) => [c.seat, c.resumed])`, i, wasm)
		b.Expect(join, "1,false")
		b.Eval(`log.length = 0; top.copy = open(location.href)`)
		b.WaitFor("top.copy.play")
		b.Expect("top.copy.eval(`"+join+"`)", "2,false")
		b.Expect(`log.filter((line) => line.startsWith("close"))`, "")

		// Each keeps its own seat through a reload.
		b.Eval(`delete top.copy.play; top.copy.location.reload(); delete globalThis.play; location.reload()`)
		b.WaitFor("top.copy.play && globalThis.play")
		b.Expect(join, "1,true")
		b.Expect("top.copy.eval(`"+join+"`)", "2,true")
		b.Eval("top.copy.close(); client.close()")
	}
}
