package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/netcode/room"
	"github.com/tickwire/tickwire/internal/p2p/hub"
	"github.com/tickwire/tickwire/internal/p2p/punch"
	"github.com/tickwire/tickwire/internal/serve/matchmaking"
)

// defaultStartAfter is long enough for friends who were told a code together to type it.
const defaultStartAfter = 10 * time.Second

// Peers configures the lockstep and rollback rooms. In those the server only introduces the players and
// relays for them, so no hook runs unless it is the referee.
type Peers struct {
	// Enabled lets clients ask for such rooms. The rest has no effect without it.
	Enabled bool
	// ICE lists up to 8 STUN and TURN servers for browsers. With none, browsers on different networks
	// seldom find each other, and use the relay. Native peers need none.
	ICE []ICEServer
	// TURNSecret is the secret that TURN servers share with this one, such as coturn's static-auth-secret.
	// For each in ICE that has no credentials, every player is given their own, which last a day.
	TURNSecret string
	// FetchICE, if set, is asked for the servers each time that a player connects, as for a provider whose
	// credentials expire. It has three seconds. If it fails, that is logged and the player gets ICE.
	FetchICE func(ctx context.Context, who Identity) ([]ICEServer, error)
	// Referee has the server run each match from the players' inputs, and call [Hooks.End] with the
	// result that it comes to itself. The hook's room has the last world and the players, and is closed.
	// A server with [Options.Record] is always the referee.
	Referee bool
	// StartAfter is how long two or more players wait for the next before they start without a full
	// room. The default is 10 seconds; with a negative time they wait until the first of them says so.
	StartAfter time.Duration

	// Window, if set, is how many ticks a rollback peer may run on guesses, up to 60.
	Window int
	// InputDelay, if set, holds every input back by this many ticks, up to 60. The default adapts.
	InputDelay int
	// Repair has peers that desync take the state of the largest group that agrees, and not stop.
	Repair bool
}

func (p Peers) tuning(resumeWindow time.Duration) hub.Tuning {
	return hub.Tuning{Window: p.Window, InputDelay: p.InputDelay, Repair: p.Repair, ResumeWindow: resumeWindow}
}

func (p Peers) check() error {
	return cmp.Or(checkICE(p.withCredentials("", time.Time{})), p.tuning(0).Check())
}

// newHub makes a room for a match between peers.
func (s *engine) newHub(info tickwire.RoomInfo, options room.Options) (hosted, error) {
	peers := &s.options.Peers
	terms := hub.Terms(s.rules, info.Mode == matchmaking.Rollback, peers.tuning(options.ResumeWindow))
	terms.Seed, terms.Players, terms.Bots = options.Setup.Seed, options.Seats-options.Bots, options.Bots
	// Whether to show hidden state to peers is for each of them to accept: the server holds it anyway.
	if err := hub.Playable(s.rules, terms, true); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "tickwire: "))
	}
	h := &hubRoom{iceFor: s.iceFor, options: options, inbox: room.NewInbox(options.Wake)}
	settings := hub.RoomOptions{
		ID: options.ID, Types: s.rules.Types, Seats: options.Seats, Terms: terms, Config: options.Setup.Config,
		StartAfter: cmp.Or(peers.StartAfter, defaultStartAfter), IdleTimeout: options.IdleTimeout,
		ResumeWindow: options.ResumeWindow, Key: punch.NewKeys(), MayLoad: info.Private,
	}
	h.hub = hub.NewRoom(settings)
	if !peers.Referee && s.options.Record == "" {
		return h, nil
	}
	var record io.Writer
	h.finish = func() {}
	if s.options.Record != "" {
		file := s.replayFile(options.ID)
		record, h.finish = file, func() { s.work.Go(func() { _ = file.Close() }) } // its errors are logged
	}
	var err error
	if h.referee, err = newReferee(s.rules, h, s.endBetweenPeers(), s.eventsBetweenPeers(h.options.ID), record, time.Now()); err != nil {
		h.finish()
		return nil, err
	}
	return h, nil
}
