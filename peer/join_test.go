package peer_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/save/replay"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/testing/games/yard"
	"github.com/tickwire/tickwire/peer"
	"github.com/tickwire/tickwire/server"
)

func quick(seats int, edit func(*peer.Options)) peer.Options {
	return with(bot, func(o *peer.Options) {
		o.Quick.Seats = seats
		if edit != nil {
			edit(o)
		}
	})
}

func TestPeersFromAQuickMatchPlayDirectlyAndOutliveTheServer(t *testing.T) {
	p, g := newParty(t), yardGame()
	srv, url := p.serve(g, serverOptions{})
	a, b := p.add(peer.Join(p.ctx, g, url, quick(2, nil))), p.add(peer.Join(p.ctx, g, url, quick(2, nil)))
	p.until("the path is direct", direct(1, a, b))
	p.play(a, b)
	closed := make(chan error, 1)
	go func() { closed <- srv.Close() }()
	p.until("the server has closed", func() bool { return len(closed) > 0 })
	p.play(a, b)
}

func TestPeersPlayThroughTheRelayOnEveryTransport(t *testing.T) {
	p, g := newParty(t), yardGame()
	srv, url := p.serve(g, serverOptions{})
	for _, transport := range []client.Transport{client.WebSocket, client.UDP, client.WebTransport} {
		p.add(peer.Join(p.ctx, g, url, quick(3, func(o *peer.Options) {
			o.Transport, o.RelayOnly, o.Quick.Mode = transport, transport != client.UDP, tickwire.ModeLockstep
		})))
	}
	p.play(p.players...)
	if members := p.players[1].Members(); len(members) != 2 || members[0].Direct || members[1].Direct {
		t.Errorf("the one that would take a direct path knows %+v", members)
	}
	p.until("the server has counted the packets, and knows the seats", func() bool {
		room := srv.Stats(p.ctx).Rooms[0]
		return room.Sent["relay"].Messages >= 6*30/2 && len(room.Players) == 3 && room.Players[2].Seat == 3
	})
}

func TestAPrivateRoomIsJoinedByCodeWatchedWhenFullAndRejoined(t *testing.T) {
	p, g := newParty(t), yardGame()
	srv, url := p.serve(g, serverOptions{})
	room, err := client.Matchmaker{URL: url}.CreatePrivate(p.ctx, tickwire.Settings{Mode: tickwire.ModeRollback, Seats: 2})
	must(t, err)
	byCode := with(bot, func(o *peer.Options) { o.Code = strings.ToLower(room.Code) })
	a := p.add(peer.Join(p.ctx, g, url, with(bot, func(o *peer.Options) { o.Room = room.ID })))
	b := p.add(peer.Join(p.ctx, g, url, byCode))
	p.play(a, b)
	if _, err := peer.Join(p.ctx, g, url, byCode); !errors.Is(err, tickwire.ErrRoomFull) {
		t.Errorf("a third player got %v", err)
	}
	watcher := p.add(peer.Join(p.ctx, g, url, with(byCode, func(o *peer.Options) { o.Spectate = true })))
	p.play(a, b, watcher)

	b.stalled = true
	again := p.add(peer.Join(p.ctx, g, url, with(bot, func(o *peer.Options) { o.Room, o.Resume = b.Room(), b.ResumeToken() })))
	p.until("it has its seat again", func() bool { return again.Seat() == 2 })
	p.play(a, again, watcher)
	p.close(a)
	p.close(again)
	p.until("the room has closed", func() bool { return len(srv.Stats(p.ctx).Rooms) == 0 && watcher.err != nil })
}

