// Package peers adds to a bridge the calls for a match between peers. Package app/browser/peer
// exports them from WebAssembly.
//
// The host calls [Bridge.Peer] before its first Open, and then drives the bridge as for a session:
// that socket leads to the hub, which relays. For each Meet it may look for a direct path, with
// [Bridge.Signal] and the Signal notices, and hand that over with [Bridge.Direct].
package peers

import (
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/tickwire/tickwire/internal/clients/bridge"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/session"
	"github.com/tickwire/tickwire/internal/p2p/hub"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/save/savegame"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/transport"
)

// The notices that only a peer gives, each with its two numbers and its body. They start well past
// the bridge's own. web/src/peer/notices.ts has the same list.
const (
	ICE      bridge.Kind = 32 + iota // a server's URL, username and credential, each ending in a zero byte
	Welcome                          // this member's ID, and the room's seats
	Meet                             // member, whether to look for a direct path
	Part                             // member
	Signal                           // member; what it sent
	Drop                             // seat, code; the reason's text
	Replay                           // the replay for the Desync that follows
	Desync                           // tick, member; the difference, as text
	Waiting                          // the players who are there before the start, and whether this one may start it
	TooLarge                         // why the state could not be sent to a member, as text
	Saved                            // the save that was asked for
)

// A Bridge is the added calls. They pass numbers and bytes as the bridge's own do.
type Bridge struct {
	host      bridge.Extension
	check     func(mesh.Options) error
	start     func(transport.Conn, hub.ClientOptions, mesh.Options, time.Time) *member
	decode    func([]byte) (*savegame.Match, error)
	saved     *savegame.Match // or nil
	savedSeat uint16
	member    *member // nil until the first Open
	news
}

// New adds to a bridge of the same game. Until Peer is called, that still plays on a server.
func New(to *bridge.Bridge, rules *sim.Rules) *Bridge {
	b := &Bridge{host: bridge.Extend(to)}
	b.check = func(options mesh.Options) error {
		if name := mesh.Hidden(rules); name != "" && !options.AllowHidden { // in the page's spelling
			return errors.New(name + " is hidden, but every peer would hold it: see allowHidden")
		}
		options.ID = 1 // any will do
		_, err := mesh.New(rules, options, time.Time{})
		return err
	}
	b.decode = func(save []byte) (*savegame.Match, error) { return savegame.Decode(rules, save) }
	b.start = func(conn transport.Conn, room hub.ClientOptions, play mesh.Options, now time.Time) *member {
		peer, _ := hub.NewPeer(rules, conn, room, play, now) // it fails only where check has
		return &member{peer, b.tell}
	}
	return b
}

// Offer comes before Peer. It takes a save to go on with, unless the buffer is empty, and the seat to take in a
// match that is loaded, or zero. There is an Answer only if the save cannot be loaded.
func (b *Bridge) Offer(size, seat uint32) uint32 {
	save := b.host.Take(size)
	b.savedSeat = uint16(seat)
	if size == 0 {
		return b.host.Finish(nil)
	}
	var err error
	if b.saved, err = b.decode(save); err != nil {
		b.tellFailure(closing.Malformed, err) // after Mismatch the page would reload
	}
	return b.host.Finish(nil)
}

// Peer makes the first Open enter a match between peers. A timeout of zero is the default. There is
// an Answer only if the game cannot be played so.
func (b *Bridge) Peer(spectate, direct, allowHidden bool, timeout float64) uint32 {
	b.host.Take(0)
	play := mesh.Options{
		AllowHidden: allowHidden,
		Timeout:     time.Duration(timeout * float64(time.Millisecond)),
		OnDrop:      b.tellDrop,
		OnDesync:    b.tellDesync,
		OnTooLarge:  b.tellTooLarge,
		SavedSeat:   b.savedSeat,
	}
	if spectate {
		play.Role = mesh.Spectator
	}
	if direct {
		b.reach = hub.WebRTC
	}
	if err := b.check(play); err != nil {
		return b.host.Finish(closing.Mismatch.Because(err.Error()))
	}
	b.host.StartWith(func(conn transport.Conn, options session.Options, now time.Time) bridge.Player {
		play.Handlers, play.OnRawEvent = options.Handlers, options.OnRawEvent
		b.member = b.start(conn, hub.ClientOptions{
			Ticket: options.Ticket, Redial: options.Redial, Reach: b.reach, Saved: b.saved,
			OnMeet: b.tellMeet, OnPart: b.tellPart, OnSignal: b.tellSignal,
		}, play, now)
		return b.member
	})
	return b.host.Finish(nil)
}

// Signal sends the buffer to a member, through the hub. It is lost if the hub is out of reach.
func (b *Bridge) Signal(size, to uint32) uint32 {
	_ = b.member.Hub.Signal(mesh.ID(to), slices.Clone(b.host.Take(size))) // the host tries again
	return b.host.Finish(nil)
}

// Direct takes a new socket of datagrams that leads straight to a member, in place of any before.
func (b *Bridge) Direct(to, socket uint32, now float64) uint32 {
	b.host.Take(0)
	b.member.Hub.SetDirect(mesh.ID(to), b.host.Path(socket, hub.MaxPacket, now))
	return b.host.Finish(nil)
}

// Begin asks the hub to start the match with those who are there.
func (b *Bridge) Begin() uint32 {
	b.host.Take(0)
	b.member.Hub.Begin()
	return b.host.Finish(nil)
}

// Peers gives an Answer for each other member: its ID, its seat or zero, whether it only watches,
// and whether its path is direct.
func (b *Bridge) Peers() uint32 {
	b.host.Take(0)
	known := b.member.Members()
	for _, other := range b.member.Hub.Neighbours() {
		var seat uint16
		if i := slices.IndexFunc(known, func(m mesh.Member) bool { return m.ID == other.ID }); i >= 0 {
			seat = known[i].Seat
		}
		b.host.TellNumbers(bridge.Answer, float64(other.ID), float64(seat),
			float64(flag(other.Role != mesh.Player)), float64(flag(other.Direct)))
	}
	return b.host.Finish(nil)
}

// Hash answers with the last final tick, and the hash of the state after it in hexadecimal.
func (b *Bridge) Hash() uint32 {
	b.host.Take(0)
	if tick, ok := b.member.LatestTick(); ok {
		b.host.Tell(bridge.Answer, tick, 0, strconv.AppendUint(nil, b.member.Hash(), 16))
	}
	return b.host.Finish(nil)
}

// Pause stops the match, or lets it go on. There is an Answer only if that fails.
func (b *Bridge) Pause(paused bool) uint32 {
	b.host.Take(0)
	if err := b.member.SetPaused(paused); err != nil {
		b.tellFailure(closing.Unauthorized, err)
	}
	return b.host.Finish(nil)
}

// PausedBy answers with the seat of the player who has paused the match, or zero.
func (b *Bridge) PausedBy() uint32 {
	b.host.Take(0)
	b.host.TellNumbers(bridge.Answer, float64(b.member.PausedBy()))
	return b.host.Finish(nil)
}

// Save gives a Saved notice, or else an Answer that says why not.
func (b *Bridge) Save() uint32 {
	b.host.Take(0)
	if save, err := b.member.Save(); err != nil {
		b.tellFailure(closing.NotFound, err)
	} else {
		b.host.Tell(Saved, 0, 0, save)
	}
	return b.host.Finish(nil)
}

func flag(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
