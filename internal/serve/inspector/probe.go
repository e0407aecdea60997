package inspector

import (
	"errors"
	"slices"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/netcode/room"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/transport"
	"github.com/tickwire/tickwire/internal/transport/netsim"
)

const (
	// Recording writes the whole state every few seconds. So that it costs a busy server next to nothing,
	// only maxUnwatched rooms record before anyone looks at them, and only while their state has at
	// most maxUnwatchedLanes numbers.
	maxUnwatched, maxUnwatchedLanes = 4, 32 << 10
	// maxPlayers is how many players a report lists. Its other figures cover everyone.
	maxPlayers = 256
	// turnsTimed is how many turns the tick time of a turn-based game covers. Otherwise it is a second.
	turnsTimed = 16
)

// A probe is the inspector's part of a room, and belongs to the room's goroutine.
type probe struct {
	*room.Room
	in        *Inspector
	recording *recording // nil unless recording
	unwatched bool       // it holds one of the maxUnwatched slots
}

func newProbe(in *Inspector, r *room.Room) *probe {
	p, earlier := &probe{Room: r, in: in}, r.OnStep
	r.OnStep = func(s *sim.Sim, turn *sim.Turn) {
		if earlier != nil {
			earlier(s, turn)
		}
		p.step(s, turn)
	}
	return p
}

func (p *probe) step(s *sim.Sim, turn *sim.Turn) {
	if s.Tick() == 1 && p.recording == nil && p.in.On() {
		p.unwatched = true
		if p.in.unwatched.Add(1) > maxUnwatched {
			p.releaseSlot()
			return
		}
		p.recording = newRecording(p.Room)
	}
	if p.unwatched && p.lanes() > maxUnwatchedLanes {
		p.releaseSlot()
		p.recording = nil
	}
	if p.recording != nil {
		p.recording.step(turn)
	}
}

// lanes returns how many numbers the state has.
func (p *probe) lanes() (n int) {
	tables := p.Sim().Tables
	for i := range tables {
		n += tables[i].Len() * tables[i].Width
	}
	return n
}

func (p *probe) releaseSlot() {
	if p.unwatched {
		p.unwatched = false
		p.in.unwatched.Add(-1)
	}
}

// watch makes the room record from now on, if it does not already.
func (p *probe) watch() {
	p.releaseSlot()
	if p.recording == nil {
		p.recording = newRecording(p.Room)
		p.recording.jump()
	}
}

func (p *probe) replay() ([][]byte, error) {
	p.watch()
	return p.recording.file(), nil
}

func (p *probe) addBots(n int) error { return p.AddBots(n) }

// setLink makes a player's present connection as bad as a profile such as "far".
func (p *probe) setLink(seat tickwire.Seat, name string) error {
	profile, err := netsim.Parse(name)
	if err != nil {
		return err
	}
	return p.SetLink(seat, name, func(conn transport.Conn, bot bool) (transport.Conn, error) {
		inner := conn
		if wrapper, ok := conn.(interface{ Unwrap() transport.Conn }); ok {
			inner = wrapper.Unwrap()
		}
		if tunable, ok := inner.(interface{ SetProfile(netsim.Profile) }); ok {
			tunable.SetProfile(profile)
			return conn, nil
		}
		if !bot {
			return nil, errors.New("tickwire: that connection was made before the inspector was turned on")
		}
		return netsim.Stream(conn, profile, uint64(seat)), nil // the room polls it, so it needs no timer
	})
}

func (p *probe) kick(seat tickwire.Seat) error {
	return p.Kick(seat, "removed by the server's operator")
}

// A summary is a room's line in the list.
type summary struct {
	People int `json:"people"`
	Bots   int `json:"bots"`
	Seats  int `json:"seats"`
}

func (p *probe) summary() summary {
	s := summary{Seats: p.Seats}
	for _, who := range p.Players() {
		if who.Bot {
			s.Bots++
		} else {
			s.People++
		}
	}
	return s
}

// A report is a room's figures. Counts are since it opened, and the page works out the rates. Its traffic
// leaves out the room's own bots, which cost no bandwidth, and are sent less than a client that predicts.
type report struct {
	room.Stats
	summary
	Players []player `json:"players"` // in place of those in Stats

	Game     string `json:"game"`
	Serial   uint64 `json:"serial"`
	At       int64  `json:"at_ms"` // the server's clock
	Rate     int    `json:"rate"`
	Interval int    `json:"interval"`
	HasBot   bool   `json:"has_bot"`
	Peers    bool   `json:"peers"` // it is a [Relay]
	// ReplayFrom is the first tick that a replay would hold.
	ReplayFrom uint32 `json:"replay_from"`

	// Connected is how many share that traffic: people who play or watch.
	Connected int    `json:"connected"`
	RTT       spread `json:"rtt_ms"`
	Loss      spread `json:"loss"`
}

type player struct {
	room.PlayerStats
	Datagrams bool   `json:"datagrams"`
	Link      string `json:"link"`
	Bytes     uint32 `json:"snapshot_bytes"`
}

// A spread is a figure over a room's connections.
type spread struct {
	Median float64 `json:"median"`
	Worst  float64 `json:"worst"`
}

func spreadOf(values []float64) spread {
	if len(values) == 0 {
		return spread{}
	}
	slices.Sort(values)
	n := len(values)
	return spread{Median: (values[(n-1)/2] + values[n/2]) / 2, Worst: values[n-1]}
}

func (p *probe) report() report {
	p.watch()
	s := p.Sim()
	r := report{
		Stats: p.NetworkStats(), summary: p.summary(), Players: []player{},
		Game: s.Types.Name, At: time.Now().UnixMilli(), Rate: s.Rate, Interval: s.Timing.Interval,
		HasBot: s.Bot != nil, ReplayFrom: p.recording.first(),
	}
	r.Connected = r.Spectators
	r.TickTime = p.TickTime(s.Rate)
	if s.Rate == 0 {
		r.TickTime = p.TickTime(turnsTimed)
	}
	var rtts, losses []float64
	for _, stats := range r.Stats.Players {
		line, connected := p.Line(stats.Seat)
		if len(r.Players) < maxPlayers {
			r.Players = append(r.Players, player{stats, line.Lossy, line.Link, line.Bytes})
		}
		if connected && !stats.Bot {
			r.Connected++
		}
		// The room's own bots have no network, unless they were given one, and would hide the people.
		if connected && (!stats.Bot || line.Link != "") {
			rtts, losses = append(rtts, stats.RTT.Seconds()*1000), append(losses, stats.Loss)
		}
	}
	r.RTT, r.Loss = spreadOf(rtts), spreadOf(losses)
	return r
}
