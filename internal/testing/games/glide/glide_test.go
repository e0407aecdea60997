package main

import (
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testing/browsertest"
	"github.com/tickwire/tickwire/internal/testing/demotest"
)

var transports = []string{"ws", "webtransport"}

// TestFullClient shares one build and one browser among its cases. Each plays in a room of its own.
func TestFullClient(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a game and starts Chromium")
	}
	url := demotest.Start(t, "internal/testing/games/glide")
	page := browsertest.Open(t, url)
	run := func(name string, test func(*player)) {
		t.Logf("case: %s", name)
		page.Do("globalThis.client?.close()")
		page.Navigate(url)
		page.WaitFor("globalThis.play")
		test(&player{t, page, name})
	}
	for _, transport := range transports {
		options := "transport: '" + transport + "'"
		run("prediction-"+transport, func(p *player) { p.movesBeforeTheServerAnswers(options, transport) })
		run("mail-"+transport, func(p *player) { p.exchangesEventsAndMail(options) })
		run("resume-"+transport, func(p *player) { p.resumes(options) })
		run("leave-"+transport, func(p *player) { p.leaves(options) })
	}
	run("fallback", (*player).fallsBackToWebSocket)
	run("overlay", (*player).showsTheOverlay)
	run("hidden", (*player).playsOnWithoutFrames)
	run("growth", (*player).survivesMemoryGrowth)
	run("bigint", (*player).keepsEveryBit)
	run("panic", (*player).showsAPanic)
	run("refusals", (*player).isRefusedClearly)
}

type player struct {
	*testing.T
	*browsertest.Page
	room string
}

// join makes the globals client, me (the drawn glider) and served (the server's).
func (p *player) join(options string) {
	p.Do(`play({ room: "` + p.room + `", ` + options + ` }).then((c) => {
		globalThis.client = c;
		globalThis.me = () => c.world().gliders.get(c.seat);
		globalThis.served = () => c.latest().gliders.get(c.seat);
	})`)
	p.WaitFor("me() && served()")
}

func (p *player) expect(js, want string) {
	p.Helper()
	if got := browsertest.Eval[string](p.Page, "(async () => String(await ("+js+")))()"); !strings.Contains(got, want) {
		p.Errorf("%s: %s is %q, want %q in it", p.room, js, got, want)
	}
}

func (p *player) waitForLog(entry string) {
	p.Helper()
	p.WaitFor("log.some((line) => line.startsWith('" + entry + "'))")
}

func (p *player) showsTheOverlay() {
	const line = `document.querySelector(".tickwire-overlay")`
	p.join("link: 'rtt=200ms'")
	p.Do("globalThis.hide = overlay(client)")
	p.WaitFor(`/^ping \d{3,} ms · loss [\d.]+% · lead \d{3,} ms · rollbacks \d+ · corrections \d+$/.test(` +
		`me() && ` + line + `.textContent)`)
	p.Do("client.close()")
	p.WaitFor(line + `.textContent === "disconnected"`)
	p.expect("(hide(), "+line+")", "null")
}

// Nothing can arrive while a script runs, so movement within one is the client's own work.
func (p *player) movesBeforeTheServerAnswers(options, transport string) {
	p.join(options + ", link: 'far'")
	p.WaitFor("client.ticks().predicted > client.ticks().interpolated && client.stats().rtt > 100")
	p.expect("client.stats().transport", transport)
	const push = `(() => {
		const start = me().pos.x;
		client.setInput({ ...idle, move: { x: 1, y: 0 } });
		for (const end = performance.now() + 500; performance.now() < end && me().pos.x === start; );
		return [me().pos.x > start, served().pos.x > start];
	})()`
	p.expect(push, "true,false")
	p.WaitFor("served().pos.x > client.world().rink.start")

	p.Do("client.setInput(idle); client.setSwitches({ prediction: false })")
	p.expect("(me(), client.ticks().predicted === client.ticks().interpolated)", "true")
}

func (p *player) exchangesEventsAndMail(options string) {
	p.join(options)
	p.Do(`client.command("Rename", { name: "Zoë" }); client.send("Chat", { lines: [{ text: "a" }, { text: "b" }] })`)
	p.WaitFor("me().name === 'Zoë'")
	p.waitForLog("chat a,b")
	p.WaitFor("client.ticks().predicted > client.ticks().interpolated")

	// A tap between two ticks. If the machine stalls just then it comes late, and is mispredicted.
	const clean = "press honk,honk 1 predicted true,confirm 1"
	for try := 0; try < 3 && !strings.Contains(browsertest.Eval[string](p.Page, "String(log)"), clean); try++ {
		p.Do("log.length = 0; client.setInput({ ...idle, honk: true }); client.setInput(idle)")
		p.WaitFor(`log.includes("confirm 1") || log.includes("honk 1 predicted false")`)
	}
	p.expect("log", clean)

	p.Do(`client.command("Finish", {})`)
	p.waitForLog("close")
	p.expect("log", "end well played,close ended")
	p.expect("[me().name, served().name]", "Zoë,Zoë")
	p.expect(`(async () => client.command("Finish", {}))().catch((reason) => reason.code === Code.Ended)`, "true")
}

