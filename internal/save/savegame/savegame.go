// Package savegame turns a match between peers into bytes that a later match, or a later build, can start
// from. docs/reference/peers.md has the format.
//
// A save describes its own schema, and is loaded into today's types as package migrate does. Nothing here
// touches files or clocks, so a page can run it in WebAssembly.
package savegame

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/internal/save/keyframe"
	"github.com/tickwire/tickwire/internal/save/migrate"
	"github.com/tickwire/tickwire/internal/state/bitio"
	"github.com/tickwire/tickwire/internal/state/sim"
)

const (
	// Version changes whenever the format does. That of the keyframe is in the schema.
	Version = 1
	// MaxSize is the most bytes in a save.
	MaxSize = 64 << 20

	magic = "TWSAVE"
	// maxSeats is the most in a match between peers, and seatBits holds a seat or a number of them.
	maxSeats, seatBits = 8, 8
)

// ErrBad is what every error from [Decode] wraps.
var ErrBad = errors.New("tickwire: the save cannot be loaded")

// A refusal is ErrBad with the cause.
type refusal struct{ cause string }

func (r refusal) Error() string { return ErrBad.Error() + ": " + r.cause }
func (refusal) Unwrap() error   { return ErrBad }

// A Match is all that a save holds.
type Match struct {
	Seed   uint64
	Config []int64
	Seats  []Seat // those that were taken, in order
	Saver  uint16 // the seat of whoever saved it, or zero
	State  sim.State
}

// A Seat is one that was taken.
type Seat struct {
	Seat uint16
	Bot  bool
}

// People returns how many of the seats are not a bot's.
func (m *Match) People() (n int) {
	for _, s := range m.Seats {
		if !s.Bot {
			n++
		}
	}
	return n
}

// LastSeat returns the highest seat that was taken, which is how many seats the match needs.
func (m *Match) LastSeat() int { return int(m.Seats[len(m.Seats)-1].Seat) }

// Encode returns a match's save. It fails only if that is over [MaxSize].
func Encode(rules *sim.Rules, m *Match) ([]byte, error) {
	var w bitio.Writer
	migrate.Describe(rules).Write(&w)
	w.Uint64(m.Seed)
	w.Golomb(uint64(len(m.Config)), 0)
	for _, v := range m.Config {
		w.Sparse(v)
	}
	w.Bits(uint64(m.Saver), seatBits)
	w.Bits(uint64(len(m.Seats)), seatBits)
	for _, s := range m.Seats {
		w.Bits(uint64(s.Seat), seatBits)
		w.Bool(s.Bot)
	}
	keyframe.Write(&w, m.State)
	data := slices.Concat([]byte(magic), []byte{Version}, w.Bytes())
	data = binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
	if len(data) > MaxSize {
		return nil, errors.New("tickwire: the save takes " + strconv.Itoa(len(data)) + " bytes, over the limit of " + strconv.Itoa(MaxSize))
	}
	return data, nil
}

// Decode returns all of a match, in today's types, or none of it.
func Decode(rules *sim.Rules, data []byte) (*Match, error) {
	m, err := decode(rules, data)
	if _, lossy := err.(*migrate.Loss); lossy {
		return nil, refusal{"since it was made, " + err.Error() + ", and no migration of the game's takes that over"}
	}
	if err != nil {
		return nil, refusal{strings.TrimPrefix(err.Error(), "tickwire: ")}
	}
	return m, nil
}

func decode(rules *sim.Rules, data []byte) (*Match, error) {
	body, err := unseal(data)
	if err != nil {
		return nil, err
	}
	var r bitio.Reader
	r.Reset(body)
	stored := migrate.Read(&r)
	if r.Err() != nil {
		return nil, r.Err()
	}
	if stored.Game != rules.Types.Name {
		return nil, errors.New("it is of the game " + strconv.Quote(stored.Game))
	}
	m := read(&r, stored)
	if err := cmp.Or(r.End(), m.check(rules)); err != nil {
		return nil, err
	}
	plan, err := migrate.NewPlan(rules, stored, func(*migrate.Loss) bool { return false })
	if err != nil {
		return nil, err
	}
	if m.Config, err = plan.Config(m.Config); err != nil {
		return nil, err
	}
	image, err := plan.Image(m.State.Image, m.Config)
	if err != nil {
		return nil, err
	}
	// A migration may have added rows, whose IDs must not be given out again.
	m.State = sim.WithIDsReserved(rules, sim.Setup{Config: m.Config}, sim.State{Tick: m.State.Tick, Image: image})
	return m, nil
}

// unseal tests the checksum before the version, so that damage is never taken for a newer format.
func unseal(data []byte) (body []byte, err error) {
	end := len(data) - crc32.Size
	switch {
	case end <= len(magic) || !bytes.HasPrefix(data, []byte(magic)):
		return nil, errors.New("it does not start as a save does")
	case len(data) > MaxSize:
		return nil, errors.New("it is over " + strconv.Itoa(MaxSize) + " bytes")
	case crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]):
		return nil, errors.New("it is damaged or cut short")
	case data[len(magic)] > Version:
		return nil, migrate.ErrVersion
	}
	return data[len(magic)+1 : end], nil
}

func read(r *bitio.Reader, stored *migrate.Schema) *Match {
	m := &Match{Seed: r.Uint64()}
	for n := r.Golomb(0); n > 0 && r.Err() == nil; n-- {
		m.Config = append(m.Config, r.Sparse())
	}
	m.Saver = uint16(r.Bits(seatBits))
	for range r.Bits(seatBits) {
		m.Seats = append(m.Seats, Seat{uint16(r.Bits(seatBits)), r.Bool()})
	}
	m.State = keyframe.Read(r, stored)
	return m
}

// check says what no match could have saved, or this game has no seats for.
func (m *Match) check(rules *sim.Rules) error {
	var last uint16
	for _, s := range m.Seats {
		if s.Seat <= last {
			return errors.New("its seats are out of order")
		}
		last = s.Seat
	}
	switch seats := min(rules.Seats, maxSeats); {
	case m.People() == 0 || m.State.Tick == 0 || m.State.Tick >= math.MaxInt32:
		return errors.New("it has no person's seat, or is of no real tick")
	case int(max(last, m.Saver)) > seats:
		return errors.New("it needs more seats than the game's " + strconv.Itoa(seats))
	}
	return nil
}
