// Package session is a client's side of the protocol, with no sockets, goroutines or clocks.
//
// The Go client, the WebAssembly client, server bots and tests all drive a [Session] the same way:
// set the input, call Update with the time, and read the world.
package session

import (
	"cmp"
	"errors"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/predict"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/netcode/replicate"
	"github.com/tickwire/tickwire/internal/state/bitio"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
	"github.com/tickwire/tickwire/internal/transport"
)

const (
	// Silence is how long a session waits for any word before it takes the connection for dead.
	// On datagrams nothing else tells of a crash, so this is about when a cluster has restored the room.
	Silence = 6 * time.Second
	// ResumeFor is how long it then keeps trying to get its seat back.
	ResumeFor = time.Minute
)

// Handlers are called from within Update. Any may be nil. Package client documents them.
type Handlers struct {
	OnEnter      func(table string, id tickwire.ID)
	OnLeave      func(table string, id tickwire.ID)
	OnRemove     func(table string, id tickwire.ID)
	OnEvent      func(event any, predicted bool)
	OnConfirm    func(event any)
	OnCancel     func(event any)
	OnMessage    func(from tickwire.Seat, message any)
	OnDiscard    func(command any)
	OnEnd        func(result any)
	OnCorrection func(table string, id tickwire.ID, by fixed.Num)
	OnConnection func(connected bool)
	OnTransfer   func(room string)
}

// Switches turn off parts of the netcode, to show what they do. Package client documents them.
type Switches struct {
	NoPrediction bool
	NoSmoothing  bool
	NoRewind     bool
}

// A Redialer makes a new connection for a session that lost its own. The session polls it until it
// returns a connection and its ticket, or an error, which is final.
type Redialer func(now time.Time, resume string) (conn transport.Conn, ticket string, err error)

// Options configures a Session.
type Options struct {
	Handlers
	Ticket string
	// Thin makes the session only interpolate, even if the game predicts.
	Thin bool
	// Bot lets the game's bot play, with this seed if it is not zero.
	Bot    uint64
	Redial Redialer  // nil never resumes
	From   *Handover // nil unless a thin client has played so far
	// Hurry, if set, is called when the next connection is for a transfer, and so need not back off.
	Hurry func()
	// OnRawEvent, if set, gets every event as lanes, in place of the handlers and without allocating.
	OnRawEvent func(t *schema.Type, lanes []int64, status predict.Status)
}

// A Session is one player's stay in a room, over one connection after another.
type Session struct {
	Options
	Switches
	rules *sim.Rules
	now   time.Time
	err   error

	seating protocol.Seating // Seat is zero until the first Welcome
	mail    protocol.Mailbox
	lost    time.Time // when the connection broke, if it has not been replaced and welcomed
	link    *link     // nil between connections
	stats   Stats

	onward     string    // the resume token that leads to the next room, if a transfer is under way
	following  time.Time // when the last room let go, if no other has welcomed the player
	configs    []heldConfig
	succession succession

	sim.Controls
	display
	bot func(world any) (input any)

	reader bitio.Reader
	writer bitio.Writer
}

// A link is what lasts for one connection.
type link struct {
	conn      transport.Conn
	opened    time.Time
	keepalive protocol.Keepalive
	replica   *replicate.Replica // nil until the Welcome
	predictor *predict.Predictor
	playback  playback
	outbox    outbox

	events     protocol.EventReader
	eventCount uint8
	header     protocol.Header    // the newest
	news       bool               // a snapshot has come in this update
	intact     replicate.Received // the newest such snapshot that the predictor has not had
}

// New starts a session on a connection.
func New(rules *sim.Rules, conn transport.Conn, options Options, now time.Time) *Session {
	options.Thin = options.Thin || !rules.Types.Simulated()
	s := &Session{Options: options, rules: rules, now: now}
	s.Controls = rules.NewControls()
	s.init(rules.Types)
	if options.From != nil {
		s.inherit(options.From)
	}
	s.connect(conn, options.Ticket)
	return s
}

func (s *Session) connect(conn transport.Conn, ticket string) {
	s.link = &link{conn: conn, opened: s.now, keepalive: protocol.Keepalive{Heard: s.now}}
	protocol.Greeting{Predicts: !s.Thin, Received: s.mail.Received, Ticket: ticket, Configs: s.configIDs()}.Write(&s.writer, s.rules.Types)
	s.send(s.writer.Bytes())
	conn.Flush(s.now, nil)
}

// send queues a reliable message. Should that fail, the connection has ended, and Update finds out.
func (s *Session) send(msg []byte) {
	s.stats.BytesUp += len(msg)
	_ = s.link.conn.Send(msg)
}

func (s *Session) sendUnreliable(msg []byte) {
	s.stats.BytesUp += len(msg)
	s.link.conn.SendUnreliable(msg)
}

// Update receives, predicts and sends. Once it returns an error, a [closing.Reason], the session
// is over.
func (s *Session) Update(now time.Time) error {
	if s.err != nil {
		return s.err
	}
	s.now = now
	if s.link == nil {
		s.redial()
	}
	if s.link != nil {
		s.receive()
	}
	if s.link == nil && s.err == nil && s.following.Equal(now) { // a transfer does not wait for the next update
		s.redial()
	}
	if l := s.link; l != nil && l.replica != nil {
		s.play(l)
		if s.link == l && l.keepalive.Ping(&s.writer, now, s.mail.Received) { // a bot or a handler may have closed it
			s.sendUnreliable(s.writer.Bytes())
		}
	}
	if s.link != nil {
		s.link.conn.Flush(now, nil)
		s.show()
	}
	return s.err
}

