package mesh

import (
	"strconv"
	"time"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/state/bitio"
	"github.com/tickwire/tickwire/internal/transport"
)

// Attach gives the mesh a connection to a member, in place of any it had. The other side must
// attach its end too, in its own time; nothing is lost in between. The mesh closes the connection in
// the end, and at once if Attach fails. The caller vouches that the ID is that of the far end.
func (m *Mesh) Attach(id ID, conn transport.Conn) error {
	var err error
	switch why, gone := m.members.gone[id]; {
	case m.local.err != nil:
		err = m.local.err
	case id == 0 || id == m.ID:
		err = closing.Unauthorized.Because("the ID is zero, or this member's own")
	case gone:
		err = droppedFor(why)
	case m.members.find(id) == nil && len(m.members.all) >= MaxMembers:
		err = closing.RoomFull.Because("a match has at most " + strconv.Itoa(MaxMembers) + " other members")
	}
	if err != nil {
		conn.Close(closing.ReasonOf(err))
		return err
	}
	p := m.members.findOrAdd(id)
	p.hangUp(closing.Replaced.Because("there is a new connection"))
	p.conn, p.closed = conn, closing.Reason{}
	if !p.plays {
		p.heard = m.local.now
	}
	m.transfer.sendHello(p)
	return nil
}

// receive acts on all that has come from a member since the last update, which was elapsed ago.
func (m *Mesh) receive(p *member, elapsed time.Duration) {
	now := m.local.now
	for p.conn != nil {
		msg, ok := p.conn.Receive(now)
		if !ok {
			break
		}
		m.local.stats.BytesDown += len(msg.Data)
		var err error
		if !isPacket(msg.Data) {
			err = m.takeFragment(p, msg.Data)
		} else if p.greeted {
			err = m.packets.take(p, msg.Data, elapsed-min(max(now.Sub(msg.At), 0), elapsed))
		}
		if err != nil {
			m.members.drop(p, closing.FaultOf(err))
		}
		// For a player who has yet to start, heard is in the future, to give it longer.
		if now.After(p.heard) {
			p.heard = now
		}
	}
	if p.conn != nil && p.conn.Err() != nil {
		m.connectionEnded(p, closing.ReasonOf(p.conn.Err()))
	}
}

// connectionEnded drops a member, unless it may come back on another connection.
func (m *Mesh) connectionEnded(p *member, why closing.Reason) {
	p.closed, m.members.lastReason = why, why
	p.hangUp(why)
	if why == ErrAway {
		m.members.drop(p, why)
	}
	if why.Code == closing.TooLarge && !m.Ready() { // no other player's state would be any smaller
		m.fail(why)
	}
	switch why.Code {
	case closing.Left, closing.SeatLost, closing.Crashed, closing.Shutdown, closing.Mismatch, closing.Malformed, closing.TooLarge:
		m.members.drop(p, why)
	case closing.Ended:
		if m.membership.playing() && !m.timeline.ended {
			m.members.drop(p, why)
		}
	}
}

// takeFragment takes a reliable message, and acts on the control message if that completes one.
func (m *Mesh) takeFragment(p *member, fragment []byte) error {
	kind, r, err := m.members.reassemble(p, fragment)
	if r == nil {
		return err
	}
	switch kind {
	case kindHello:
		return m.takeHello(p, r)
	case kindAsk:
		return m.transfer.takeAsk(p, r)
	case kindWelcome:
		return m.transfer.takeWelcome(p, r)
	case kindJoin:
		return m.voting.takeJoin(p, r)
	case kindVote:
		return m.voting.takeVote(p, r)
	case kindCommit:
		return m.voting.takeCommit(p, r)
	case kindLastInputs:
		return m.takeLastInputs(p, r)
	case kindQuery:
		return m.desyncs.takeQuery(p, r)
	case kindAnswer:
		return m.desyncs.takeAnswer(p, r)
	case kindMessage:
		return m.messenger.takeMessage(p, r)
	case kindReceipt:
		return m.messenger.takeReceipt(p, r)
	}
	return protocol.ErrUnexpected
}

// takeHello checks a member's Hello, and repeats what it may have missed on an earlier connection.
func (m *Mesh) takeHello(p *member, r *bitio.Reader) error {
	if err := m.transfer.takeHello(p, r); err != nil {
		return err
	}
	m.voting.resend(p)
	m.messenger.resend(p)
	return nil
}

// transmit sends each member what is due, and forgets those that are gone.
func (m *Mesh) transmit() {
	for _, p := range m.members.all {
		if !p.plays && m.members.silence(p) > forgetAfter {
			p.hangUp(closing.Timeout.Because("nothing was heard for " + forgetAfter.String()))
		}
		if p.conn == nil {
			continue
		}
		if p.receiptDue {
			m.messenger.sendReceipt(p)
		}
		if m.packets.due(p, m.inputs.unsent) {
			m.packets.send(p)
		}
		p.conn.Flush(m.local.now, nil)
	}
	m.inputs.unsent = false
	m.members.forgetAbsent()
}
