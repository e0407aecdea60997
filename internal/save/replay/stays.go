package replay

import (
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/state/bitio"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// maxPlayerName is the length at which a player's name is cut short, in bytes.
const maxPlayerName = 64

// A Label says who a player is, for those who watch. It never reaches the simulation.
type Label struct {
	Name string // or "" if it is not known
	Bot  bool
}

// A Stay is one player's time in a seat, as far as the file has it.
type Stay struct {
	Label
	Seat uint16
	// From is the tick on which they joined, or the file's first. To is the one on which they left, or 0.
	From, To uint32
}

// noteChanges writes who joined and who left on a tick, if anyone did.
func (r *Recorder) noteChanges(tick uint32, turn *sim.Turn) {
	changed := func(p sim.Player) bool { return p.Joined || p.Left }
	if !slices.ContainsFunc(turn.Players, changed) {
		return
	}
	r.beginPlayers(tick, false)
	for _, p := range turn.Players {
		if changed(p) {
			r.writePlayer(p.Seat, p.Joined)
		}
	}
	r.endPlayers()
}

// noteEveryone writes who is there in a state that no turns lead to.
func (r *Recorder) noteEveryone(state sim.State) {
	r.beginPlayers(state.Tick, true)
	roster := &state.Image[r.rules.Types.Roster()]
	for i, seat := range roster.IDs {
		if roster.Row(i)[schema.RosterPresent] != 0 {
			r.writePlayer(uint16(seat), true)
		}
	}
	r.endPlayers()
}

func (r *Recorder) beginPlayers(tick uint32, everyone bool) {
	r.body.Bits(uint64(tick), 32)
	r.body.Bool(everyone)
}

func (r *Recorder) writePlayer(seat uint16, present bool) {
	r.body.Bool(true)
	r.body.Golomb(uint64(seat), 0)
	r.body.Bool(present)
	if !present {
		return
	}
	var label Label
	if r.Label != nil {
		label.Name, label.Bot = r.Label(seat)
	}
	r.body.Bool(label.Bot)
	r.body.Text(strings.ToValidUTF8(label.Name[:min(len(label.Name), maxPlayerName)], ""))
}

func (r *Recorder) endPlayers() {
	r.body.Bool(false)
	r.emit(chunkPlayers)
}

// A register turns the chunks of players into stays.
type register struct {
	stays []Stay
	open  map[uint16]int // by seat, the index of the stay that has not ended
}

// read takes a chunk, and reports whether it is sound.
func (g *register) read(body []byte) bool {
	var r bitio.Reader
	r.Reset(body)
	tick, everyone := uint32(r.Bits(32)), r.Bool()
	before := g.open
	if everyone || before == nil {
		g.open = map[uint16]int{}
	}
	for r.Bool() && r.Err() == nil {
		seat, present := uint16(r.Count(schema.MaxSeat)), r.Bool()
		var label Label
		if present {
			label = Label{Bot: r.Bool(), Name: r.Text(maxPlayerName)}
		}
		i, taken := before[seat]
		delete(before, seat)
		if taken && everyone && present && g.stays[i].Label == label {
			g.open[seat] = i
			continue
		}
		if taken {
			g.stays[i].To = tick
		}
		if present {
			g.open[seat] = len(g.stays)
			g.stays = append(g.stays, Stay{Label: label, Seat: seat, From: tick})
		}
	}
	if everyone {
		for _, i := range before {
			g.stays[i].To = tick
		}
	}
	return r.End() == nil
}

// until returns the stays as they were at a tick. A change is written before its turn is, so a file
// that was cut short may tell of some that it never reaches.
func (g *register) until(last uint32) []Stay {
	stays := slices.DeleteFunc(g.stays, func(s Stay) bool { return s.From > last })
	for i := range stays {
		if stays[i].To > last {
			stays[i].To = 0
		}
	}
	return stays
}
