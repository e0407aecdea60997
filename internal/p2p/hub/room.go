package hub

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/session"
	"github.com/tickwire/tickwire/internal/p2p/mesh"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/transport"
)

const (
	// defaultIdleTimeout is how long a connection may be silent, as in a server's own rooms.
	defaultIdleTimeout = 15 * time.Second
	// enterWithin is how long an arrival has to say that it is a peer. It does so with its Hello.
	enterWithin = 5 * time.Second
	// maxArrivals bounds the connections that have yet to do so.
	maxArrivals = 2 * maxMembers
	// checkEvery is how often a room looks at its timeouts.
	checkEvery = 250 * time.Millisecond
	// pingAfter is how long a member may be silent before the room pings it. A hidden page may get one
	// timer a minute, but it still runs when something arrives.
	pingAfter = 500 * time.Millisecond
)

// RoomOptions configures a room. Its functions are called from within the room's methods.
type RoomOptions struct {
	ID    string
	Types *schema.Schema
	Seats int // from 1 to mesh.MaxPlayers
	// Terms is what the match is played on. It starts when Players people are there, and Bots take what
	// seats are free then. Its config is Config, as lanes.
	Terms  mesh.Terms
	Config []int64
	// MayLoad lets a player bring a save, to start from in place of the seed and the config.
	MayLoad bool
	// StartAfter, if positive, is how long two or more players wait for the next before they start.
	StartAfter time.Duration
	// IdleTimeout is as in a server's own rooms. ResumeWindow is how long a member that has lost its
	// connection keeps its place: by default, as long as it keeps trying.
	IdleTimeout, ResumeWindow time.Duration

	// Key returns the secret of two members, the lower first: always the same, and not to be guessed.
	Key func(a, b mesh.ID) Key
}

// An Arrival is a connection whose Hello has been read and whose ticket is good.
type Arrival struct {
	Conn   transport.Conn
	User   string    // tells people apart: a second arrival takes the place of the first
	Since  int64     // unless this, the time of its join, is earlier and the first is connected
	Role   mesh.Role // a Player may still choose to watch
	Resume string    // for the Welcome
	// ICE is the STUN and TURN servers to tell it of.
	ICE []ICEServer
	// Entered, if set, is told the ID if the arrival becomes a new member.
	Entered func(mesh.ID)
	// Done, if set, is called once, when the arrival has been refused or has no place any more.
	Done func()
}

// A Room introduces the members of one match, and relays between them. One goroutine at a time may use
// it, and should call Advance when a connection has news: that is all the delay that the relay adds.
type Room struct {
	RoomOptions
	now          time.Time
	participants []*participant // members in the order of their IDs, among arrivals, which have none
	lastID       mesh.ID
	changed      bool                        // the roster, since it was sent
	seated       [mesh.MaxPlayers + 1]string // the user who last said that a seat was theirs

	lastEntry time.Time // of a player
	startNow  bool      // the first player has asked to start
	start     []byte    // the message, once the match has started
	loaded    bool      // it started from a save
	err       error
	stats     Stats
	scratch   []byte
	batch     transport.Batch
}

// A participant is an arrival, or the member that it became.
type participant struct {
	Arrival // Conn is nil while it is away
	id      mesh.ID
	reach   Reach
	heard   time.Time
	pinged  time.Time
	gone    bool
	save    saveSize
	inMatch bool // it may have the state to give: it was there at the start, or has been seated since
	buckets
}

// NewRoom returns an empty room.
func NewRoom(options RoomOptions) *Room {
	options.IdleTimeout = cmp.Or(options.IdleTimeout, defaultIdleTimeout)
	options.ResumeWindow = cmp.Or(options.ResumeWindow, session.ResumeFor)
	return &Room{RoomOptions: options, stats: Stats{Leaves: map[string]int{}}}
}

