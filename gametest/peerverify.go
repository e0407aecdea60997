package gametest

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
)

// A confirmedTick is what one peer made of a tick.
type confirmedTick struct {
	turn  sim.Turn
	hash  uint64
	times int
}

func (p *member) confirmed(tick uint32, turn *sim.Turn, image schema.Image) {
	if p.log[tick] == nil {
		p.log[tick] = &confirmedTick{turn: turn.Clone(), hash: image.Hash()}
	}
	p.log[tick].times++
}

func sameTurn(a, b *sim.Turn) bool {
	return slices.EqualFunc(a.Players, b.Players, func(p, q sim.Player) bool {
		return p.Seat == q.Seat && p.Joined == q.Joined && p.Left == q.Left && p.Status == q.Status && slices.Equal(p.Input, q.Input)
	}) && (len(a.Commands)+len(b.Commands) == 0 || reflect.DeepEqual(a.Commands, b.Commands))
}

func (m *peerMatch) verify() error {
	var counted, others []*member
	for _, p := range m.peers {
		if err := p.Err(); !p.killed && (err == nil || closing.ReasonOf(err).Code == closing.Ended) {
			counted = append(counted, p)
		} else {
			others = append(others, p)
		}
	}
	if len(counted) == 0 || !m.peers[0].Ready() {
		return errors.New("gametest: the match never started, or no peer is left in it")
	}
	_, setup := m.peers[0].Agreed()
	offline := sim.New(m.rules, setup)
	if saved := m.terms.Saved; saved != nil {
		offline.Load(saved.State)
	} else {
		offline.Start()
	}
	sources := append(slices.Clone(counted), others...) // all who saw the first ticks may have left
	for tick := offline.Tick() + 1; ; tick++ {
		var truth *confirmedTick
		for _, p := range sources {
			truth = cmp.Or(truth, p.log[tick])
		}
		if truth == nil {
			return nil
		}
		offline.Step(&truth.turn)
		for _, p := range counted {
			switch c := p.log[tick]; {
			case c == nil:
			case c.times != 1:
				return fmt.Errorf("gametest: peer %d confirmed tick %d %d times", p.ID, tick, c.times)
			case !sameTurn(&c.turn, &truth.turn):
				return fmt.Errorf("gametest: peer %d confirmed tick %d with other inputs than the rest", p.ID, tick)
			case c.hash != offline.Image().Hash():
				return fmt.Errorf("gametest: peer %d's state after tick %d is not that of an offline run", p.ID, tick)
			}
		}
	}
}
