// Package viewer plays a replay for a page. Its calls work as those of package bridge do, and package
// app/browser/viewer exports them from WebAssembly.
//
// The host owns the clock: it names the moment to show, in ticks and fractions of one. A call that
// fails answers with Closed and the error's text.
package viewer

import (
	"io"
	"strconv"

	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/internal/clients/bridge"
	"github.com/tickwire/tickwire/internal/save/replay"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// A Viewer shows one file. All calls but Buffer and Schema need a Load that has worked.
type Viewer struct {
	types *schema.Schema
	rules *sim.Rules
	out   bridge.Reply

	player *replay.Player
	moment float64
	from   uint32       // the tick before the player's, or further back across a gap
	before schema.Image // as of from
	drawn  schema.Image
}

// New returns a viewer of a game's replays.
func New(rules *sim.Rules) *Viewer {
	return &Viewer{rules: rules, types: rules.Types, before: rules.Types.NewImage(), drawn: rules.Types.NewImage()}
}

// Buffer returns the buffer, with room for at least size bytes.
func (v *Viewer) Buffer(size uint32) []byte { return v.out.Buffer(size) }

// Schema answers with the hash of the game's types, in hexadecimal with no leading zeros.
func (v *Viewer) Schema() uint32 {
	v.Buffer(0)
	v.out.Text(bridge.Answer, strconv.FormatUint(v.types.Hash, 16))
	return v.out.Size()
}

// Load takes the file in the buffer. It answers with its first and last ticks, its rate and whether
// it is cut short; then with any Config; and then for each stay with its seat, its ticks and whether it
// is a bot's, and its name.
func (v *Viewer) Load(size uint32) uint32 {
	file, err := replay.Open(v.Buffer(size)[:size])
	v.out = bridge.Reply{} // the file keeps the buffer, which spares a copy of it
	var p *replay.Player
	if err == nil {
		p, err = replay.NewPlayer(v.rules, file)
	}
	if err != nil {
		return v.finish(err)
	}
	v.player, v.moment = p, float64(file.First)
	v.mark()
	v.out.Numbers(bridge.Answer, float64(file.First), float64(file.Last), float64(file.Timing.Rate), flag(file.Cut))
	if v.types.Config != nil {
		v.out.Value(bridge.Config, v.types.Config, v.types.Config.Public(p.Config))
	}
	for _, stay := range file.Stays {
		v.out.Numbers(bridge.Answer, float64(stay.Seat), float64(stay.From), float64(stay.To), flag(stay.Bot))
		v.out.Text(bridge.Answer, stay.Name)
	}
	return v.out.Size()
}

// Verified answers whether every tick that was played has had its recorded hash.
func (v *Viewer) Verified() uint32 {
	v.Buffer(0)
	v.out.Numbers(bridge.Answer, flag(v.player.Unverified == nil))
	return v.out.Size()
}

// Seek goes to a tick, and tells of no event on the way.
func (v *Viewer) Seek(tick uint32) uint32 {
	v.Buffer(0)
	err := v.player.Seek(tick)
	v.moment = float64(tick)
	v.mark()
	return v.finish(err)
}

// Play goes forward to a moment. It tells of each Event on the way, except those meant for other seats.
func (v *Viewer) Play(moment float64, seat uint32) uint32 {
	v.Buffer(0)
	for v.moment = moment; float64(v.player.Sim.Tick()) < moment; {
		v.mark()
		if err := v.player.Step(); err != nil {
			return v.finish(err)
		}
		for _, e := range v.player.Events {
			if to := e.Type.To; to.Len == 0 || to.Holds(e.Row, uint16(seat)) {
				v.out.Value(bridge.Event, e.Type, e.Row)
			}
		}
	}
	return v.out.Size()
}

// mark makes the player's tick the one to draw from.
func (v *Viewer) mark() {
	v.from = v.player.Sim.Tick()
	v.before.Set(v.player.Sim.Image())
}

// shown returns the last tick that the picture has begun on. Across a gap that waits for the far side.
func (v *Viewer) shown() schema.Image {
	if v.moment <= float64(v.player.Sim.Tick())-1 {
		return v.before
	}
	return v.player.Sim.Image()
}

// World answers with the Sheets to draw. Spawns and discrete fields show as a tick begins, with its events.
func (v *Viewer) World() uint32 {
	fraction := v.moment - float64(v.from)
	if v.player.Sim.Tick() != v.from+1 || fraction <= 0 || fraction >= 1 {
		return v.Latest()
	}
	v.Buffer(0)
	for i, t := range v.types.Tables[:v.types.Roster()] {
		s := v.player.Sim
		t.BlendTick(&v.drawn[i], &v.before[i], &s.Image()[i], s.Changes[i].Cuts, fixed.FromFloat(1-fraction), s.Timing)
	}
	v.out.Image(v.types, v.drawn)
	return v.out.Size()
}

// Latest answers with the Sheets of a whole tick.
func (v *Viewer) Latest() uint32 {
	v.Buffer(0)
	v.out.Image(v.types, v.shown())
	return v.out.Size()
}

// Seats answers with the seats that are taken, and then with the name that the game has for each.
func (v *Viewer) Seats() uint32 {
	v.Buffer(0)
	var seats []float64
	roster := &v.shown()[v.types.Roster()]
	for i, seat := range roster.IDs {
		if roster.Row(i)[schema.RosterPresent] != 0 {
			seats = append(seats, float64(seat))
		}
	}
	v.out.Numbers(bridge.Answer, seats...)
	for _, seat := range seats {
		v.out.Text(bridge.Answer, nameOf(v.types, v.shown(), uint16(seat)))
	}
	return v.out.Size()
}

func (v *Viewer) finish(err error) uint32 {
	if err != nil && err != io.EOF {
		v.out.Text(bridge.Closed, err.Error())
	}
	return v.out.Size()
}

func flag(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
