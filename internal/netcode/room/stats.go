package room

import (
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
)

// A Volume is an amount of traffic. Bytes are payload, without the transport's own.
type Volume struct {
	Messages uint64 `json:"messages"`
	Bytes    uint64 `json:"bytes"`
}

func (v *Volume) add(bytes int) { v.merge(Volume{1, uint64(bytes)}) }
func (v *Volume) merge(other Volume) {
	v.Messages, v.Bytes = v.Messages+other.Messages, v.Bytes+other.Bytes
}

// traffic is volumes by kind of message.
type traffic struct{ sent, received [protocol.Kinds]Volume }

func (t *traffic) merge(other *traffic) {
	for kind := range t.sent {
		t.sent[kind].merge(other.sent[kind])
		t.received[kind].merge(other.received[kind])
	}
}

func (w *worker) trafficOf(c *client) *traffic {
	if c.viewer.Local {
		return &w.local
	}
	return &w.remote
}

// totalTraffic adds up that of all the workers.
func (r *Room) totalTraffic(withBots bool) (sum traffic) {
	for _, w := range r.workers.all {
		sum.merge(&w.remote)
		if withBots {
			sum.merge(&w.local)
		}
	}
	return sum
}

type counters struct {
	leaves   map[closing.Code]int
	ticks    tickTimes
	TimeLost time.Duration
	Panics   int
}

func (c *counters) noteLeave(code closing.Code) {
	if c.leaves == nil {
		c.leaves = map[closing.Code]int{}
	}
	c.leaves[code]++
}

// Stats is a room's figures since it opened.
type Stats struct {
	Room string `json:"room"`
	Tick uint32 `json:"tick"`
	// TimeLost is how far the room has fallen behind for good, because the server was too busy.
	TimeLost time.Duration `json:"time_lost_ns"`
	// Panics counts those in game code, whether or not the room went on.
	Panics int `json:"panics"`
	// TickTime covers the last 256 ticks.
	TickTime   TickTime      `json:"tick_time"`
	Players    []PlayerStats `json:"players"`
	Spectators int           `json:"spectators"`
	// Leaves counts the players who have left, by the code of the reason.
	Leaves map[string]int `json:"leaves"`
	// Sent and Received are by kind of message, as docs/internals/protocol.md names them.
	Sent     map[string]Volume `json:"sent"`
	Received map[string]Volume `json:"received"`
	Tables   []TableStats      `json:"tables"`
}

// PlayerStats is one player's figures, for their present connection.
type PlayerStats struct {
	Seat      tickwire.Seat `json:"seat"`
	User      string        `json:"user"`
	Bot       bool          `json:"bot"`
	Connected bool          `json:"connected"`
	RTT       time.Duration `json:"rtt_ns"`
	Loss      float64       `json:"loss"`
	// Of a predicting client's inputs: how many came in time, how many had to be guessed, and how long
	// those in time waited on average.
	InputsOnTime int           `json:"inputs_on_time"`
	InputsLate   int           `json:"inputs_late"`
	InputWait    time.Duration `json:"input_wait_ns"`
}

// TableStats is what one table, or the world's own fields, have cost in snapshots.
type TableStats struct {
	Name  string `json:"name"`
	Bytes uint64 `json:"bytes"`
	// Fields is by field. The rest of Bytes says which entities changed, entered and left.
	Fields map[string]uint64 `json:"fields"`
}

// Stats returns the room's figures.
func (r *Room) Stats() Stats { return r.figures(true) }

// NetworkStats is Stats without the traffic of the room's own bots, which crosses no network.
func (r *Room) NetworkStats() Stats { return r.figures(false) }

func (r *Room) figures(withBots bool) Stats {
	traffic := r.totalTraffic(withBots)
	s := Stats{
		Room: r.ID, Tick: uint32(r.sim.Age()), TimeLost: r.stats.TimeLost, Panics: r.stats.Panics, TickTime: r.TickTime(keptTicks),
		Spectators: len(r.spectators), Leaves: map[string]int{}, Sent: byKind(&traffic.sent), Received: byKind(&traffic.received),
	}
	for code, n := range r.stats.leaves {
		s.Leaves[code.Error()] = n
	}
	for seat, who := range r.Players() {
		p := PlayerStats{Seat: seat, User: who.User, Bot: who.Bot}
		if c := r.players[seat].client; c != nil {
			p.Connected, p.RTT, p.Loss = true, c.keepalive.RTT, c.conn.Path(r.now).Loss
		}
		in := r.players[seat].inputStats
		p.InputsOnTime, p.InputsLate, p.InputWait = in.OnTime, in.Late, in.Waited/time.Duration(max(in.OnTime, 1))
		s.Players = append(s.Players, p)
	}
	for i, traffic := range r.source.Traffic(withBots) {
		if traffic.Name == "" {
			continue
		}
		t := TableStats{Name: traffic.Name, Bytes: traffic.Bits / 8, Fields: map[string]uint64{}}
		for field, bits := range traffic.Fields {
			t.Fields[r.sim.Types.Tables[i].Fields[field].Name] = bits / 8
		}
		s.Tables = append(s.Tables, t)
	}
	return s
}

func byKind(volumes *[protocol.Kinds]Volume) map[string]Volume {
	named := map[string]Volume{}
	for kind, v := range volumes {
		if v.Messages > 0 {
			named[protocol.Kind(kind).String()] = v
		}
	}
	return named
}
