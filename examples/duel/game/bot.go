package game

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

// A bot decides every few ticks and holds its controls in between, as a person would.
type bot struct {
	*tickwire.Bot
	input Input
	wait  int
	asked bool // for a rematch, after this fight
}

func newBot(b *tickwire.Bot) func(*World) Input { return (&bot{Bot: b}).play }

func (b *bot) play(w *World) Input {
	me := w.Fighters.Get(b.Seat.ID())
	if w.OffersRematch() && !b.asked {
		b.Command(Rematch{Accept: true})
	}
	b.asked = w.OffersRematch()
	if me == nil || me.Action == Gone {
		return Input{}
	}
	b.wait--
	if b.wait > 0 {
		return b.input
	}
	last := b.input
	b.wait = 3 + b.Rand.Int(6)
	if me.Pos.X.Abs() > IslandReach || me.Pos.Y < 0 {
		b.input, b.wait = recovery(me), 2
	} else {
		b.input = b.fight(me, nearestFoe(w, me))
	}
	// A button must come up before it can be pressed again. A jump is held while it rises.
	b.input.Attack = b.input.Attack && !last.Attack
	b.input.Dodge = b.input.Dodge && !last.Dodge
	b.input.Jump = b.input.Jump && !last.Jump || last.Jump && me.Jumping
	return b.input
}

func nearestFoe(w *World, me *Fighter) (foe *Fighter) {
	for _, p := range w.Fighters.All() {
		if p != me && p.Action != Gone && (foe == nil || p.Pos.Dist(me.Pos) < foe.Pos.Dist(me.Pos)) {
			foe = p
		}
	}
	return foe
}

func sign(n fixed.Num) int8 {
	if n < 0 {
		return -1
	}
	return 1
}

// recovery heads back to the island, spending the second jump, the lift and the dodge in turn.
func recovery(me *Fighter) Input {
	in := Input{X: -sign(me.Pos.X)}
	if me.Pos.Y < -IslandDepth && me.Pos.X.Abs() < IslandReach+fighterReach {
		in.X = -in.X // out from under it first
	}
	switch {
	case me.Action != Free || me.Grounded || me.Vel.Y > 0 || me.Pos.Y > metre:
	case me.AirJump:
		in.Jump = true
	case me.AirLift:
		in.Y, in.Attack = 1, true
	default:
		in.Y, in.Dodge = 1, true
	}
	return in
}

func (b *bot) fight(me, foe *Fighter) (in Input) {
	if foe == nil {
		return in
	}
	// Aim at where the foe will be once a blow has wound up.
	gap := foe.Pos.Sub(me.Pos).Add(foe.Vel.Sub(me.Vel).Scale(fixed.Ratio(6, Rate)))
	across, toFoe := gap.X.Abs(), sign(gap.X)
	threatened := foe.Action >= Jab && foe.Timer > moves[foe.Action].recovery && gap.Len() < 3*metre
	switch {
	case threatened && me.DodgeRest == 0 && me.Grounded && b.Rand.Int(3) == 0:
		return Input{X: -sign(me.Pos.X), Dodge: true}
	case foe.Safe > dodgeSafeTicks:
		return Input{X: -sign(me.Pos.X), Jump: b.Rand.Int(8) == 0}
	case across < metre && gap.Y > metre && gap.Y < 3*metre:
		return Input{Y: 1, Attack: true}
	case across < metre && gap.Y < -metre/2 && gap.Y > -3*metre && !me.Grounded:
		return Input{Y: -1, Attack: true}
	case across < 2*metre && gap.Y.Abs() < metre && b.Rand.Int(4) > 0:
		return b.strike(me, across, toFoe)
	}
	if across > metre && (me.Pos.X+2*metre*fixed.Num(toFoe)).Abs() < IslandReach {
		in.X = toFoe
	}
	in.Jump = gap.Y > 2*metre && me.Vel.Y <= 0 || b.Rand.Int(12) == 0
	if gap.Y < -2*metre && me.Pos.Y > metre {
		in.Y, in.Jump = -1, false
	}
	return in
}

// strike picks a blow for a foe at the same height.
func (b *bot) strike(me *Fighter, across fixed.Num, toFoe int8) Input {
	near, facing := across < 3*metre/2, me.FacingLeft == (toFoe < 0)
	switch roll := b.Rand.Int(4); {
	case near && facing && roll == 0:
		return Input{Attack: true}
	case near && me.Grounded && roll == 1:
		return Input{Y: -1, Attack: true}
	}
	return Input{X: toFoe, Attack: true}
}
