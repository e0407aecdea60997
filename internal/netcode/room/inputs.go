package room

import (
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/netcode/predict"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// staleInput is how long a player's last input holds before it is taken to be released.
const staleInput = time.Second

// An inputQueue turns what a client sends into exactly one input a tick, so sending more of them
// never makes a player faster.
//
// A client that predicts numbers its inputs by tick, and each waits for its own. From any other the
// newest is used.
type inputQueue struct {
	idle    []int64
	ring    []queuedInput // by tick; nil unless the client predicts
	newest  uint32
	heard   time.Time
	last    []int64 // the newest that is not for a later tick, or the guess made from it
	sight   schema.Sight
	presses sim.Presses
	used    []int64
	spare   []int64
}

type queuedInput struct {
	tick  uint32
	row   []int64
	sight schema.Sight
	at    time.Time
}

// InputStats counts how a predicting player's inputs have arrived, from the first and over all connections.
type InputStats struct {
	OnTime, Late int
	Waited       time.Duration // in all, by those on time
}

func newInputQueue(rules *sim.Rules, predicts bool) inputQueue {
	idle := rules.Idle
	q := inputQueue{idle: idle, last: slices.Clone(idle), used: slices.Clone(idle), presses: rules.NewPresses()}
	if predicts {
		q.ring = make([]queuedInput, predict.Ring)
		rows := make([]int64, predict.Ring*len(idle))
		for i := range q.ring {
			q.ring[i].row = rows[i*len(idle):][:len(idle)]
		}
	}
	return q
}

// inherit makes the input of a player's last connection hold until this one gives any, or it lapses. Its sight
// stays behind, since that is of snapshots which this connection was never sent.
func (q *inputQueue) inherit(old *inputQueue) {
	q.heard, q.last, q.used, q.presses = old.heard, old.last, old.used, old.presses
}

// expected returns a number near that of the next input.
func (q *inputQueue) expected(tick uint32) uint32 {
	if q.ring != nil {
		return tick
	}
	return q.newest
}

// add takes a message's inputs, after a tick.
func (q *inputQueue) add(in *protocol.Inputs, tick uint32, at time.Time) {
	for n, sight := range in.Sights {
		number, row := in.Numbers[n], in.Lanes[n*len(q.idle):][:len(q.idle)]
		ahead := int32(number - tick)
		if int32(number-q.newest) <= 0 || q.ring != nil && ahead >= predict.Ring {
			continue
		}
		q.newest, q.heard = number, at
		if q.ring != nil && ahead > 0 {
			slot := &q.ring[number%predict.Ring]
			slot.tick, slot.sight, slot.at = number, sight, at
			copy(slot.row, row)
			continue
		}
		q.presses.Put(row, sight) // this input has no tick of its own, but a press in it must not be lost
		copy(q.last, row)
		q.sight = sight
	}
}

// takeInput returns a connected player's input for the next tick.
func (r *Room) takeInput(p *player) ([]int64, schema.Sight) {
	q, stats, tick := &p.client.inputs, &p.inputStats, r.sim.Tick()+1
	onTime := q.ring != nil && q.ring[tick%predict.Ring].tick == tick
	if q.ring != nil && !onTime && (q.newest != 0 || *stats != InputStats{}) {
		stats.Late++
	}
	switch {
	case onTime:
		slot := &q.ring[tick%predict.Ring]
		copy(q.last, slot.row)
		q.sight = slot.sight
		q.presses.Put(slot.row, slot.sight)
		stats.OnTime++
		stats.Waited += r.now.Sub(slot.at)
	case q.heard.IsZero():
	case r.sim.Rate > 0 && r.now.Sub(q.heard) > max(staleInput, 2*r.sim.Timing.Period()):
		copy(q.last, q.idle)
	case q.ring != nil && q.newest != 0:
		q.last, q.spare = r.sim.Guessed(q.spare, q.last), q.last
		q.sight = q.sight.Next(r.sim.Timing)
	}
	copy(q.used, q.last)
	return q.used, q.presses.Take(q.used, q.sight)
}
