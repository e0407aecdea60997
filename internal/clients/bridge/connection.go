package bridge

import (
	"time"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/transport"
	"github.com/tickwire/tickwire/internal/transport/link"
)

// A connection is a socket with the layers that a session needs above it.
type connection struct {
	transport.Conn
	socket *socket
	lossy  bool
	closed bool
	wire   wire
}

func newConnection(s *socket, lossy bool, sim *simulator, now time.Time) *connection {
	if !lossy {
		conn, wire := sim.stream(stream{s}, now)
		return &connection{Conn: conn, socket: s, wire: wire}
	}
	path := &datagrams{socket: s}
	packets, wire := sim.packets(path, now)
	path.above = link.New(packets, transport.ClientLimits, now)
	return &connection{Conn: path.above, socket: s, lossy: true, wire: wire}
}

func (c *connection) Close(reason closing.Reason) {
	c.closed = true
	c.Conn.Close(reason)
}

// pump moves simulated packets along. It also delivers a closed link's last messages, after the
// session has moved on.
func (c *connection) pump(now time.Time) {
	if c.closed {
		c.Flush(now, nil)
	} else {
		c.wire.Pump(now)
	}
}

func (c *connection) done() bool { return c.closed && c.socket.hungUp }