func TestAMatchIsPausedSavedAndLoadedInAPrivateRoom(t *testing.T) {
	p, g := newParty(t), yardGame()
	_, url := p.serve(g, serverOptions{Peers: server.Peers{Referee: true}}) // who must hold up neither match
	a, b := p.add(peer.Join(p.ctx, g, url, quick(2, nil))), p.add(peer.Join(p.ctx, g, url, quick(2, nil)))
	p.play(a, b)
	must(t, b.SetPaused(true))
	p.until("both have stopped", func() bool { return a.PausedBy() == b.Seat() && b.PausedBy() == b.Seat() })
	save, err := b.Save()
	must(t, err)
	a.stalled, b.stalled = true, true

	_, damaged := peer.Join(p.ctx, g, url, quick(2, func(o *peer.Options) { o.Load = save[:len(save)-1] }))
	_, public := peer.Join(p.ctx, g, url, quick(3, func(o *peer.Options) { o.Load = save }))
	if !errors.Is(damaged, peer.ErrBadSave) || !errors.Is(public, tickwire.ErrUnauthorized) {
		t.Errorf("a damaged save gave %v, and a public room %v", damaged, public)
	}
	room, err := client.Matchmaker{URL: url}.CreatePrivate(p.ctx, tickwire.Settings{Mode: tickwire.ModeLockstep})
	must(t, err)
	loader := p.add(peer.Join(p.ctx, g, url, with(bot, func(o *peer.Options) { o.Room, o.Load = room.ID, save })))
	friend := p.add(peer.Join(p.ctx, g, url, with(bot, func(o *peer.Options) { o.Code = room.Code })))
	p.until("it has been loaded", loader.Started)
	if loader.tick != b.tick || loader.Hash() != a.Hash() || loader.Seat() != b.Seat() {
		t.Errorf("it starts on tick %d in seat %d, and was saved on tick %d in seat %d", loader.tick, loader.Seat(), b.tick, b.Seat())
	}
	p.play(loader, friend)
}

func TestASaveForAMatchThatHasStartedIsRefused(t *testing.T) {
	p, g := newParty(t), yardGame()
	_, url := p.serve(g, serverOptions{})
	room, err := client.Matchmaker{URL: url}.CreatePrivate(p.ctx, tickwire.Settings{Mode: tickwire.ModeLockstep, Seats: 2, Bots: 1})
	must(t, err)
	first := p.add(peer.Join(p.ctx, g, url, peer.Options{Room: room.ID}))
	p.until("the match is under way", func() bool { return first.tick > 0 })
	save, err := first.Save()
	must(t, err)
	if _, err := peer.Join(p.ctx, g, url, peer.Options{Code: room.Code, Load: save}); !errors.Is(err, tickwire.ErrLocked) {
		t.Errorf("loading gave %v", err)
	}
}

func TestBotsFillTheSeatsOfAQuickMatchAndGiveWayToALatecomer(t *testing.T) {
	p, g := newParty(t), yardGame()
	_, url := p.serve(g, serverOptions{})
	a := p.add(peer.Join(p.ctx, g, url, quick(3, func(o *peer.Options) { o.Quick.Bots = 2 })))
	must(t, a.AwaitStart(p.ctx))
	p.until("there are three walkers", func() bool { return a.Latest().Walkers.Len() == 3 })

	late := p.add(peer.Join(p.ctx, g, url, with(bot, func(o *peer.Options) { o.Room = a.Room() })))
	p.until("the latecomer has a seat", func() bool { return late.Seat() != 0 })
	if late.Seat() > 3 {
		t.Errorf("the latecomer got seat %d in a room of three", late.Seat())
	}
}

func TestAQuickMatchPassesOverARoomWhoseOnlyPlayerHasVanished(t *testing.T) {
	p, g := newParty(t), yardGame()
	_, url := p.serve(g, serverOptions{})
	withBot := quick(2, func(o *peer.Options) { o.Quick.Bots = 1 })
	gone := p.add(peer.Join(p.ctx, g, url, withBot))
	must(t, gone.AwaitStart(p.ctx))
	gone.stalled = true
	lobby := client.Matchmaker{URL: url}
	p.until("its room is listed as locked", func() bool {
		time.Sleep(time.Second / 2) // the list has a rate limit
		page, err := lobby.List(p.ctx, client.Filter{Mode: tickwire.ModeRollback})
		must(t, err)
		return page.Rooms[0].Locked
	})

	next := p.add(peer.Join(p.ctx, g, url, withBot))
	if next.Room() == gone.Room() {
		t.Fatal("a newcomer was sent to wait for a state that nobody will give")
	}
	must(t, next.AwaitStart(p.ctx))
}

