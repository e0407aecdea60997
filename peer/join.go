package peer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/clients/dial"
	"github.com/tickwire/tickwire/internal/clients/driver"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/p2p/hub"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/p2p/punch"
	"github.com/tickwire/tickwire/internal/save/savegame"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/transport"
	"github.com/tickwire/tickwire/internal/transport/netsim"
)

// Join enters a lockstep or rollback room on the server at a base URL: the one that the options name,
// or else one from a quick match. It returns once the peer is in the room, which may be before the match
// has started. The context bounds only that.
//
// A refusal carries an error such as [tickwire.ErrRoomFull].
func Join[W, I any](ctx context.Context, game tickwire.Game[W, I], url string, options Options) (*Peer[W, I], error) {
	rules, err := sim.Compile(game)
	if err != nil {
		return nil, err
	}
	return wrap[W, I](join(ctx, rules, url, options))
}

func join(ctx context.Context, rules *sim.Rules, url string, options Options) (*member, error) {
	plan, err := newPlan(rules, options)
	if err != nil {
		return nil, err
	}
	if plan.Room, err = findRoom(ctx, url, options); err != nil {
		return nil, err
	}
	return plan.enter(ctx, url, netip.AddrPort{})
}

func findRoom(ctx context.Context, url string, o Options) (string, error) {
	token, err := dial.Token(ctx, o.Token, o.TokenFunc)
	if err != nil {
		return "", err
	}
	rooms := client.Matchmaker{URL: url, Token: token, HTTP: o.HTTP}
	var room tickwire.RoomInfo
	o.Quick.Mode = cmp.Or(o.Quick.Mode, tickwire.ModeRollback)
	switch {
	case o.Room != "" && o.Code != "":
		return "", errors.New("tickwire: give a Room or a Code, not both")
	case o.Room != "":
		return o.Room, nil
	case o.Code != "":
		room, err = rooms.Find(ctx, o.Code)
	case o.Spectate || o.Resume != "":
		return "", errors.New("tickwire: to watch or to resume, give the Room or its Code")
	case o.Quick.Mode == tickwire.ModeServer:
		return "", errors.New("tickwire: a peer plays in lockstep or with rollback: for a server's room, use client.Join")
	default:
		room, err = rooms.Quick(ctx, o.Quick)
	}
	return room.ID, err
}

// A plan is a game and options that have been checked, before any socket is opened.
type plan struct {
	Options
	rules *sim.Rules
	mesh  mesh.Options
	link  netsim.Profile
	saved *savegame.Match // or nil
	onLAN bool
}

func newPlan(rules *sim.Rules, options Options) (p *plan, err error) {
	p = &plan{Options: options, rules: rules}
	if p.mesh, err = options.play(rules.Bot != nil); err != nil {
		return nil, err
	}
	if p.link, err = netsim.Parse(options.Link); err != nil {
		return nil, err
	}
	if options.Load != nil {
		if p.saved, err = savegame.Decode(rules, options.Load); err != nil {
			return nil, err
		}
	}
	return p, hub.Playable(p.rules, mesh.Terms{}, options.AllowHidden)
}

// enter connects to a room. Its socket for direct paths opens at local, or anywhere if that is zero.
func (n *plan) enter(ctx context.Context, url string, local netip.AddrPort) (*member, error) {
	dialer, err := dial.New(url, dial.Options{
		Room: n.Room, Token: n.Token, TokenFunc: n.TokenFunc,
		Spectate: n.Spectate, Transport: string(n.Transport), Link: n.Link, HTTP: n.HTTP,
	})
	if err != nil {
		return nil, err
	}
	return dial.Join(ctx, dialer, func() (*member, error) { return n.connect(ctx, dialer, local) })
}

// connect makes one attempt to enter.
func (n *plan) connect(ctx context.Context, dialer *dial.Dialer, local netip.AddrPort) (*member, error) {
	conn, ticket, err := dialer.Dial(ctx, n.Resume, false)
	if err != nil {
		return nil, err
	}
	p := &member{dialer: dialer}
	if n.OnDesync != nil {
		n.mesh.OnDesync = func(d *mesh.Desync) { n.OnDesync(p.desyncs.public(d)) }
	}
	if err := n.assemble(ctx, p, conn, ticket, local); err != nil {
		conn.Close(closing.Left.Because(""))
		p.release()
		return nil, err
	}
	if err := driver.Await(ctx, p, func() bool { return p.Hub.Welcome().ID != 0 }); err != nil {
		p.Close()
		return nil, errors.Join(err, p.RecordErr())
	}
	return p, nil
}

// assemble gives a peer its part in the room, and its means of finding direct paths.
func (n *plan) assemble(ctx context.Context, p *member, conn transport.Conn, ticket string,
	local netip.AddrPort,
) (err error) {
	options := hub.ClientOptions{Ticket: ticket, Redial: p.dialer.Redial, Saved: n.saved, Hosted: n.onLAN}
	if n.RelayOnly {
		p.Peer, err = hub.NewPeer(n.rules, conn, options, n.mesh, time.Now())
		return err
	}
	server, err := resolve(ctx, p.dialer.Host())
	if err != nil {
		return err
	}
	if p.socket, err = punch.Listen(local, server, p.dialer.Signal); err != nil {
		return err
	}
	options.Reach = hub.UDP
	options.OnMeet = func(m hub.Member) { p.puncher.Meet(m) }
	options.OnPart = func(id mesh.ID) { p.puncher.Part(id) }
	options.OnSignal = func(from mesh.ID, data []byte) { p.puncher.Signalled(from, data) }
	if p.Peer, err = hub.NewPeer(n.rules, conn, options, n.mesh, time.Now()); err != nil {
		return err
	}
	p.puncher = punch.New(impaired{&p.Hub, n.link}, punch.Options{
		Local: p.socket.Local(), Server: server, Mirror: p.dialer.UDPPort(), Send: p.socket.Send,
	})
	return nil
}

// resolve returns a host's address. It prefers IPv4, as a connection over UDP does.
func resolve(ctx context.Context, host string) (netip.Addr, error) {
	all, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return netip.Addr{}, fmt.Errorf("tickwire: direct paths need the server's address (RelayOnly does not): %w", err)
	}
	return all[max(0, slices.IndexFunc(all, func(a netip.Addr) bool { return a.Unmap().Is4() }))].Unmap(), nil
}

// impaired puts Options.Link in front of each direct path.
type impaired struct {
	*hub.Client
	link netsim.Profile
}

func (c impaired) SetDirect(id mesh.ID, path transport.Datagrams) {
	if c.link != (netsim.Profile{}) {
		path = netsim.Packets(path, c.link, rand.Uint64())
	}
	c.Client.SetDirect(id, path)
}