// Attach takes over an arrival. A refusal goes to its connection.
func (r *Room) Attach(a Arrival, now time.Time) {
	p := &participant{Arrival: a, heard: now}
	switch {
	case r.err != nil:
		r.remove(p, closing.ReasonOf(r.err))
	case r.count(func(p *participant) bool { return p.id == 0 }) >= maxArrivals:
		r.remove(p, closing.RoomFull.Because("too many are joining the room at once"))
	default:
		r.participants = append(r.participants, p)
	}
}

// Advance reads every connection, and sends what follows. It returns when to call it again if nothing
// arrives, or why the room has closed: closing.Ended, when the last player has left the match.
func (r *Room) Advance(now time.Time) (next time.Time, err error) {
	r.now = now
	for _, p := range r.participants {
		r.receive(p)
	}
	r.participants = slices.DeleteFunc(r.participants, func(p *participant) bool { return p.gone })
	if r.Started() && r.count(func(p *participant) bool { return p.plays() && p.inMatch }) == 0 {
		r.Close(closing.Ended.Because("every player who had the match has gone"))
	}
	if r.err != nil {
		return time.Time{}, r.err
	}
	r.announce()
	r.startIfDue()
	next = now.Add(checkEvery)
	for _, p := range r.participants {
		if p.Conn != nil {
			p.Conn.Flush(now, &r.batch)
			next = transport.Sooner(next, p.Conn.Path(now).Due)
		}
	}
	r.batch.Transmit()
	return next, nil
}

// Started reports whether the members have been told to start.
func (r *Room) Started() bool { return r.start != nil }

// Deserted reports whether a newcomer would wait in vain for the state: all who have it are away or silent.
func (r *Room) Deserted() bool {
	return r.Started() && r.find(func(p *participant) bool {
		return p.present() && p.inMatch && r.now.Sub(p.heard) < mesh.DefaultTimeout
	}) == nil
}

// Close ends the room, and tells the members why. A match that has direct paths goes on.
func (r *Room) Close(why closing.Reason) {
	r.err = cmp.Or(r.err, error(why))
	for _, p := range r.participants {
		r.remove(p, why)
	}
	r.participants = nil
}

func (p *participant) member() bool  { return p.id != 0 && !p.gone }
func (p *participant) plays() bool   { return p.member() && p.Role == mesh.Player }
func (p *participant) present() bool { return p.plays() && p.Conn != nil }

// knows reports whether two members are introduced. Those who only watch have nothing to tell each other.
func (p *participant) knows(other *participant) bool {
	return p != other && p.member() && other.member() && (p.plays() || other.plays())
}

// send ignores errors: a connection that fails says so when it is next read.
func (p *participant) send(msg []byte) {
	if p.Conn != nil && p.id != 0 {
		_ = p.Conn.Send(msg)
	}
}

func (r *Room) find(match func(*participant) bool) *participant {
	if i := slices.IndexFunc(r.participants, match); i >= 0 {
		return r.participants[i]
	}
	return nil
}

func (r *Room) count(match func(*participant) bool) (n int) {
	for _, p := range r.participants {
		if match(p) {
			n++
		}
	}
	return n
}

func (r *Room) remove(p *participant, why closing.Reason) {
	if p.gone {
		return
	}
	if p.Conn != nil {
		p.Conn.Close(why)
	}
	if p.plays() {
		r.stats.Leaves[why.Code.Error()]++
	}
	p.Conn, p.gone, r.changed = nil, true, r.changed || p.id != 0
	if p.Done != nil {
		p.Done()
	}
}

