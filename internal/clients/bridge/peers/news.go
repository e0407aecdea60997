package peers

import (
	"errors"
	"strings"

	"github.com/tickwire/tickwire/internal/clients/bridge"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/p2p/hub"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
)

// news is what the host has asked for, and has been told so far.
type news struct {
	reach             hub.Reach
	welcomed, started bool
	token             string
	seat              uint16
	waiting           hub.Waiting
}

// tell reports the changes for which a peer has no handler.
func (b *Bridge) tell() {
	b.tellWelcome()
	if !b.member.Ready() {
		b.tellWaiting()
		return
	}
	if t := b.member.Types().Config; t != nil && !b.started {
		_, setup := b.member.Agreed()
		b.host.TellValue(bridge.Config, t, t.Public(setup.Config))
	}
	if seat := b.member.Seated(); !b.started || seat != 0 && seat != b.seat {
		welcome := b.member.Hub.Welcome()
		b.started, b.seat = true, seat
		b.host.Tell(bridge.Seated, uint32(seat), flag(welcome.Seat != 0), []byte(welcome.Room))
	}
}

func (b *Bridge) tellWelcome() {
	welcome := b.member.Hub.Welcome()
	if welcome.Resume != b.token {
		b.token = welcome.Resume
		b.host.Tell(bridge.Token, 0, 0, []byte(b.token))
	}
	if b.welcomed || welcome.ID == 0 {
		return
	}
	b.welcomed = true
	for _, s := range welcome.ICE {
		b.host.Tell(ICE, 0, 0, []byte(s.URL+"\x00"+s.Username+"\x00"+s.Credential+"\x00"))
	}
	b.host.Tell(Welcome, uint32(welcome.ID), uint32(welcome.Seats), nil)
}

func (b *Bridge) tellWaiting() {
	if waiting := b.member.Hub.Waiting(); waiting != b.waiting {
		b.waiting = waiting
		b.host.Tell(Waiting, uint32(waiting.Players), flag(waiting.First == b.member.Hub.Welcome().ID), nil)
	}
}

// tellFailure answers with an error's own code, or else with the one given, and with all of its text.
func (b *Bridge) tellFailure(code closing.Code, err error) {
	text := strings.TrimPrefix(err.Error(), "tickwire: ")
	if reason, ok := errors.AsType[closing.Reason](err); ok {
		code, text = reason.Code, reason.Text
	}
	b.host.Tell(bridge.Answer, uint32(code), 0, []byte(text))
}

func (b *Bridge) tellTooLarge(why closing.Reason) { b.host.Tell(TooLarge, 0, 0, []byte(why.Text)) }

func (b *Bridge) tellMeet(other hub.Member) {
	b.tellWelcome() // which may have come in the same update
	b.host.Tell(Meet, uint32(other.ID), flag(b.reach == hub.WebRTC && other.Reach == hub.WebRTC), nil)
}

func (b *Bridge) tellPart(id mesh.ID) { b.host.Tell(Part, uint32(id), 0, nil) }

func (b *Bridge) tellSignal(from mesh.ID, data []byte) { b.host.Tell(Signal, uint32(from), 0, data) }

func (b *Bridge) tellDrop(seating mesh.Seating, why closing.Reason) {
	if !seating.Bot {
		b.host.Tell(Drop, uint32(seating.Seat), uint32(why.Code), []byte(why.Text))
	}
}

func (b *Bridge) tellDesync(d *mesh.Desync) {
	b.host.Tell(Replay, 0, 0, d.Replay)
	b.host.Tell(Desync, d.Tick, uint32(d.Peer), []byte(d.Difference))
}
