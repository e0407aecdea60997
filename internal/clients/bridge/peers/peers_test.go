package peers

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/examples/duel/game"
	"github.com/tickwire/tickwire/internal/clients/bridge"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/p2p/hub"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/testing/games/zoo"
	"github.com/tickwire/tickwire/internal/transport"
	"github.com/tickwire/tickwire/internal/transport/pipe"
)

// The numbers of a page's sockets.
const toHub, toPeer = 1, 2

type notice struct {
	kind bridge.Kind
	a, b uint32
	body string
}

// A page does what a browser does, in virtual time.
type page struct {
	*bridge.Bridge
	peer  *Bridge
	hub   transport.Conn
	other *page
	heard []notice
	inbox []string // from the direct path
}

func (p *page) put(data string) uint32 { return uint32(copy(p.Buffer(uint32(len(data))), data)) }

func (p *page) read(size uint32) (last notice) {
	word := binary.LittleEndian.Uint32
	for data := p.Buffer(0)[:size]; len(data) > 0; {
		body := data[bridge.HeaderSize:][:word(data[12:])]
		last = notice{bridge.Kind(word(data)), word(data[4:]), word(data[8:]), string(body)}
		data = data[bridge.HeaderSize+(len(body)+bridge.Align-1)/bridge.Align*bridge.Align:]
		switch {
		case last.kind != bridge.Transmit:
			p.heard = append(p.heard, last)
		case last.a == toHub:
			_ = p.hub.Send([]byte(last.body))
		default:
			p.other.inbox = append(p.other.inbox, last.body)
		}
	}
	return last
}

func (p *page) find(kind bridge.Kind) int {
	return slices.IndexFunc(p.heard, func(n notice) bool { return n.kind == kind })
}

// direct reports the last figure in the answer about the other peer.
func (p *page) direct() bool {
	body := p.read(p.peer.Peers()).body
	return math.Float64frombits(binary.LittleEndian.Uint64([]byte(body[3*bridge.Align:]))) == 1
}

// A match is two pages and their hub.
type match struct {
	room  *hub.Room
	pages [2]*page
	ms    float64
}

func (m *match) now() time.Time { return time.UnixMilli(int64(m.ms)) }

func newMatch() *match {
	rules, _ := sim.Compile(game.Game)
	config, _ := rules.PackConfig(&game.Config{Stocks: 1, Seconds: 1})
	terms := mesh.Rollback(rules)
	terms.Players = 2
	m := &match{ms: 1, room: hub.NewRoom(hub.RoomOptions{
		ID: "dojo", Types: rules.Types, Seats: 2, Terms: terms, Config: config,
		Key: func(mesh.ID, mesh.ID) hub.Key { return hub.Key{} },
	})}
	for i, user := range []string{"ann", "bob"} {
		p := &page{}
		p.Bridge = bridge.New(sim.MustCompile(game.Game))
		p.peer = New(p.Bridge, sim.MustCompile(game.Game))
		var far transport.Conn
		p.hub, far = pipe.Stream()
		p.read(p.peer.Peer(false, true, false, 0))
		p.read(p.Open(p.put("ticket"), toHub, false, uint32(transport.ClientLimits.Send), m.ms))
		p.read(p.Update(m.ms))
		p.hub.Flush(m.now(), nil)
		far.Receive(m.now()) // the Hello, which is the server's to read
		ice := []hub.ICEServer{{URL: "turn:localhost", Username: "ann", Credential: "secret"}}
		m.room.Attach(hub.Arrival{Conn: far, User: user, Resume: "again", ICE: ice}, m.now())
		m.pages[i] = p
	}
	m.pages[0].other, m.pages[1].other = m.pages[1], m.pages[0]
	return m
}

func (m *match) run(frames int) {
	for range frames {
		m.ms += 16
		_, _ = m.room.Advance(m.now()) // its end shows as notices
		for _, p := range m.pages {
			for msg, ok := p.hub.Receive(m.now()); ok; msg, ok = p.hub.Receive(m.now()) {
				p.read(p.Receive(p.put(string(msg.Data)), toHub, m.ms))
			}
			for _, packet := range p.inbox {
				p.read(p.Receive(p.put(packet), toPeer, m.ms))
			}
			p.inbox = nil
			p.read(p.Update(m.ms))
			p.hub.Flush(m.now(), nil)
		}
	}
}

