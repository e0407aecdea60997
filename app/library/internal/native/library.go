// Package native is the C library without the C. Its manual is tickwire.h, in the package above, whose calls are
// the methods of [Library].
//
// A task starts on a goroutine of its own, which has the task's bridge to itself until it hands over a player or
// an answer. From then on all happens within the host's calls, as it does in a Go game's loop.
package native

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strconv"
	"sync"
)

// ABI is TICKWIRE_ABI.
const ABI = 1

// maxHandles turns a host that forgets to close its handles into an error, before it runs out of sockets.
const maxHandles = 1024

// A Status is a tickwire_status. As an error it says what sort of failure a call had.
type Status int32

// The statuses.
const (
	OK Status = iota
	BadHandle
	BadArgument
	Refused
	Panic
)

type failure struct {
	status Status
	error
}

func (f failure) Unwrap() error { return f.error }

// Errorf returns an error that has this status.
func (s Status) Errorf(format string, args ...any) error {
	return failure{s, fmt.Errorf(format, args...)}
}

// StatusOf returns the status for a call's error. What the engine itself turns down is Refused.
func StatusOf(err error) Status {
	if f, ok := errors.AsType[failure](err); ok {
		return f.status
	}
	if err != nil {
		return Refused
	}
	return OK
}

// A Handle names a task.
type Handle uint32

// A Library is the tasks of one game. Any goroutine may call it. The zero value has no game.
type Library struct {
	game func() (*game, error)

	mu    sync.Mutex
	tasks map[Handle]*task
	last  Handle
}

// Exported is what the C calls work on.
var Exported = new(Library)

// Open returns a new handle. Unless hash is empty, it must be that of the game's types.
func (l *Library) Open(abi uint32, hash string) (_ Handle, err error) {
	defer catch(&err)
	if l.game == nil {
		return 0, Refused.Errorf("the library has no game: call library.Register from an init function")
	}
	g, err := l.game()
	if err != nil {
		return 0, err
	}
	if abi != ABI {
		return 0, BadArgument.Errorf("the program is for version %d of the library's calls, and the library has version %d: %s", abi, ABI, rebuild)
	}
	if want, err := strconv.ParseUint(hash, 16, 64); hash != "" && (err != nil || want != g.rules.Types.Hash) {
		return 0, BadArgument.Errorf("the program is for other types (%s) than the library's (%016x): %s", hash, g.rules.Types.Hash, rebuild)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.tasks) == maxHandles || l.last+1 == 0 {
		return 0, Refused.Errorf("%d handles are open, and there can be no more: close those that are done with", len(l.tasks))
	}
	l.last++
	l.tasks[l.last] = newTask(g)
	return l.last, nil
}

const rebuild = "run go generate ./... and tickwire build --lib"

// Set sets an option.
func (l *Library) Set(h Handle, name, value string) error {
	return l.with(h, func(t *task) error { return t.set(name, value) })
}

// Load has a match between peers start from a save.
func (l *Library) Load(h Handle, save []byte) error {
	return l.with(h, func(t *task) error { return t.setSave(save) })
}

// Start starts a task.
func (l *Library) Start(h Handle, job Job) error {
	return l.with(h, func(t *task) error { return t.start(job) })
}

// Update returns a frame's notices. They are pinned, and stay as they are until the next Update.
func (l *Library) Update(h Handle) (notices []byte, err error) {
	err = l.with(h, func(t *task) error {
		notices = t.update()
		return nil
	})
	return notices, err
}

// SetInput sets the player's input.
func (l *Library) SetInput(h Handle, value []float64) error {
	return l.with(h, func(t *task) error { return t.setInput(value) })
}

// Command gives a command.
func (l *Library) Command(h Handle, index uint32, value []float64) error {
	return l.with(h, func(t *task) error { return t.command(index, value) })
}

// Send sends a message.
func (l *Library) Send(h Handle, index uint32, value []float64) error {
	return l.with(h, func(t *task) error { return t.send(index, value) })
}

// Ask returns the notices that answer a question. They are pinned, and stay as they are until the next Ask.
func (l *Library) Ask(h Handle, question Question) (notices []byte, err error) {
	err = l.with(h, func(t *task) (err error) {
		notices, err = t.ask(question)
		return err
	})
	return notices, err
}

// Close ends a task, and frees its handle.
func (l *Library) Close(h Handle) error {
	return l.with(h, func(t *task) error {
		l.mu.Lock()
		delete(l.tasks, h)
		l.mu.Unlock()
		return t.close()
	})
}

// with makes a call on a task, which no other call then has. A panic ends that task alone.
func (l *Library) with(h Handle, call func(*task) error) (err error) {
	l.mu.Lock()
	t := l.tasks[h]
	l.mu.Unlock()
	if t != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
	}
	if t == nil || t.closed {
		return BadHandle.Errorf("handle %d has been closed, or was never opened", h)
	}
	defer func() {
		if StatusOf(err) == Panic {
			t.crash(err)
		}
	}()
	defer catch(&err)
	return call(t)
}

// catch turns a panic into an error with its stack. It must be deferred.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = Panic.Errorf("panic: %v\n\n%s", cause, debug.Stack())
	}
}
