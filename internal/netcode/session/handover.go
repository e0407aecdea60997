package session

import (
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/netcode/predict"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/netcode/replicate"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// A Handover is what a session needs to go on from a thin client that is still playing in the seat.
//
// The thin client goes on drawing until [Session.TakePicture] succeeds. Its mail that the server has not
// acknowledged is to be posted before the first Update.
type Handover struct {
	Welcome         []byte  // the thin client's last
	Received, Acked uint32  // the counts of its mailbox
	Input           []int64 // the last that it sent, which the server holds meanwhile
}

const (
	// glideTime is about how long predicted entities take to get from where the thin client drew them
	// to the present. That is a round trip and more, so at a correction's pace it would look like a jump.
	glideTime = 600 * time.Millisecond
	// patience is how long the picture waits for a snapshot that has all of the player's view.
	patience = 500 * time.Millisecond
	// maxBacklog bounds the inputs that wait for a tick each. Past it only the newest is kept.
	maxBacklog = 32
)

// A succession is the progress of a handover. It is zero in a session that had none.
type succession struct {
	seat uint16
	room string
	held []int64 // until the Welcome

	// The inputs that were given while the server could not be told. Each tap gets ticks of its own.
	backlog  [][]int64
	newest   []int64 // nil once the backlog has been worked off
	packer   sim.InputPacker
	awaiting bool // the thin client still draws

	glides     bool // from the next predicted picture
	glide      predict.Smoother
	glideFrom  schema.Image
	glideBegan time.Time
	glidedAt   time.Time
}

// inherit comes before the Hello.
func (s *Session) inherit(from *Handover) {
	protocol.Open(&s.reader, from.Welcome)
	seating := protocol.ReadSeating(&s.reader, s.rules.Types)
	if !seating.ConfigHeld {
		s.holdConfig(&seating)
	}
	s.mail = protocol.Mailbox{Received: from.Received, Acked: from.Acked}
	s.Controls.SetInput(s.Unpack(from.Input))
	held := s.Sample(nil)
	s.succession = succession{
		seat: seating.Seat, room: seating.Room, held: held,
		newest: held, packer: s.rules.NewInputPacker(), awaiting: true,
	}
}

// queue keeps an input behind the backlog. It joins that if a control has left its rest or come back to it.
func (h *succession) queue(input any, idle []int64) {
	row := h.packer.Pack(nil, input)
	for i := range row {
		if (row[i] == idle[i]) != (h.newest[i] == idle[i]) && len(h.backlog) < maxBacklog {
			h.backlog = append(h.backlog, row)
			break
		}
	}
	h.newest = row
}

// workOffBacklog gives the controls the next input that waits, once the last has been sampled.
func (s *Session) workOffBacklog() {
	for h := &s.succession; h.newest != nil && !s.Changed(); {
		var row []int64
		if len(h.backlog) > 0 {
			row, h.backlog = h.backlog[0], h.backlog[1:]
		} else {
			row, h.newest = h.newest, nil
		}
		s.SetInputSeeing(s.Unpack(row), s.onScreen())
	}
}

// TakePicture reports whether the session can go on drawing from the tick that the thin client has
// reached, and if so, does. Until then it announces nothing that belongs to a picture.
func (s *Session) TakePicture(tick float64) bool {
	h, l := &s.succession, s.link
	switch {
	case s.sight.To == 0:
		return false
	case !h.awaiting || l == nil || s.ended || l.playback.period == 0:
	default:
		snapshots := settled(l.replica.Snapshots())
		whole := slices.IndexFunc(snapshots, func(r replicate.Received) bool { return r.Complete })
		// The game's ticks wrap at 32 bits, so the moment is reckoned from the newest snapshot.
		newest, _ := s.LatestTick()
		ahead := float64(int32(uint32(tick)-newest)) + tick - float64(uint32(tick))
		position := float64(s.latestSnapshot) + ahead/float64(s.seating.Timing.Interval)
		if whole >= 0 && whole < len(snapshots)-1 && position >= float64(snapshots[whole].Snapshot) {
			l.playback.goOnFrom(position)
			s.sight, _ = l.playback.advance(s.now, snapshots)
		} else if (l.playback.position-float64(snapshots[0].Snapshot))*l.playback.period < patience.Seconds() {
			return false
		}
	}
	h.glides, h.awaiting = h.glides || h.awaiting, false
	return true
}

// drawAhead puts the predicted entities into the picture. After a handover they set out from where
// they are interpolated, which is where the thin client drew them.
func (s *Session) drawAhead() {
	h, picture := &s.succession, s.scene.Picture
	if h.glides {
		h.glideFrom = s.rules.Types.NewImage()
		h.glideFrom.Set(picture)
	}
	s.link.predictor.Draw(picture, s.sight.From, !s.NoSmoothing)
	if h.glides {
		h.glide = predict.NewSmoother(s.rules.Types, s.seating.Seat, schema.Smoothing{Local: glideTime, Remote: glideTime}, nil)
		h.glide.Absorb(h.glideFrom, picture)
		h.glides, h.glideFrom, h.glideBegan, h.glidedAt = false, nil, s.now, s.now
	}
	if h.glide != nil {
		h.glide.Apply(picture, s.now.Sub(h.glidedAt), !s.NoSmoothing)
		h.glidedAt = s.now
		if s.now.Sub(h.glideBegan) > 4*glideTime { // by when nothing is left to see
			h.glide = nil
		}
	}
}
