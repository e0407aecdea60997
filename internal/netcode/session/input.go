package session

import (
	"time"

	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/state/schema"
)

// A session that only interpolates sends an input with each acknowledgement. Between those it sends
// a changed input, but no more often than fastestInput; and an unchanged one after slowestInput.
const fastestInput, slowestInput = 30 * time.Millisecond, 250 * time.Millisecond

// SetInput sets the input that holds from now on, and notes what a press was aimed at: on a fast
// display, more frames are drawn before its tick comes.
func (s *Session) SetInput(input any) {
	if s.succession.newest != nil {
		s.succession.queue(input, s.rules.Idle)
	} else {
		s.SetInputSeeing(input, s.onScreen())
	}
}

// sample takes the input for a tick, with the sight that was on screen when the player gave it.
func (s *Session) sample(dst []int64) ([]int64, schema.Sight) {
	if s.bot != nil && !s.Thin && s.link != nil && s.link.predictor.Started() {
		s.SetInput(s.bot(s.World()))
	}
	s.workOffBacklog()
	return s.SampleSeeing(dst, s.onScreen())
}

// play makes the inputs that have come due, and sends them with the acknowledgement.
func (s *Session) play(l *link) {
	o, before, ack := &l.outbox, l.outbox.newest, l.replica.Ack()
	timely := 1 // without prediction, the server uses only the newest
	if p := l.predictor; p != nil {
		if l.intact.Snapshot != 0 {
			if image := s.snapshotImage(l.intact.Snapshot); image != nil {
				p.Snapshot(l.intact.Snapshot*uint32(s.seating.Timing.Interval), image)
			}
			l.intact.Snapshot = 0
		}
		p.Mute(s.NoPrediction)
		p.Update(s.now, s.sample)
		timely = p.Timely()
		for tick := max(o.newest, p.Newest()-min(p.Newest(), protocol.MaxInputs)) + 1; tick <= p.Newest(); tick++ {
			row, sight := p.Input(tick)
			o.add(tick, row, sight, ack.Latest)
		}
	} else {
		s.workOffBacklog()
		if s.bot != nil && l.news {
			s.seen, s.seenAt = schema.Sight{From: l.header.Snapshot, To: l.header.Snapshot}, s.now
			s.SetInput(s.bot(s.Latest()))
		}
		if due := s.inputDue(l); l.news && s.seating.Timing.Rate > 0 || !due.IsZero() && !s.now.Before(due) {
			var sight schema.Sight
			o.row, sight = s.sample(o.row)
			o.add(o.newest+1, o.row, sight, ack.Latest)
		}
	}
	// A predicting session's next input is never more than a tick away, and will carry the ack.
	waits := l.predictor != nil && s.now.Sub(o.sent) < 2*s.seating.Timing.Duration(1)
	if s.link != l || o.newest == before && (!l.news || waits) {
		return
	}
	if o.codec.Lossy {
		o.expire(timely)
	}
	o.setAck(ack)
	o.sent = s.now
	o.codec.Write(&s.writer, &o.message)
	s.sendUnreliable(s.writer.Bytes())
	if !o.codec.Lossy {
		o.ack(o.newest)
	}
}

// inputDue returns when a session that only interpolates next has an input to send, or zero.
func (s *Session) inputDue(l *link) time.Time {
	o, timing := &l.outbox, s.seating.Timing
	switch {
	case o.sent.IsZero():
		return s.now
	case s.Changed():
		return o.sent.Add(fastestInput)
	case timing.Rate == 0:
		return time.Time{}
	case o.codec.Lossy: // the snapshot that would have prompted one may be lost
		return o.sent.Add(min(slowestInput, timing.Period()*3/2))
	}
	return o.sent.Add(slowestInput)
}
