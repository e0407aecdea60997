package peer

import (
	"context"
	"errors"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/clients/dial"
	"github.com/tickwire/tickwire/internal/clients/driver"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/session"
	"github.com/tickwire/tickwire/internal/p2p/hub"
	"github.com/tickwire/tickwire/internal/p2p/lan"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/p2p/punch"
)

// A member is a peer with its sockets and its clock: the [driver.Driver] of a Peer's client.
type member struct {
	*hub.Peer
	dialer  *dial.Dialer
	socket  *punch.Socket // nil if it only uses the relay
	puncher *punch.Puncher
	host    *lan.Host // nil unless it hosts
	closed  bool
	desyncs desyncs
}

func (m *member) Update() error {
	now := time.Now()
	if m.socket != nil {
		m.socket.Poll(m.puncher)
		m.puncher.Advance(now)
	}
	err := m.Peer.Update(now)
	if desync, ok := errors.AsType[*mesh.Desync](err); ok {
		return m.desyncs.public(desync)
	}
	return err
}

func (m *member) Wait(ctx context.Context) error { return driver.Wait(ctx, m.dialer.Wake(), m.Due()) }

func (m *member) Close() {
	if m.closed {
		return
	}
	m.closed = true
	m.Peer.Close(closing.Left.Because(""))
	for !m.Hub.Done() {
		_ = m.Wait(context.Background())
		_ = m.Update() // it returns the reason for closing
	}
	m.release()
}

// release closes the sockets.
func (m *member) release() {
	m.dialer.Finish()
	if m.socket != nil {
		m.socket.Close()
		m.socket = nil
	}
	if m.host != nil {
		m.host.Close()
	}
}

func (m *member) Send(message any) error {
	if !m.Ready() {
		return errors.New("tickwire: a message cannot be sent before the match has started")
	}
	return m.Peer.Send(message)
}

func (m *member) Place() driver.Place {
	welcome := m.Hub.Welcome()
	return driver.Place{Seat: tickwire.Seat(m.Seated()), Room: welcome.Room, Resume: welcome.Resume, Resumed: welcome.Seat != 0}
}

func (m *member) Stats() session.Stats { return m.Peer.Stats().Stats }

func (m *member) SetSwitches(s session.Switches) { m.NoSmoothing = s.NoSmoothing }

func (m *member) others() (members []Member) {
	seats := map[mesh.ID]tickwire.Seat{}
	for _, other := range m.Members() {
		seats[other.ID] = tickwire.Seat(other.Seat)
	}
	for _, n := range m.Hub.Neighbours() {
		if n.Role != mesh.Referee {
			members = append(members, Member{seats[n.ID], n.Role == mesh.Spectator, n.Direct})
		}
	}
	return members
}
