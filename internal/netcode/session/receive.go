package session

import (
	"errors"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/predict"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/netcode/replicate"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/transport"
)

// receive drains the connection. A handler may close the session at any point.
func (s *Session) receive() {
	l := s.link
	l.news = false
	for s.link == l {
		msg, ok := l.conn.Receive(s.now)
		if !ok {
			break
		}
		l.keepalive.Heard = s.now
		s.stats.BytesDown += len(msg.Data)
		s.handle(l, msg)
		if s.reader.Err() != nil {
			s.Close(closing.Malformed.Because("from the server: " + s.reader.Err().Error()))
		}
	}
	if err := l.conn.Err(); err != nil {
		s.broke(closing.ReasonOf(err))
	} else if s.now.Sub(l.keepalive.Heard) > Silence {
		s.broke(closing.Timeout.Because("the server has been silent for " + Silence.String()))
	}
}

func (s *Session) handle(l *link, msg transport.Message) {
	r := &s.reader
	kind := protocol.Open(r, msg.Data)
	if l.replica == nil {
		// On datagrams, snapshots and pings can overtake the Welcome.
		if kind == protocol.Welcome {
			s.welcome(l, msg.At)
		}
		return
	}
	switch kind {
	case protocol.Snapshot:
		s.takeSnapshot(l, msg.At)
	case protocol.Events:
		l.eventCount++
		l.events.Read(r, l.header.Snapshot, s.takeEvent)
		_ = r.End()
	case protocol.Ping, protocol.Pong:
		beat := protocol.ReadHeartbeat(r)
		if r.End() != nil {
			return
		}
		s.mail.Ack(beat.Received)
		if kind == protocol.Pong {
			l.keepalive.Pong(beat, msg.At)
			return
		}
		protocol.Heartbeat{Number: beat.Number, Held: s.now.Sub(msg.At), Received: s.mail.Received}.Write(&s.writer, protocol.Pong)
		s.sendUnreliable(s.writer.Bytes())
	case protocol.Message:
		t, lanes := protocol.ReadTyped(r, s.rules.Types.Messages, nil)
		s.mail.Received++
		if r.End() == nil && s.OnMessage != nil {
			s.OnMessage(tickwire.Nobody, t.Value(t.Load(lanes)))
		}
	case protocol.Command:
		t, lanes := protocol.ReadTyped(r, s.rules.Types.Commands, nil)
		s.mail.Received++
		if r.End() == nil && s.OnDiscard != nil {
			s.OnDiscard(t.Value(t.Load(lanes)))
		}
	case protocol.Transfer:
		if token := r.Text(protocol.MaxTicket); r.End() == nil {
			s.onward = token
		}
	case protocol.End:
		var result any
		if r.Bool() {
			if t, lanes := protocol.ReadTyped(r, s.rules.Types.Messages, nil); t != nil {
				result = t.Value(t.Load(lanes))
			}
		}
		if r.End() == nil {
			s.showEnd()
			s.broke(closing.Ended.Because("")) // which closes the session, unless a rematch follows
			if s.OnEnd != nil {
				s.OnEnd(result)
			}
		}
	default:
		r.Fail(protocol.ErrUnexpected)
	}
}