func TestTheRefereeReportsTheTrueResultThoughThePlayersAgreeOnAnother(t *testing.T) {
	p, folder := newParty(t), t.TempDir()
	verdict := make(chan string, 1)
	options := serverOptions{Peers: server.Peers{Referee: true}, Record: folder}
	options.Auth = func(_ *http.Request, token string) (server.Identity, error) { return server.Identity{User: token}, nil }
	describe := func(r *server.Room[yard.World, yard.Input], result any) string {
		return fmt.Sprintln(result.(yard.Note).N, r.World().Sum, r.Identity(1).User, r.Identity(2).User, r.Identity(3).Bot, r.Info().Mode)
	}
	options.Hooks.End = func(r *server.Room[yard.World, yard.Input], result any) { verdict <- describe(r, result) }
	kept := make(chan string, 1)
	options.State, options.Result = t.TempDir(), func(_ context.Context, r server.Result[yard.World, yard.Input]) error {
		kept <- describe(r.Room, r.Value)
		return nil
	}
	srv, url := p.serve(yardGame(), options)
	var claimed any
	for _, user := range []string{"ann", "bob"} {
		p.add(peer.Join(p.ctx, faulty(), url, quick(3, func(o *peer.Options) {
			o.Token, o.Quick.Bots, o.OnEnd = user, 1, func(result any) { claimed = result }
		})))
	}
	p.play(p.players...)
	must(t, p.players[0].Command(yard.Add{N: 120}))
	p.until("there is a verdict", func() bool { return len(verdict) > 0 && len(kept) > 0 && claimed != nil })
	if got := <-verdict; got != "120 120 ann bob true rollback\n" || got != <-kept || claimed.(yard.Note).N != 170 {
		t.Errorf("the referee says %q, and the players %v", got, claimed)
	}

	p.closeAll()
	must(t, srv.Close())
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	if len(files) != 1 {
		t.Fatalf("the server recorded %v", files)
	}
	data, err := os.ReadFile(files[0])
	must(t, err)
	file, err := replay.Open(data)
	must(t, err)
	rules, err := sim.Compile(yardGame())
	must(t, err)
	recorded, err := replay.NewPlayer(rules, file)
	must(t, err)
	must(t, recorded.Verify())
	if recorded.Sim.World.(*yard.World).Sum != 120 {
		t.Errorf("the replay ends with a sum of %d", recorded.Sim.World.(*yard.World).Sum)
	}
}

func TestAPanicInTheRefereeLeavesThePlayersPlaying(t *testing.T) {
	p, broken := newParty(t), yardGame()
	reached := make(chan struct{})
	broken.Step = func(*yard.World, *yard.Frame) {
		close(reached)
		panic("only on the server")
	}
	_, url := p.serve(broken, serverOptions{Peers: server.Peers{Referee: true}})
	relayed := quick(2, func(o *peer.Options) { o.RelayOnly = true })
	a, b := p.add(peer.Join(p.ctx, yardGame(), url, relayed)), p.add(peer.Join(p.ctx, yardGame(), url, relayed))
	p.until("the referee has panicked", func() bool {
		select {
		case <-reached:
			return true
		default:
			return false
		}
	})
	p.play(a, b)
}

func TestTheWrongSortOfRoomIsRefusedByName(t *testing.T) {
	p, g := newParty(t), yardGame()
	_, url := p.serve(g, serverOptions{})
	a := p.add(peer.Join(p.ctx, g, url, bot))
	c, err := client.Join(p.ctx, g, url, client.Options{Room: "served"})
	must(t, err)
	defer c.Close()

	_, asClient := client.Join(p.ctx, g, url, client.Options{Room: a.Room()})
	_, asPeer := peer.Join(p.ctx, g, url, peer.Options{Room: "served"})
	_, watching := peer.Join(p.ctx, g, url, peer.Options{Room: "served", Spectate: true})
	_, nowhere := peer.Join(p.ctx, g, url, peer.Options{Room: "none", Spectate: true})
	for want, err := range map[string]error{
		"join it as a peer": asClient, "join it as a client": asPeer, "takes no spectators": watching, "not found": nowhere,
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, which does not say %q", err, want)
		}
	}
}

func TestAServerRefusesBadSettingsForPeers(t *testing.T) {
	for want, peers := range map[string]server.Peers{
		"needs a URL":       {ICE: []server.ICEServer{{URL: "http://a.test"}}},
		"needs a username":  {ICE: []server.ICEServer{{URL: "turn:a.test"}}},
		"at most 512 bytes": {ICE: []server.ICEServer{{URL: "stun:" + strings.Repeat("a", 512)}}},
		"8 ICE servers":     {ICE: make([]server.ICEServer, 9)},
		"input delay of 0":  {InputDelay: -1},
	} {
		if _, err := server.New(yardGame(), serverOptions{Peers: peers}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, which does not say %q", err, want)
		}
	}
}