func (p *player) resumes(options string) {
	// The page's newest socket, of either sort, is kept where the test can cut it.
	p.Do(`for (const name of ["WebSocket", "WebTransport"]) {
		globalThis[name] = class extends globalThis[name] {
			constructor(...args) { super(...args); globalThis.socket = this; }
		};
	}`)
	p.join(options)
	p.Do(`socket.close(socket instanceof WebSocket ? 4000 + Code.Lost : { closeCode: Code.Lost });
		client.command("Rename", { name: "meanwhile" })`)
	p.WaitFor("me().name === 'meanwhile'")
	p.expect("log", "connection false,connection true")

	p.Reload()
	p.WaitFor("globalThis.play")
	p.join(options)
	p.expect("[client.resumed, client.seat, me().name]", "true,1,meanwhile")
}

func (p *player) leaves(options string) {
	p.join(options)
	p.Do(`play({ room: "` + p.room + `", resume: false, link: "far", ` + options + ` }).then((c) => { globalThis.other = c })`)
	p.WaitFor("client.world().gliders.size === 2")
	p.Do("other.close()")
	p.WaitFor("client.world().gliders.size === 1")
	p.expect("log", "close left,leave 2")
}

func (p *player) fallsBackToWebSocket() {
	// A session that never opens is what blocked UDP looks like.
	p.Do(`globalThis.WebTransport = class {
		ready = new Promise(() => {});
		closed = this.ready;
		close() { globalThis.abandoned = true; }
	}`)
	p.join("")
	p.expect("[client.stats().transport, globalThis.abandoned]", "ws,true")
	p.Do("client.close(); delete globalThis.WebTransport")
	p.join("")
	p.expect("client.stats().transport", "ws")
}

// Timers are stopped as well, as they nearly are in a hidden tab.
func (p *player) playsOnWithoutFrames() {
	p.join("")
	p.Do("globalThis.setTimeout = () => {}; client.setInput({ ...idle, move: { x: 1, y: 0 } })")
	p.WaitFor("served().pos.x > 130")
}

func (p *player) survivesMemoryGrowth() {
	p.Do(`const instantiate = WebAssembly.instantiate;
		WebAssembly.instantiate = async (...args) => (globalThis.instance = await instantiate(...args))`)
	p.join("transport: 'ws'")
	p.Do(`globalThis.before = { glider: me(), memory: instance.exports.memory.buffer };
		client.command("Scatter", { count: 1000 })`)
	p.WaitFor("client.world().motes.size === 1000")
	p.expect("[before.memory.detached, me() === before.glider, me().pos.x]", "true,true,100")
	p.expect("Math.max(...client.world().motes.values().map((mote) => mote.number))", "999")
}

func (p *player) keepsEveryBit() {
	p.join("")
	for _, badge := range []string{"76561198000000001n", "18446744073709551615n", "4294967296n"} {
		p.Do("client.setInput({ ...idle, badge: " + badge + " })")
		p.WaitFor("me().badge === " + badge + " && served().badge === " + badge)
	}
}

func (p *player) showsAPanic() {
	p.join("")
	p.Do("client.setInput({ ...idle, crash: true })")
	p.waitForLog("close")
	p.expect("log", "close crashed: panic: the glider fell apart")
	p.expect("errors", "game.steer(")
	p.expect("errors", "glide/game/game.go:")
	p.expect("[errors.length, me().owner, client.stats().rtt]", "1,1,0") // the page may go on drawing
}

func (p *player) isRefusedClearly() {
	p.expect("refusal({}, '0123456789abcdef')", "with another schema")
	p.expect("refusal({ link: 'far' }, '0123456789abcdef')", "game.wasm has another schema than this page")
	p.expect("refusal({ wasm: 'absent.wasm' })", "absent.wasm: the server answered 404")
	p.expect("refusal({ link: 'moon' })", "moon")
	p.expect("refusal({ transport: 'udp' })", `transport is "ws" or "webtransport"`)

	// A Hello whose rules hash is altered stands for WebAssembly from another build.
	p.Do(`const send = WebSocket.prototype.send;
		WebSocket.prototype.send = function (message) {
			if (message[0] === 1 && message[10] >= 128) message[12] ^= 1;
			send.call(this, message);
		}`)
	p.expect("refusal({ transport: 'ws' })", "joined, but mismatch: the server runs")
}