// enter makes an arrival a member: a new one, or the one that it was on an earlier connection.
func (r *Room) enter(p *participant, e entry) error {
	if p.Role == mesh.Player && e.spectator {
		p.Role = mesh.Spectator
	}
	old := r.find(func(other *participant) bool { return other.member() && other.User == p.User })
	alike := r.count(func(other *participant) bool { return other.member() && other != old && other.Role == p.Role })
	switch {
	case e.resume != 0 && (old == nil || old.id != e.resume):
		return closing.SeatLost.Because("the place was given up while the connection was down")
	case e.resume != 0:
		p.id, p.Role, p.reach, p.buckets = old.id, old.Role, old.reach, old.buckets
		p.save, p.inMatch = old.save, old.inMatch
	case e.save.people > 0 && p.Role != mesh.Player:
		return closing.Unauthorized.Because("a spectator cannot load a save")
	case e.save.people > 0 && !r.MayLoad:
		return closing.Unauthorized.Because("a save can be loaded only in a private room")
	case e.save.people > 0 && r.Started() && !r.loaded:
		return closing.Locked.Because("a save cannot be loaded, as the room's match has started without one")
	case e.save.seats > r.Seats:
		return closing.RoomFull.Because("the save needs " + strconv.Itoa(e.save.seats) + " seats, and the room has " + strconv.Itoa(r.Seats))
	case old != nil && old.Conn != nil && p.Since < old.Since:
		return closing.Replaced.Because("the same user has joined again since this client did")
	case p.Role == mesh.Player && alike >= r.Seats:
		return closing.RoomFull.Because("all " + strconv.Itoa(r.Seats) + " seats of the room are taken")
	case alike >= MaxSpectators:
		return closing.RoomFull.Because("a match has at most " + strconv.Itoa(MaxSpectators) + " spectators")
	case r.lastID == math.MaxUint16:
		return closing.RoomFull.Because("the room has run out of member numbers")
	default:
		r.lastID++
		p.id, p.reach, p.save = r.lastID, e.reach, e.save
		if p.plays() {
			r.lastEntry = r.now
		}
		if p.Entered != nil {
			p.Entered(p.id)
		}
	}
	if old != nil {
		if old.id == p.id {
			old.id = 0 // it has not left
		}
		r.remove(old, closing.Replaced.Because("the same user has connected again"))
	}
	welcome := Welcome{
		ID: p.id, Role: p.Role, Seat: r.seatOf(p),
		Seats: r.Seats, Rollback: r.Terms.Window > 0, Room: r.ID, Resume: p.Resume, ICE: p.ICE,
	}
	p.send(welcome.bytes())
	r.changed = true
	if r.Started() {
		p.send(r.start)
	}
	return nil
}

// announce sends each member the roster, if that has changed.
func (r *Room) announce() {
	if !r.changed {
		return
	}
	r.changed = false
	slices.SortStableFunc(r.participants, func(a, b *participant) int { return cmp.Compare(a.id, b.id) })
	waiting := Waiting{Players: r.count((*participant).present)}
	if waiting.Players > 0 && !r.Started() {
		waiting.First = r.find((*participant).present).id
	}
	for _, p := range r.participants {
		var roster []Member
		for _, other := range r.participants {
			if p.knows(other) {
				key := r.Key(min(p.id, other.id), max(p.id, other.id))
				roster = append(roster, Member{other.id, other.Role, other.reach, key})
			}
		}
		p.send(rosterBytes(waiting, roster))
	}
}

func (r *Room) startIfDue() {
	if r.Started() {
		return
	}
	players, wanted := r.count((*participant).present), r.Terms.Players
	founder := r.find(func(p *participant) bool { return p.present() && p.save.people > 0 })
	if founder != nil {
		wanted = founder.save.people
	} else {
		founder = r.find((*participant).present)
	}
	waited := players >= 2 && r.StartAfter > 0 && r.now.Sub(r.lastEntry) >= r.StartAfter
	if players == 0 || players < wanted && !r.startNow && !waited {
		return
	}
	s := start{founder: founder.id, terms: r.Terms, config: r.Config, loads: founder.save.people > 0}
	s.terms.Players, s.terms.Bots = players, min(r.Terms.Bots, r.Seats-players)
	r.start, r.loaded = s.bytes(r.Types), s.loads
	for _, p := range r.participants {
		p.inMatch = p.present()
		p.send(r.start)
	}
}
