package bridge

// This file is what package peers builds on. It is a package apart so that a game without peers
// does not download their code.

import (
	"time"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/session"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/transport"
)

// Exported is what a module's exports work on. A page makes an instance of the module for each join.
var Exported *Bridge

// A Starter makes the player for the first socket. What it gives to the options' handlers reaches
// the host.
type Starter func(conn transport.Conn, options session.Options, now time.Time) Player

// Extension is a bridge as seen by a package that adds calls to it.
type Extension struct{ b *Bridge }

// Extend returns the means to add calls to a bridge.
func Extend(b *Bridge) Extension { return Extension{b} }

// StartWith makes the first Open start another sort of player.
func (e Extension) StartWith(start Starter) { e.b.start = start }

// Take starts a call, and returns its argument. The first notice overwrites that.
func (e Extension) Take(size uint32) []byte { return e.b.take(size) }

// Finish ends a call. If it failed, the error's code and text are the Answer.
func (e Extension) Finish(err error) uint32 { return e.b.answer(err) }

// Tell adds a notice.
func (e Extension) Tell(kind Kind, a, b uint32, body []byte) { e.b.out.bytes(kind, a, b, body) }

// TellNumbers adds a notice whose body is numbers.
func (e Extension) TellNumbers(kind Kind, body ...float64) { e.b.out.numbers(kind, body...) }

// TellValue adds a notice whose body is a value.
func (e Extension) TellValue(kind Kind, t *schema.Type, lanes []int64) {
	e.b.out.value(kind, 0, 0, t.Layout, lanes)
}

// Path returns one of the host's sockets as bare datagrams, as bad as SetLink has made the others.
func (e Extension) Path(id uint32, maxSize int, now float64) transport.Datagrams {
	s := &socket{id: id, maxSize: maxSize, out: &e.b.out}
	packets, wire := e.b.simulator.packets(&datagrams{socket: s}, instant(now))
	c := &connection{Conn: stream{s}, socket: s, lossy: true, wire: wire}
	e.b.connections = append(e.b.connections, c)
	return path{packets, c}
}

// A path has no last messages to send, so it hangs up at once.
type path struct {
	transport.Datagrams
	connection *connection
}

func (p path) Close() { p.connection.Close(closing.Reason{Code: closing.Left}) }
