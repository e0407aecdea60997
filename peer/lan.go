package peer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/p2p/hub"
	"github.com/tickwire/tickwire/internal/p2p/lan"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/p2p/punch"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// Terms is what a host decides for everyone. The zero value is a rollback match that starts when every
// seat is taken, or when the host calls [Peer.Start].
type Terms struct {
	// Lockstep waits for every input, and never guesses.
	Lockstep bool
	// Seats is the most players, from 2 to 8. The default is the game's, up to 8.
	Seats int
	// Players is how many people to wait for, the host included. The default is the seats less the bots.
	Players int
	// Bots is the number of the game's bots, as far as people leave seats free at the start.
	Bots int
	// Config replaces the game's default.
	Config any
	// Seed makes the game's random numbers repeat. The default is a random one.
	Seed uint64

	// Window, if set, is how many ticks rollback may run on guesses, up to 60. The default is a fifth of
	// a second.
	Window int
	// InputDelay, if set, holds every input back by this many ticks, up to 60. The default adapts to the
	// network: in lockstep up to half a second, and with rollback as the game says.
	InputDelay int
	// Repair has peers that desync take the state of the largest group that agrees, and not stop.
	Repair bool
	// ResumeWindow is how long a seat waits for a player who has gone without leaving. The default is 30
	// seconds of play, and a negative one gives the seat up at once.
	ResumeWindow time.Duration
}

// Host opens a match on a LAN, with no server, and enters it. It listens at an address such as ":7777",
// on TCP and UDP, and returns without waiting for the others, who call [Dial].
//
// Whoever can reach the address, and has the Token if there is one, may join. Whoever can read the
// network's traffic can also read and forge the match's.
func Host[W, I any](ctx context.Context, game tickwire.Game[W, I], address string, terms Terms,
	options Options,
) (*Peer[W, I], error) {
	rules, err := sim.Compile(game)
	if err != nil {
		return nil, err
	}
	return wrap[W, I](hostLAN(ctx, rules, address, terms, options))
}

func hostLAN(ctx context.Context, rules *sim.Rules, address string, terms Terms, options Options) (*member, error) {
	plan, err := newLANPlan(rules, options)
	if err != nil {
		return nil, err
	}
	room, err := newRoom(plan.rules, terms)
	if err != nil {
		return nil, err
	}
	host, err := lan.Listen(address, options.Token, room)
	if err != nil {
		return nil, err
	}
	self, local := host.Addr, host.Addr
	if self.Addr().IsUnspecified() {
		self = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), self.Port())
	}
	if strings.HasSuffix(address, ":0") { // the port that TCP was given may be taken on UDP
		local = netip.AddrPortFrom(local.Addr(), 0)
	}
	plan.Token, plan.TokenFunc = host.OwnToken, nil
	p, err := plan.enter(ctx, lanURL(self.String()), local)
	if err != nil {
		host.Close()
		return nil, err
	}
	p.host = host
	return p, nil
}

// Dial enters the match of the [Host] at an address such as "192.168.1.20:7777". It returns once the
// peer is in the room, which may be before the match has started. The context bounds only that.
func Dial[W, I any](ctx context.Context, game tickwire.Game[W, I], address string, options Options) (*Peer[W, I], error) {
	rules, err := sim.Compile(game)
	if err != nil {
		return nil, err
	}
	return wrap[W, I](dialLAN(ctx, rules, address, options))
}

func dialLAN(ctx context.Context, rules *sim.Rules, address string, options Options) (*member, error) {
	plan, err := newLANPlan(rules, options)
	if err != nil {
		return nil, err
	}
	if host, _, err := net.SplitHostPort(address); err != nil || host == "" || strings.Contains(address, "/") {
		return nil, fmt.Errorf("tickwire: %q is not a host's address, such as 192.168.1.20:7777", address)
	}
	return plan.enter(ctx, lanURL(address), netip.AddrPort{})
}

func lanURL(address string) string { return (&url.URL{Scheme: "http", Host: address}).String() }

func newLANPlan(rules *sim.Rules, o Options) (*plan, error) {
	if o.Room != "" || o.Code != "" || o.Transport != "" {
		return nil, errors.New("tickwire: Room, Code and Transport are for Join: a match on a LAN has no server")
	}
	o.Transport = client.WebSocket
	o.HTTP = cmp.Or(o.HTTP, &http.Client{Transport: new(http.Transport)}) // which uses no proxy
	p, err := newPlan(rules, o)
	if err == nil {
		p.onLAN = true
	}
	return p, err
}

func newRoom(rules *sim.Rules, t Terms) (room hub.RoomOptions, err error) {
	most := min(rules.Seats, mesh.MaxPlayers)
	t.Seats = cmp.Or(t.Seats, most)
	t.Players = cmp.Or(t.Players, t.Seats-t.Bots)
	tuning := hub.Tuning{Window: t.Window, InputDelay: t.InputDelay, Repair: t.Repair, ResumeWindow: t.ResumeWindow}
	switch {
	case t.Seats < 2 || t.Seats > most:
		return room, fmt.Errorf("tickwire: this game between peers has from 2 to %d seats, not %d", most, t.Seats)
	case t.Bots < 0 || t.Bots >= t.Seats:
		return room, fmt.Errorf("tickwire: a match of %d seats has from 0 to %d bots, not %d", t.Seats, t.Seats-1, t.Bots)
	case t.Players < 1 || t.Players > t.Seats:
		return room, fmt.Errorf("tickwire: a match of %d seats cannot wait for %d players", t.Seats, t.Players)
	case t.Lockstep && t.Window != 0:
		return room, errors.New("tickwire: lockstep never guesses, so it takes no Window")
	}
	room = hub.RoomOptions{Types: rules.Types, Seats: t.Seats, Key: punch.NewKeys(), MayLoad: true, ResumeWindow: t.ResumeWindow}
	room.Terms = hub.Terms(rules, !t.Lockstep, tuning)
	room.Terms.Seed, room.Terms.Players, room.Terms.Bots = cmp.Or(t.Seed, rand.Uint64()), t.Players, t.Bots
	room.Config, err = rules.PackConfig(t.Config)
	return room, cmp.Or(err, tuning.Check(), hub.Playable(rules, room.Terms, true))
}
