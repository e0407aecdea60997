package hub

import (
	"strconv"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/save/savegame"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/testing/games/yard"
	"github.com/tickwire/tickwire/internal/transport"
	"github.com/tickwire/tickwire/internal/transport/netsim"
	"github.com/tickwire/tickwire/internal/transport/pipe"
)

const frame = 10 * time.Millisecond

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var rules = must(sim.Compile(yard.Game))

// A venue is a room and its members in virtual time.
type venue struct {
	t       testing.TB
	now     time.Time
	room    *Room
	link    netsim.Profile // of each connection to the room
	players []*player
	holds   int   // arrivals that are not Done
	since   int64 // for the next arrival
}

type player struct {
	*Peer
	user   string
	conn   *netsim.StreamConn
	hashes map[uint32]uint64
	notes  []uint32
	met    []Member
	heard  []string // signals
	frozen bool     // its program has died
}

func newVenue(t testing.TB, players int, edit func(*RoomOptions)) *venue {
	o := RoomOptions{
		ID: "test", Types: rules.Types, Seats: rules.Seats, Terms: Terms(rules, true, Tuning{}),
		Config: must(rules.PackConfig(yard.Config{Title: "the yard", Crates: 3})),
		Key:    func(a, b mesh.ID) Key { return Key{byte(a), byte(b)} },
	}
	o.Terms.Seed, o.Terms.Players = 7, players
	if edit != nil {
		edit(&o)
	}
	return &venue{t: t, now: time.Unix(1, 0), room: NewRoom(o)}
}

// ice is what every arrival is told.
var ice = []ICEServer{{"turn:relay.test", "ann", "secret"}}

// door makes a connection that the room gets, past its Hello, once the caller has sent that.
func (v *venue) door(user string, role mesh.Role) (conn *netsim.StreamConn) {
	near, far := pipe.Stream()
	v.holds++
	v.room.Attach(Arrival{
		Conn: &pastHello{Conn: far}, User: user, Since: v.since, Role: role, Resume: user, ICE: ice, Done: func() { v.holds-- },
	}, v.now)
	return netsim.Stream(near, v.link, uint64(v.holds))
}

type pastHello struct {
	transport.Conn
	past bool
}

func (c *pastHello) Receive(now time.Time) (transport.Message, bool) {
	if !c.past {
		_, c.past = c.Conn.Receive(now)
	}
	return c.Conn.Receive(now)
}

func (v *venue) join(user string, role mesh.Role) *player { return v.joinWith(user, role, nil) }

func (v *venue) joinWith(user string, role mesh.Role, saved *savegame.Match) *player {
	p := &player{user: user, conn: v.door(user, role), hashes: map[uint32]uint64{}}
	options := ClientOptions{
		Reach:    UDP,
		Saved:    saved,
		OnMeet:   func(m Member) { p.met = append(p.met, m) },
		OnSignal: func(from mesh.ID, data []byte) { p.heard = append(p.heard, strconv.Itoa(int(from))+string(data)) },
		Redial: func(_ time.Time, resume string) (transport.Conn, string, error) {
			p.conn = v.door(resume, role)
			return p.conn, "", nil
		},
	}
	play := mesh.Options{Role: role, Bot: uint64(len(v.players) + 1), AllowHidden: true}
	play.OnTick = func(tick uint32, _ *sim.Turn, image schema.Image) { p.hashes[tick] = image.Hash() }
	play.OnMessage = func(_ tickwire.Seat, message any) { p.notes = append(p.notes, message.(yard.Note).N) }
	p.Peer = must(NewPeer(rules, p.conn, options, play, v.now))
	v.players = append(v.players, p)
	v.run(v.link.RTT + 2*frame) // so that IDs follow the order of the calls
	return p
}

func (v *venue) run(d time.Duration) {
	for range d / frame {
		v.now = v.now.Add(frame)
		for _, p := range v.players {
			if !p.frozen {
				_ = p.Update(v.now) // tests read Err
			}
		}
		_, _ = v.room.Advance(v.now)
	}
}

// wire gives two members a direct path, and returns what impairs it.
func (v *venue) wire(a, b *player, profile netsim.Profile) *netsim.PacketPath {
	near, far := pipe.Datagrams()
	path := netsim.Packets(near, profile, 1)
	a.Hub.SetDirect(b.Hub.Welcome().ID, path)
	b.Hub.SetDirect(a.Hub.Welcome().ID, far)
	return path
}

// advance runs for a time, and fails unless the members confirm most of its ticks, with equal hashes.
func (v *venue) advance(d time.Duration, players ...*player) {
	v.t.Helper()
	from, _ := players[0].LatestTick()
	v.run(d)
	tick := from + uint32(d.Seconds()*float64(rules.Rate)/2)
	for _, p := range players {
		if hash, ok := p.hashes[tick]; p.Err() != nil || !ok || hash != players[0].hashes[tick] {
			at, _ := p.LatestTick()
			v.t.Fatalf("%s is at tick %d with error %v, and should agree on tick %d", p.user, at, p.Err(), tick)
		}
	}
}

// A raw is a connection to the room on which a test writes the messages itself.
type raw struct {
	transport.Conn
	v *venue
}

func (v *venue) raw(user string, messages ...[]byte) raw {
	c := raw{v.door(user, mesh.Player), v}
	c.say(append([][]byte{{0}}, messages...)...)
	return c
}

// say sends messages, lets the room answer, and returns what it has said.
func (c raw) say(messages ...[]byte) (answers [][]byte) {
	for _, msg := range messages {
		_ = c.Send(msg)
	}
	c.Flush(c.v.now, nil)
	c.v.run(frame)
	for {
		msg, ok := c.Receive(c.v.now)
		if !ok {
			return answers
		}
		answers = append(answers, append([]byte(nil), msg.Data...))
	}
}

var enter = entry{version: version}.bytes()