// Due returns when Update should be called next if nothing arrives first. A client that draws calls
// it every frame instead.
func (s *Session) Due() time.Time {
	const pollEvery = 50 * time.Millisecond
	l := s.link
	if l == nil || l.replica == nil {
		return s.now.Add(pollEvery)
	}
	due := transport.Sooner(l.keepalive.Due(), l.conn.Path(s.now).Due)
	if l.predictor != nil {
		return transport.Sooner(due, s.now.Add(s.seating.Timing.Duration(1)))
	}
	return transport.Sooner(due, s.inputDue(l))
}

// broke handles the end of a connection.
func (s *Session) broke(reason closing.Reason) {
	if s.link == nil {
		return
	}
	transferred := reason.Code == closing.Transferred || s.onward != "" && s.link.replica != nil
	resumable := reason.Code == closing.Lost || reason.Code == closing.Timeout || transferred
	if !resumable || s.Redial == nil || s.seating.Seat == 0 {
		s.Close(reason)
		return
	}
	if transferred {
		s.follow()
		return
	}
	s.dropLink(reason)
	if s.lost.IsZero() {
		s.lost = s.now
		if s.OnConnection != nil {
			s.OnConnection(false)
		}
	}
}

func (s *Session) dropLink(reason closing.Reason) {
	if l := s.link; l != nil {
		s.draw()
		s.Latest()
		s.link = nil
		l.conn.Close(reason)
		if l.predictor != nil {
			l.predictor.Close()
			s.stats.count(&l.predictor.Stats)
		}
		s.deliverEvents(lastTick)
	}
}

func (s *Session) redial() {
	conn, ticket, err := s.Redial(s.now, cmp.Or(s.onward, s.seating.Resume))
	switch {
	case err != nil:
		s.Close(closing.ReasonOf(err))
	case conn != nil:
		s.connect(conn, ticket)
	case s.now.Sub(transport.Sooner(s.following, s.lost)) > ResumeFor:
		s.Close(closing.Lost.Because("the server could not be reached again"))
	}
}

// Close ends the session, if it has not ended, and tells the server why.
func (s *Session) Close(reason closing.Reason) {
	if s.err == nil {
		s.err = reason
		s.dropLink(reason)
	}
}

// Err returns why the session ended, or nil.
func (s *Session) Err() error { return s.err }

// Seating returns what the server said in its last Welcome. The seat is zero before the first.
func (s *Session) Seating() *protocol.Seating { return &s.seating }

// Ready reports whether there has been a snapshot.
func (s *Session) Ready() bool { return s.latestSnapshot != 0 }

// Command gives a command, which the step function gets exactly once.
func (s *Session) Command(command any) error { return s.post(protocol.Command, command) }

// Send sends a message to the room's hooks.
func (s *Session) Send(message any) error { return s.post(protocol.Message, message) }

func (s *Session) post(kind protocol.Kind, value any) error {
	t, msg, err := protocol.Encode(s.rules.Types, kind, value)
	if err == nil && t.ServerOnly {
		err = errors.New("tickwire: only server code may give the command " + t.Name)
	}
	if err != nil {
		return err
	}
	return s.Post(msg)
}

// Post sends a Command or Message that is already encoded.
func (s *Session) Post(msg []byte) error {
	if s.err != nil {
		return s.err
	}
	if limit := transport.ClientLimits.Send; len(msg) > limit {
		return closing.SizeError(len(msg), limit)
	}
	if err := s.mail.Keep(msg); err != nil {
		return err
	}
	if s.link != nil && s.link.replica != nil {
		s.send(msg)
	}
	return nil
}

// Stats is how a session or a peer is doing. Package client documents it.
type Stats struct {
	RTT  time.Duration
	Loss float64

	BytesDown, BytesUp, Snapshots int

	InterpolationDelay   time.Duration
	Frames, FrozenFrames int

	Lead, InputDelay             time.Duration
	Rollbacks, Replayed, Resyncs int
	Desyncs, Repairs             int
}

// count adds the work of one connection's predictor.
func (s *Stats) count(p *predict.Stats) {
	s.Rollbacks += p.Rollbacks
	s.Replayed += p.Replayed
	s.Resyncs += p.Resyncs
}

// Stats returns the figures so far.
func (s *Session) Stats() Stats {
	stats := s.stats
	if l := s.link; l != nil {
		stats.RTT, stats.InterpolationDelay = l.keepalive.RTT, l.playback.delay()
		if p := l.predictor; p != nil {
			tick := float64(s.seating.Timing.Duration(1))
			stats.Lead, stats.InputDelay = time.Duration(p.Lead*tick), time.Duration(p.InputDelay*tick)
			stats.count(&p.Stats)
		}
	}
	return stats
}

// Types returns the game's schema.
func (s *Session) Types() *schema.Schema { return s.rules.Types }
