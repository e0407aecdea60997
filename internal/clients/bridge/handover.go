package bridge

import (
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/netcode/session"
	"github.com/tickwire/tickwire/internal/transport"
)

// Inherit makes the first Open go on from a thin client, as [session.Handover] describes. That client's last
// Welcome is in the buffer, and the last input that it sent has been given to SetInput.
func (b *Bridge) Inherit(size, received, acked uint32) uint32 {
	from := &session.Handover{Welcome: slices.Clone(b.take(size)), Received: received, Acked: acked, Input: slices.Clone(b.input)}
	start := b.start
	b.start = func(conn transport.Conn, options session.Options, now time.Time) Player {
		options.From = from
		return start(conn, options, now)
	}
	return b.finish()
}

// TakePicture takes the tick that the thin client is drawing. There is an Answer if the host is to draw
// this bridge's World from now on.
func (b *Bridge) TakePicture(tick float64) uint32 {
	b.take(0)
	if p, ok := b.player.(*served); ok && p.TakePicture(tick) {
		b.out.numbers(Answer)
	}
	return b.finish()
}
