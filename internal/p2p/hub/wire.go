package hub

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/state/bitio"
	"github.com/tickwire/tickwire/internal/state/codec"
	"github.com/tickwire/tickwire/internal/state/schema"
)

// version changes whenever a member and a room of two builds could not understand each other.
const version = 2

// A message's first byte. None is a protocol.Kind, so a client in the wrong sort of room is found out.
const (
	kindEnter   = 0x40 + iota // member to room, after the ordinary Hello
	kindWelcome               // room to member, first
	kindRoster                // room to member, whenever it changes
	kindStart                 // room to member
	kindBegin                 // member to room: start without the rest
	kindSeated                // member to room: the seat to come back to
	kindSignal                // either way: member 16, bytes
	kindRelay                 // either way, unreliable: member 16, packet
	kindPing                  // either way, unreliable; the room answers in kind
)

// Limits of a room.
const (
	MaxSpectators = 16
	MaxSignal     = 8 << 10 // bytes; the SDP of a data channel takes a tenth of that
	MaxICEServers = 8
	MaxICEText    = 512 // bytes in a URL, a username or a credential

	// MaxPacket is the most that a member sends on a direct path at once. With the relay's header
	// instead, it still fits one datagram to the server, over UDP or WebTransport.
	MaxPacket = 1100

	maxMembers    = mesh.MaxPlayers + MaxSpectators + 1 // the one is a referee
	addressedSize = 3                                   // the kind and the member
)

// A Reach is the sort of direct path that a member can make. Only two of the same sort try.
type Reach uint8

// The sorts.
const (
	RelayOnly Reach = iota
	UDP
	WebRTC
)

// A Key is a secret that the room gives to two members and nobody else. No two pairs have the same.
type Key [32]byte

// A Member is one of the others in a room.
type Member struct {
	ID    mesh.ID // never used again in this room; a lower one came earlier
	Role  mesh.Role
	Reach Reach
	Key   Key
}

// An ICEServer is a STUN or TURN server for browsers, as RTCIceServer has it.
type ICEServer struct {
	URL                  string
	Username, Credential string
}

func begin(kind uint64) *bitio.Writer {
	w := new(bitio.Writer)
	w.Bits(kind, 8)
	return w
}

func appendAddressed(dst []byte, kind byte, id mesh.ID, data []byte) []byte {
	return append(binary.BigEndian.AppendUint16(append(dst, kind), uint16(id)), data...)
}

func readAddressed(msg []byte, limit int) (mesh.ID, []byte, error) {
	switch {
	case len(msg) < addressedSize:
		return 0, nil, bitio.ErrTruncated
	case len(msg) > addressedSize+limit:
		return 0, nil, errors.New("a signal or a relayed packet is too large")
	}
	return mesh.ID(binary.BigEndian.Uint16(msg[1:])), msg[addressedSize:], nil
}

// An entry is what a member says of itself.
type entry struct {
	version   uint8
	spectator bool
	reach     Reach
	resume    mesh.ID  // its ID, if it has been in the room on another connection
	save      saveSize // of the save that it has brought, or zero
}

// A saveSize is what a room needs to know of a save.
type saveSize struct{ people, seats int }

func (e entry) bytes() []byte {
	w := begin(kindEnter)
	w.Bits(uint64(e.version), 8)
	w.Bool(e.spectator)
	w.Bits(uint64(e.reach), 2)
	w.Bits(uint64(e.resume), 16)
	w.Bits(uint64(e.save.people), 4)
	w.Bits(uint64(e.save.seats), 4)
	return w.Bytes()
}

func readEntry(r *bitio.Reader) entry {
	return entry{uint8(r.Bits(8)), r.Bool(), Reach(r.Bits(2)), mesh.ID(r.Bits(16)), saveSize{int(r.Bits(4)), int(r.Bits(4))}}
}

// A Welcome is what a room tells a member that it admits.
type Welcome struct {
	ID       mesh.ID
	Role     mesh.Role
	Seat     uint16 // the one that this user last had in the match, if nobody has taken it since
	Seats    int
	Rollback bool   // or else lockstep
	Room     string // its ID
	Resume   string // the token with which to come back
	ICE      []ICEServer
}

