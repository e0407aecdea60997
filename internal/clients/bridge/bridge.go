// Package bridge puts a client's session behind calls that pass only numbers and one buffer, for a
// host in another language. Package app/browser exports them from WebAssembly, and package app/library
// builds the C library on them.
//
// The host owns the sockets and the clock. For each call it
//
//  1. writes any bytes that the call takes to the start of [Bridge.Buffer];
//  2. makes the call, with their size first, and gets another size back;
//  3. reads that many bytes of notices from the buffer, which may have moved. See [Kind].
//
// The bridge never calls the host, so neither side has to be reentrant. Times are in milliseconds,
// from any origin. Values are rows of lanes, as float64s, without the lanes that only a server has.
// A lane of 64 bits takes two: its low half unsigned, and then its high half signed.
package bridge

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/netcode/session"
	"github.com/tickwire/tickwire/internal/state/schema"
)

// A Bridge is one player's client. Of the calls that concern a session, [Bridge.Open] comes first.
type Bridge struct {
	types  *schema.Schema
	start  Starter
	player Player // nil until the first Open
	out    notices
	input  []int64

	simulator   simulator
	connections []*connection // the one in use, and any that are still closing
	news
}

// Buffer returns the buffer, with room for at least size bytes.
//
//go:noinline
func (b *Bridge) Buffer(size uint32) []byte {
	b.out.data = slices.Grow(b.out.data[:0], max(int(size), HeaderSize))
	return b.out.data[:cap(b.out.data)]
}

// take starts a call, and returns its argument. The first notice overwrites that.
func (b *Bridge) take(size uint32) []byte { return b.Buffer(size)[:size] }

// finish ends a call.
func (b *Bridge) finish() uint32 { return uint32(len(b.out.data)) }

// answer ends a call that may have failed, with the error's code and text as the Answer.
func (b *Bridge) answer(err error) uint32 {
	if err != nil {
		reason := closing.ReasonOf(err)
		b.out.text(Answer, uint32(reason.Code), 0, reason.Text)
	}
	return b.finish()
}

// instant returns the time for a host's clock. It is never the zero Time, which means "never".
func instant(ms float64) time.Time { return time.Unix(0, int64(ms*float64(time.Millisecond))) }

// Schema answers with the hash of the game's types, in hexadecimal with no leading zeros, and then with
// the build to name in a join.
func (b *Bridge) Schema() uint32 {
	b.take(0)
	b.out.text(Answer, 0, 0, strconv.FormatUint(b.types.Hash, 16))
	b.out.text(Answer, 0, 0, string(protocol.BuildOf(b.types)))
	return b.finish()
}

// Open takes a new socket, under a number of the host's choice, with its ticket in the buffer. It
// is called once at the start, and once for each Redial.
func (b *Bridge) Open(size, id uint32, lossy bool, maxSize uint32, now float64) uint32 {
	ticket := string(b.take(size))
	c := newConnection(&socket{id: id, maxSize: int(maxSize), out: &b.out}, lossy, &b.simulator, instant(now))
	b.connections = append(b.connections, c)
	switch {
	case b.player == nil:
		b.player = b.start(c, b.options(ticket), instant(now))
	case b.player.Err() != nil:
		c.Close(closing.ReasonOf(b.player.Err()))
	default:
		b.redialed, b.ticket = c, ticket
	}
	return b.finish()
}

func (b *Bridge) find(id uint32) *connection {
	for _, c := range b.connections {
		if c.socket.id == id {
			return c
		}
	}
	return nil
}

// Receive takes a message that has just arrived on a socket. The next Update reads it.
func (b *Bridge) Receive(size, id uint32, now float64) uint32 {
	message := b.take(size)
	if c := b.find(id); c != nil && !c.socket.put(message, instant(now)) && !c.lossy {
		c.socket.hangUp(closing.TooSlow.Because("the page fell too far behind the server"))
	}
	return b.finish()
}

// Ended reports that a socket has closed, with the reason's text in the buffer.
func (b *Bridge) Ended(size, id, code uint32) uint32 {
	text := string(b.take(size))
	if c := b.find(id); c != nil {
		c.socket.end(closing.Code(code).Because(text))
	}
	return b.finish()
}

// Update receives, predicts and sends. It is for every frame.
func (b *Bridge) Update(now float64) uint32 {
	b.take(0)
	_ = b.player.Update(instant(now)) // the error is among the news
	b.tell()
	b.pump(instant(now))
	return b.finish()
}

