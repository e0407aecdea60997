package mesh

import (
	"encoding/binary"
	"errors"
	"strconv"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/closing"
	"github.com/tickwire/tickwire/internal/netcode/protocol"
	"github.com/tickwire/tickwire/internal/state/bitio"
	"github.com/tickwire/tickwire/internal/state/core"
	"github.com/tickwire/tickwire/internal/state/schema"
	"github.com/tickwire/tickwire/internal/state/sim"
)

const (
	// MaxCommand is the most bytes of commands that a seat gives on one tick, which keeps its
	// packets near the size of one datagram. More wait for the next tick, up to maxWaiting commands.
	MaxCommand, maxWaiting = 1000, 256
	// lengthSize is the bytes before each command in a tickInput.
	lengthSize = 2
	// ownSeat stands for this member's own seat, which can have commands waiting before its number is known.
	ownSeat = 0
)

// localInputs writes the input queues that are this member's: its own seat's, and those of its bots.
type localInputs struct {
	local      *local
	membership *membership
	timeline   *timeline
	controls   *sim.Controls

	unsent bool // there is an input that no packet has carried yet

	// By a bot's seat, or ownSeat:
	waiting [MaxPlayers + 1][][]byte // commands
	bots    [MaxPlayers + 1]func(world any) (input any)

	packer sim.InputPacker
	row    []int64
}

// sample brings the queues up to a tick.
func (in *localInputs) sample(upTo uint32) {
	l := in.local
	for _, q := range in.membership.queues {
		for q.Member == l.ID && q.held < min(upTo, q.Last) {
			slot := uint16(ownSeat)
			if q.Bot {
				slot = q.Seat
				in.row = in.packer.Pack(in.row, in.askBot(q.Seat, slot, schema.Mix(l.setup.Seed, uint64(q.Seat))))
			} else {
				if l.Bot != 0 && l.rules.Bot != nil {
					in.controls.SetInput(in.askBot(q.Seat, slot, l.Bot))
				}
				in.row = in.controls.Sample(in.row)
			}
			in.timeline.put(q, q.held+1, &tickInput{in.row, in.takeCommands(slot)})
			in.unsent = true
		}
	}
}

// discardPresses keeps a button that is tapped during a pause from acting after it.
func (in *localInputs) discardPresses() { in.row = in.controls.Sample(in.row) }

// askBot asks the game's bot for a seat's input.
func (in *localInputs) askBot(seat, slot uint16, seed uint64) (input any) {
	if in.bots[slot] == nil && in.local.rules.Bot != nil {
		in.bots[slot] = in.startBot(seat, slot, seed)
	}
	if in.bots[slot] == nil {
		return in.packer.Unpack(in.local.rules.Idle)
	}
	return in.bots[slot](in.timeline.sim.World)
}

func (in *localInputs) startBot(seat, slot uint16, seed uint64) func(world any) (input any) {
	command := func(command any) {
		if err := in.command(slot, command); err != nil {
			in.local.fail(closing.Left.Because("a bot's command failed: " + err.Error()))
		}
	}
	return in.local.rules.Bot(&tickwire.Bot{Seat: tickwire.Seat(seat), Rand: tickwire.NewRand(seed), Command: command})
}

// command encodes a command, and has it wait for the next input of a bot's seat or of ownSeat.
func (in *localInputs) command(slot uint16, command any) error {
	t, msg, err := protocol.Encode(in.local.rules.Types, protocol.Command, command)
	switch {
	case err != nil:
		return err
	case t.ServerOnly:
		return errors.New("tickwire: only server code may give the command " + t.Name)
	}
	return in.enqueue(slot, msg[1:])
}

func (in *localInputs) enqueue(slot uint16, command []byte) error {
	switch {
	case in.local.err != nil:
		return in.local.err
	case len(command) > MaxCommand-lengthSize:
		return closing.SizeError(len(command), MaxCommand-lengthSize)
	case len(in.waiting[slot]) == maxWaiting:
		return closing.TooFast.Because(strconv.Itoa(maxWaiting) + " commands are waiting for a tick")
	}
	length := binary.BigEndian.AppendUint16(nil, uint16(len(command)))
	in.waiting[slot] = append(in.waiting[slot], append(length, command...))
	return nil
}

// takeCommands returns as many of the waiting commands as one tick takes.
func (in *localInputs) takeCommands(slot uint16) (commands []byte) {
	waiting := &in.waiting[slot]
	for len(*waiting) > 0 && len(commands)+len((*waiting)[0]) <= MaxCommand {
		commands, *waiting = append(commands, (*waiting)[0]...), (*waiting)[1:]
	}
	return commands
}

// appendCommands decodes a tickInput's commands.
func appendCommands(dst []core.Command, types *schema.Schema, seat uint16, commands []byte) ([]core.Command, error) {
	for len(commands) > 0 {
		if len(commands) < lengthSize || int(binary.BigEndian.Uint16(commands)) > len(commands)-lengthSize {
			return dst, bitio.ErrTruncated
		}
		end := lengthSize + int(binary.BigEndian.Uint16(commands))
		t, lanes, err := readTyped(types.Commands, commands[lengthSize:end])
		if err != nil {
			return dst, err
		}
		dst, commands = append(dst, core.Command{Seat: seat, Value: t.Value(t.Load(lanes))}), commands[end:]
	}
	return dst, nil
}

// readTyped decodes a command or message that a player may give.
func readTyped(types []*schema.Type, data []byte) (*schema.Type, []int64, error) {
	var r bitio.Reader
	r.Reset(data)
	t, lanes := protocol.ReadTyped(&r, types, nil)
	if r.End() == nil && t.ServerOnly {
		r.Fail(errors.New("only server code may give the command " + t.Name))
	}
	return t, lanes, r.Err()
}