func (m *Welcome) bytes() []byte {
	w := begin(kindWelcome)
	w.Bits(uint64(m.ID), 16)
	w.Bits(uint64(m.Role), 2)
	w.Bits(uint64(m.Seat), 4)
	w.Bits(uint64(m.Seats), 4)
	w.Bool(m.Rollback)
	w.Text(m.Room)
	w.Text(m.Resume)
	w.Golomb(uint64(len(m.ICE)), 0)
	for _, s := range m.ICE {
		w.Text(s.URL)
		w.Text(s.Username)
		w.Text(s.Credential)
	}
	return w.Bytes()
}

func readWelcome(r *bitio.Reader) (m Welcome) {
	m.ID, m.Role, m.Seat, m.Seats = mesh.ID(r.Bits(16)), mesh.Role(r.Bits(2)), uint16(r.Bits(4)), int(r.Bits(4))
	m.Rollback, m.Room, m.Resume = r.Bool(), r.Text(protocol.MaxRoomID), r.Text(protocol.MaxTicket)
	for range r.Count(MaxICEServers) {
		m.ICE = append(m.ICE, ICEServer{r.Text(MaxICEText), r.Text(MaxICEText), r.Text(MaxICEText)})
	}
	if m.ID == 0 || m.Role > mesh.Referee || m.Seat > mesh.MaxPlayers || m.Seats > mesh.MaxPlayers {
		r.Fail(errors.New("a welcome is impossible"))
	}
	return m
}

// Waiting is who is there to start a match.
type Waiting struct {
	Players int     // those who are connected
	First   mesh.ID // the one of them who may start it, or zero if it has started
}

func rosterBytes(waiting Waiting, members []Member) []byte {
	w := begin(kindRoster)
	w.Bits(uint64(waiting.Players), 4)
	w.Bits(uint64(waiting.First), 16)
	w.Golomb(uint64(len(members)), 0)
	for _, m := range members {
		w.Bits(uint64(m.ID), 16)
		w.Bits(uint64(m.Role), 2)
		w.Bits(uint64(m.Reach), 2)
		w.Copy(m.Key[:], 8*len(m.Key))
	}
	return w.Bytes()
}

func readRoster(r *bitio.Reader, self mesh.ID) (waiting Waiting, members []Member) {
	waiting = Waiting{int(r.Bits(4)), mesh.ID(r.Bits(16))}
	for range r.Count(maxMembers) {
		m := Member{ID: mesh.ID(r.Bits(16)), Role: mesh.Role(r.Bits(2)), Reach: Reach(r.Bits(2))}
		for i := range m.Key {
			m.Key[i] = byte(r.Bits(8))
		}
		twice := slices.ContainsFunc(members, func(other Member) bool { return other.ID == m.ID })
		if m.ID == 0 || m.ID == self || twice || m.Role > mesh.Referee {
			r.Fail(errors.New("a roster is impossible"))
		}
		members = append(members, m)
	}
	return waiting, members
}

// A start names the founder, and gives it the terms.
type start struct {
	founder mesh.ID
	terms   mesh.Terms // with no Config
	config  []int64
	loads   bool // the founder starts from its save
}

func (s *start) bytes(types *schema.Schema) []byte {
	w, t := begin(kindStart), &s.terms
	w.Bits(uint64(s.founder), 16)
	w.Uint64(t.Seed)
	for _, v := range [...]int{t.Players, t.Bots, t.Window, t.InputDelay, t.MaxInputDelay} {
		w.Bits(uint64(v), 8)
	}
	w.Bool(t.Repair)
	w.Bits(uint64(t.Hold), mesh.HoldBits)
	w.Bool(s.loads)
	if types.Config != nil {
		codec.WriteWhole(w, types.Config.Layout, s.config)
	}
	return w.Bytes()
}

func readStart(r *bitio.Reader, types *schema.Schema) *start {
	s := &start{founder: mesh.ID(r.Bits(16)), terms: mesh.Terms{Seed: r.Uint64()}}
	t := &s.terms
	for _, v := range [...]*int{&t.Players, &t.Bots, &t.Window, &t.InputDelay, &t.MaxInputDelay} {
		*v = int(r.Bits(8))
	}
	t.Repair, t.Hold, s.loads = r.Bool(), uint32(r.Bits(mesh.HoldBits)), r.Bool()
	if types.Config != nil {
		s.config = codec.ReadWhole(r, types.Config.Layout)
	}
	return s
}
