package native

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/clients/bridge"
	"github.com/tickwire/tickwire/internal/closing"
)

// A Job is what a task does.
type Job uint32

// The jobs. Those up to Dial make a player, and the rest are requests.
const (
	Join Job = iota
	JoinPeers
	Host
	Dial
	Quick
	Create
	Find
	Queue
	List
	Leaderboard
)

const (
	// patience bounds a join or a request, other than a wait in the queue. A Go caller has a context for that.
	patience = 30 * time.Second
	// farewell is how long closing waits for the other side to hear. It goes on in the background after that.
	farewell = 500 * time.Millisecond
)

// A task is what a handle names.
type task struct {
	mu      sync.Mutex
	game    *game
	options options
	closed  bool

	bridge *bridge.Bridge
	host   bridge.Extension

	cancel  context.CancelFunc // nil until the start
	outcome chan outcome       // nil unless the goroutine that started the task is still to be heard from
	reports reports            // from that goroutine, meanwhile
	record  *os.File

	player   *player
	input    []int64 // empty until it is set
	spare    []int64 // where the next is read, which may fail
	crashed  error   // a panic, after which the player is not to be touched but to close it
	finished bool    // Closed or done has been told

	frame, answer pinned
	held          []byte // scratch
}

// An outcome is how the start of a task ended. A request has no player.
type outcome struct {
	player *player
	err    error
}

func newTask(g *game) *task {
	t := &task{game: g, bridge: bridge.New(g.rules), options: options{token: new(atomic.Pointer[string])}}
	t.host = bridge.Extend(t.bridge)
	t.host.UseUnits()
	return t
}

func (t *task) start(job Job) (err error) {
	switch {
	case job > Leaderboard:
		return BadArgument.Errorf("there is no task %d", job)
	case t.cancel != nil:
		return Refused.Errorf("the handle has had its task: open another")
	}
	o := t.options.snapshot()
	if o.record != "" && job >= JoinPeers && job <= Dial {
		if t.record, err = os.Create(o.record); err != nil {
			return BadArgument.Errorf("record: %w", err)
		}
		o.peer.Record = t.record
	}
	t.listen(o)

	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan outcome, 1)
	t.cancel, t.outcome = cancel, done
	go func() {
		var result outcome
		defer func() { done <- result }()
		defer catch(&result.err)
		result.player, result.err = t.run(ctx, job, o)
	}()
	return nil
}

// run is the part of a task that waits for the network.
func (t *task) run(ctx context.Context, job Job, o *options) (p *player, err error) {
	if job != Queue {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	if job <= Dial {
		p, err = t.game.enter(ctx, job, o)
	} else {
		err = t.reports.request(ctx, job, o)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = closing.Timeout.Because("there was no answer in " + patience.String())
	}
	return p, err
}

// update returns a frame's notices.
func (t *task) update() []byte {
	frame := t.frame.data[:0]
	var started outcome
	select {
	case started = <-t.outcome:
		t.outcome = nil
	default:
	}
	frame = t.reports.drain(frame)
	if t.cancel == nil || t.outcome != nil {
		return t.frame.set(frame)
	}
	if started.player != nil {
		t.attach(started.player)
	}

	playing := t.player != nil && t.crashed == nil
	switch {
	case t.finished:
	case playing:
		frame = t.play(frame, started.player != nil)
	default:
		t.host.Take(0) // of a player who never came to be, or is in no state to go on
		t.finish(errors.Join(t.crashed, started.err))
	}
	frame = t.host.Drain(frame)
	if playing && t.player.Ready() {
		interpolated, predicted := t.player.Ticks()
		t.host.TellNumbers(ticks, interpolated, predicted)
		frame = t.host.AppendSheets(t.host.Drain(frame), t.player.Drawn())
	}
	return t.frame.set(frame)
}

func (t *task) attach(p *player) {
	t.player = p
	t.host.Attach(p)
	p.SetSwitches(t.options.switches)
	if len(t.input) > 0 {
		p.SetInput(p.Unpack(t.input))
	}
}

// play updates the player. Its handlers run before it can be known that there is a seat or a world, so their
// notices are held back to follow the news of those.
//
// A player who has just joined is left as the join's last update left it, which is the world that its notices are of.
func (t *task) play(frame []byte, justJoined bool) []byte {
	var err error
	if !justJoined {
		err = t.player.engine.Update()
	}
	t.held = t.host.Drain(t.held[:0])
	if t.player.match != nil {
		t.player.tellMatch(t.host)
	}
	t.host.TellArrival()
	frame = append(t.host.Drain(frame), t.held...)
	if err != nil {
		t.finish(err)
	}
	return frame
}

// finish tells how the task ended.
func (t *task) finish(err error) {
	t.finished = true
	if err == nil {
		t.host.Tell(done, 0, 0, nil)
		return
	}
	code, text := reason(err)
	t.host.Tell(bridge.Closed, uint32(code), 0, []byte(text))
}

// reason is [closing.ReasonOf], with no limit on the text.
func reason(err error) (closing.Code, string) {
	if r, ok := errors.AsType[closing.Reason](err); ok {
		return r.Code, r.Text
	}
	if StatusOf(err) == Panic {
		return closing.Crashed, err.Error()
	}
	return closing.Lost, strings.TrimPrefix(err.Error(), "tickwire: ")
}

func (t *task) crash(err error) {
	if t.crashed == nil {
		t.crashed = err
	}
}

// playing returns an error unless there is a player to call.
func (t *task) playing() error {
	switch {
	case t.crashed != nil:
		return Refused.Errorf("the client has crashed")
	case t.player == nil:
		return Refused.Errorf("the player is not in a room")
	}
	return nil
}

func (t *task) close() error {
	t.closed = true
	t.frame.release()
	t.answer.release()
	if t.cancel == nil {
		return nil
	}
	t.cancel()
	if t.player != nil && t.player.match != nil {
		return t.leave() // whose wait has a bound. A host's port must be free afterwards, and a replay whole.
	}
	left := make(chan error, 1)
	go func() { left <- t.leave() }()
	select {
	case err := <-left:
		return err
	case <-time.After(farewell):
		return nil
	}
}

// leave releases all that a closed task holds.
func (t *task) leave() (err error) {
	defer catch(&err)
	if t.record != nil {
		defer func() { err = errors.Join(err, t.record.Close()) }()
	}
	p := t.player
	if t.outcome != nil {
		p = (<-t.outcome).player
	}
	if p == nil {
		return nil
	}
	return p.leave()
}