func TestAPageIsToldEachThingBeforeItNeedsIt(t *testing.T) {
	m := newMatch()
	m.run(30)
	for _, p := range m.pages {
		last := -1
		for _, kind := range []bridge.Kind{bridge.Token, ICE, Welcome, Meet, bridge.Config, bridge.Seated, bridge.Ready} {
			if p.find(kind) <= last {
				t.Fatalf("kind %d is missing or early in %v", kind, p.heard)
			}
			last = p.find(kind)
		}
		if got := p.heard[p.find(ICE)].body; got != "turn:localhost\x00ann\x00secret\x00" {
			t.Errorf("the ICE server is %q", got)
		}
	}
}

func TestPagesSignalGoDirectAndEndAlike(t *testing.T) {
	m := newMatch()
	m.run(30)
	a, b := m.pages[0], m.pages[1]
	a.read(a.peer.Signal(a.put("an offer"), 2))
	m.run(3)
	if !slices.Contains(b.heard, notice{Signal, 1, 0, "an offer"}) || a.direct() {
		t.Fatalf("direct is %v, and the other page heard %v", a.direct(), b.heard)
	}
	a.read(a.peer.Direct(2, toPeer, m.ms))
	b.read(b.peer.Direct(1, toPeer, m.ms))
	m.run(30)
	if !a.direct() || !b.direct() {
		t.Error("the direct path is not in use")
	}

	m.run(600)
	if ours, theirs := a.read(a.peer.Hash()), b.read(b.peer.Hash()); ours != theirs || a.find(bridge.End) < 0 {
		t.Errorf("the hashes are %v and %v, after %v", ours, theirs, a.heard)
	}
	for _, socket := range []uint32{toHub, toPeer} {
		if !slices.ContainsFunc(a.heard, func(n notice) bool { return n.kind == bridge.HangUp && n.a == socket }) {
			t.Errorf("socket %d was left open", socket)
		}
	}
}

func TestAPageIsToldWhoSentAMessage(t *testing.T) {
	m := newMatch()
	m.run(30)
	_, msg, err := protocol.Encode(sim.MustCompile(game.Game).Types, protocol.Message, game.Result{})
	if err != nil {
		t.Fatal(err)
	}
	for i, p := range m.pages {
		p.read(p.Post(p.put(string(msg))))
		m.run(5)
		if at := p.other.find(bridge.Message); at < 0 || p.other.heard[at].b != uint32(i+1) {
			t.Errorf("of a message from seat %d, the other page heard %v", i+1, p.other.heard)
		}
	}
}

func TestHiddenStateIsRefusedUnlessAllowed(t *testing.T) {
	p := &page{}
	p.Bridge = bridge.New(sim.MustCompile(zoo.Game))
	p.peer = New(p.Bridge, sim.MustCompile(zoo.Game))
	if refusal := p.read(p.peer.Peer(false, true, false, 0)); !strings.Contains(refusal.body, "allowHidden") {
		t.Errorf("the answer is %v", refusal)
	}
	if refusal := p.read(p.peer.Peer(false, true, true, 0)); refusal.body != "" {
		t.Errorf("with hidden state allowed, the answer is %v", refusal)
	}
}

func TestAPagePausesAndSavesAndIsToldWhatIsNoSave(t *testing.T) {
	m := newMatch()
	m.run(30)
	a, b := m.pages[0], m.pages[1]
	b.read(b.peer.Pause(true))
	m.run(30)
	if by := a.read(a.peer.PausedBy()).body; math.Float64frombits(binary.LittleEndian.Uint64([]byte(by))) != 2 {
		t.Errorf("the match is paused by % x", by)
	}
	save := a.read(a.peer.Save())

	p := &page{}
	p.Bridge = bridge.New(sim.MustCompile(game.Game))
	p.peer = New(p.Bridge, sim.MustCompile(game.Game))
	if refusal := p.read(p.peer.Offer(p.put(save.body), 0)); save.kind != Saved || refusal.body != "" {
		t.Errorf("the save is of kind %d, and loading it gave %v", save.kind, refusal)
	}
	refusal := p.read(p.peer.Offer(p.put(save.body[:len(save.body)-1]), 0))
	if closing.Code(refusal.a) != closing.Malformed || refusal.body != "the save cannot be loaded: it is damaged or cut short" {
		t.Errorf("part of a save gave %v", refusal)
	}
}