// Pump does only what cannot wait for a frame: it sends simulated packets that have come due, and the
// last messages of closed connections. After Closed, call it until each socket has had its HangUp.
func (b *Bridge) Pump(now float64) uint32 {
	b.take(0)
	b.pump(instant(now))
	return b.finish()
}

func (b *Bridge) pump(now time.Time) {
	for _, c := range b.connections {
		c.pump(now)
	}
	b.connections = slices.DeleteFunc(b.connections, (*connection).done)
}

// Close ends the session, with the reason's text in the buffer.
func (b *Bridge) Close(size, code uint32) uint32 {
	b.player.Close(closing.Code(code).Because(string(b.take(size))))
	b.tell()
	return b.finish()
}

// SetInput takes the player's input, as a value in the buffer. What is out of range is clamped.
func (b *Bridge) SetInput(size uint32) uint32 {
	value := b.take(size)
	next := func() (v int64) {
		const width = 8 // of a float64
		if len(value) >= width {
			v, value = int64(math.Float64frombits(binary.LittleEndian.Uint64(value))), value[width:]
		}
		return v
	}
	for i := range b.types.Input.Lanes {
		switch lane := &b.types.Input.Lanes[i]; {
		case lane.Part == schema.ServerPart:
			b.input[i] = 0
		case lane.Wide():
			low, high := next(), next()
			b.input[i] = high<<32 + low
		default:
			b.input[i] = next()
		}
	}
	b.types.Input.Settle(b.input, nil)
	if b.player != nil { // or else it is for Inherit
		b.player.SetInput(b.player.Unpack(b.input))
	}
	return b.finish()
}

// Post sends a command or message, which is in the buffer as the protocol encodes it. There is an
// Answer only if that fails.
func (b *Bridge) Post(size uint32) uint32 {
	return b.answer(b.player.Post(slices.Clone(b.take(size)))) // the session keeps it until it is acknowledged
}

// SetLink makes this and later connections as bad as the profile named in the buffer. There is an
// Answer only if that fails.
func (b *Bridge) SetLink(size uint32) uint32 {
	if err := b.simulator.set(string(b.take(size)), b.connections); err != nil {
		b.out.text(Answer, 0, 0, err.Error())
	}
	return b.finish()
}

// SetSwitches turns parts of the netcode on and off.
func (b *Bridge) SetSwitches(prediction, smoothing, rewind bool) uint32 {
	b.take(0)
	b.player.SetSwitches(session.Switches{NoPrediction: !prediction, NoSmoothing: !smoothing, NoRewind: !rewind})
	return b.finish()
}

// World answers with the Sheets to draw, as of the last Update.
func (b *Bridge) World() uint32 {
	b.take(0)
	b.out.image(b.types, b.player.Drawn())
	return b.finish()
}

// Latest answers with the Sheets of the newest snapshot, or with none between connections.
func (b *Bridge) Latest() uint32 {
	b.take(0)
	if image := b.latestImage(); image != nil {
		b.out.image(b.types, image)
	}
	return b.finish()
}

func (b *Bridge) latestImage() schema.Image {
	if b.ended { // the last snapshot is then the one drawn
		return b.player.Drawn()
	}
	return b.player.LatestImage()
}

// Ticks answers with the moments at which interpolated and predicted entities are drawn.
func (b *Bridge) Ticks() uint32 {
	b.take(0)
	interpolated, predicted := b.player.Ticks()
	b.out.numbers(Answer, interpolated, predicted)
	return b.finish()
}

// Stats answers with the round trip, loss, bytes down and up, interpolation delay, lead, input delay,
// rollbacks, corrections, snapshots, frames, frozen frames, replayed ticks, resyncs, desyncs and repairs.
func (b *Bridge) Stats() uint32 {
	b.take(0)
	s := b.player.Stats()
	ms := func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
	b.out.numbers(Answer, ms(s.RTT), s.Loss, float64(s.BytesDown), float64(s.BytesUp), ms(s.InterpolationDelay),
		ms(s.Lead), ms(s.InputDelay), float64(s.Rollbacks), float64(b.corrections), float64(s.Snapshots),
		float64(s.Frames), float64(s.FrozenFrames), float64(s.Replayed), float64(s.Resyncs), float64(s.Desyncs), float64(s.Repairs))
	return b.finish()
}
