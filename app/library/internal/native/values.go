package native

import (
	"errors"
	"fmt"
	"math"

	"github.com/tickwire/tickwire/internal/state/schema"
)

func (t *task) setInput(value []float64) error {
	input := t.game.rules.Types.Input
	r := reader{rest: value, row: t.spare[:0], lenient: true}
	if err := r.readAll(input); err != nil {
		return err
	}
	input.Settle(r.row, nil)
	t.input, t.spare = r.row, t.input
	if t.playing() == nil {
		t.player.SetInput(t.player.Unpack(t.input))
	}
	return nil
}

func (t *task) command(index uint32, value []float64) error {
	command, err := t.structOf(t.game.rules.Types.Commands, "command", index, value)
	if err != nil {
		return err
	}
	return t.player.Command(command)
}

func (t *task) send(index uint32, value []float64) error {
	message, err := t.structOf(t.game.rules.Types.Messages, "message", index, value)
	if err != nil {
		return err
	}
	return t.player.Send(message)
}

// structOf returns the struct that a value stands for, if there is a player to send it.
func (t *task) structOf(types []*schema.Type, sort string, index uint32, value []float64) (any, error) {
	if uint64(index) >= uint64(len(types)) || types[index].ServerOnly {
		return nil, BadArgument.Errorf("the game has no %s %d for players", sort, index)
	}
	kind, r := types[index], reader{rest: value}
	if err := r.readAll(kind); err != nil {
		return nil, err
	}
	if err := kind.Check(r.row); err != nil {
		return nil, BadArgument.Errorf("%s.%w", kind.Name, err)
	}
	return kind.Load(r.row), t.playing()
}

// A reader turns a host's numbers into lanes.
type reader struct {
	rest    []float64
	row     []int64
	lenient bool // it takes any number, for the caller to clamp
}

var errCount = errors.New("wrong count")

func (r *reader) readAll(t *schema.Type) error {
	given := len(r.rest)
	switch err := r.read(t.Layout); {
	case errors.Is(err, errCount) || err == nil && len(r.rest) > 0:
		return BadArgument.Errorf("%d numbers do not make a value of %s", given, t.Name)
	case err != nil:
		return BadArgument.Errorf("%s.%w", t.Name, err)
	}
	return nil
}

func (r *reader) read(layout *schema.Layout) error {
	for i := range layout.Lanes {
		lane := &layout.Lanes[i]
		v, err := r.lane(lane)
		if err != nil {
			return err
		}
		r.row = append(r.row, v)
		if lane.Kind != schema.Slice {
			continue
		}
		if v < 0 || v > lane.Max {
			return schema.Fault{Lane: lane, Value: v}
		}
		for item := range v {
			if err := r.read(lane.Elem); err != nil {
				return fmt.Errorf("%s[%d]%w", lane.Name, item, err)
			}
		}
	}
	return nil
}

func (r *reader) lane(lane *schema.Lane) (int64, error) {
	width := 1
	switch {
	case lane.Part == schema.ServerPart:
		return min(max(0, lane.Min), lane.Max), nil
	case lane.Wide():
		width = 2
	}
	if len(r.rest) < width {
		return 0, errCount
	}
	numbers := r.rest[:width]
	r.rest = r.rest[width:]
	if lane.Unused(r.row, len(r.row)) {
		return 0, nil
	}
	for _, n := range numbers {
		switch {
		case math.IsNaN(n) && r.lenient:
			return 0, nil
		case r.lenient:
		case math.IsNaN(n) || math.IsInf(n, 0):
			return 0, fmt.Errorf("%s is %v, which is not a finite number", lane.Name, n)
		case !lane.Real() && n != math.Trunc(n):
			return 0, fmt.Errorf("%s is %v, which is not a whole number", lane.Name, n)
		}
	}
	if width == 1 {
		return lane.FromNumber(numbers[0]), nil
	}
	low, high := min(max(numbers[0], 0), math.MaxUint32), min(max(numbers[1], math.MinInt32), math.MaxInt32)
	if !r.lenient && (low != numbers[0] || high != numbers[1]) {
		return 0, fmt.Errorf("%s has a half that does not fit in 32 bits", lane.Name)
	}
	return int64(high)<<32 | int64(low), nil
}