func (s *Session) welcome(l *link, at time.Time) {
	types := s.rules.Types
	seating := protocol.ReadSeating(&s.reader, types)
	s.Thin = s.Thin || seating.Thin
	if !s.Thin && seating.Timing != s.rules.Timing {
		s.reader.Fail(errors.New("the room has another tick rate or send rate"))
	}
	s.holdConfig(&seating)
	if s.reader.End() != nil {
		return
	}
	first := s.seating.Seat == 0
	if first {
		s.seating.Seat, s.seating.Room = s.succession.seat, s.succession.room
	}
	again, wasLost := s.seating.Seat != 0, !s.lost.IsZero()
	moved := again && s.movesTo(&seating)
	var unrun []any
	if moved {
		s.leaveRoom()
		if s.link != l { // a handler has closed the session
			return
		}
		unrun = s.takeUnrun(seating.Received)
	}
	if !again || moved {
		s.mail.Acked = seating.Received
	}
	if first || moved {
		s.config = s.rules.LoadConfig(seating.Config)
		s.scene.Open(s.rules, s.config)
	}
	// A room that was restored after a crash has gone back, and its counts with it.
	s.mail.Received = seating.Sent
	s.seating, s.lost, s.following = seating, time.Time{}, time.Time{}
	for _, msg := range s.mail.Resume(seating.Received) {
		s.send(msg)
	}

	lossy := l.conn.Path(s.now).Lossy
	l.header.Snapshot, l.keepalive.RTT = seating.Snapshot, max(at.Sub(l.opened), 0)
	headers := protocol.HeaderCodec{Lossy: lossy, Predicts: !s.Thin}
	l.replica = replicate.NewReplica(types, seating.Timing, headers, seating.Snapshot)
	l.replica.OnRemove = s.takeRemoval
	l.playback = newPlayback(seating.Timing, lossy, s.now)
	l.outbox.codec = protocol.NewInputCodec(types, &seating, headers)
	l.events = protocol.EventReader{Types: types.Events, Interval: seating.Timing.Interval}
	s.forgetSnapshots()
	if !s.Thin {
		s.startPredicting(l)
	}
	if s.Bot != 0 && s.bot == nil && s.rules.Bot != nil {
		s.bot = s.rules.Bot(&tickwire.Bot{Seat: tickwire.Seat(seating.Seat), Rand: tickwire.NewRand(s.Bot), Command: s.botCommand})
	}
	if wasLost && s.OnConnection != nil {
		s.OnConnection(true)
	}
	if moved {
		s.announceTransfer(unrun)
	}
}

func (s *Session) botCommand(command any) {
	if err := s.Command(command); err != nil {
		s.Close(closing.Left.Because("the bot's command failed: " + err.Error()))
	}
}

func (s *Session) startPredicting(l *link) {
	options := predict.Options{
		Seat: s.seating.Seat, Origin: s.seating.Origin, Setup: sim.Setup{Seed: s.seating.Seed, Config: s.seating.Config},
		Past: s.snapshotImage, OnEvent: s.postEvent, OnRemove: s.foreseeRemoval, Held: s.succession.held,
	}
	s.succession.held = nil
	if s.OnCorrection != nil {
		options.OnCorrection = func(table string, id uint64, by fixed.Num) {
			s.corrections = append(s.corrections, correction{table, tickwire.ID(id), by})
		}
	}
	l.predictor = predict.New(s.rules, options, s.now)
}

// lossMemory is about how many packets Stats.Loss covers.
const lossMemory = 64

func (s *Session) takeSnapshot(l *link, at time.Time) {
	h, applied := l.replica.Apply(&s.reader, l.outbox.newest)
	if !applied {
		return
	}
	for range min(h.Sequence-l.header.Sequence-1, lossMemory) {
		s.stats.Loss += (1 - s.stats.Loss) / lossMemory
	}
	s.stats.Loss -= s.stats.Loss / lossMemory

	tick := h.Snapshot * uint32(s.seating.Timing.Interval)
	if h.Snapshot != l.header.Snapshot || l.header.Sequence == 0 {
		s.stats.Snapshots++
		l.playback.arrived(h.Snapshot, at, s.stats.Loss)
		if l.predictor != nil {
			l.predictor.Feedback(tick, h.Input, at, l.keepalive.RTT)
		}
	}
	l.header, l.news = h, true
	l.outbox.ack(h.Input)
	s.origin = s.seating.Origin
	s.touchSnapshot(h.Snapshot)

	snapshots := l.replica.Snapshots()
	if f := snapshots[len(snapshots)-1]; f.Intact && l.predictor != nil {
		l.intact = f
		if !l.outbox.codec.Lossy || h.Events == l.eventCount {
			l.predictor.SettleEvents(tick)
		}
	}
}
