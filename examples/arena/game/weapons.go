package game

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

// What each weapon costs in rounds and in ticks of reloading, and what it does.
const (
	BoltCost   = 1
	BoltReload = 9
	BoltDamage = 14

	RailCost   = 4
	RailReload = 50
	RailDamage = 45

	// BoltLength is that of the streak behind a bolt's tip, which alone does damage.
	BoltLength = 36 * fixed.One

	boltSpeed = 900 * fixed.One // units a second
	railRange = 2 * MaxSize * fixed.One
)

func shoot(w *World, f *Frame, me *Fighter, input Input) {
	me.Aim = input.Aim
	if me.Ammo < lowAmmo && f.Tick()%trickleTicks == 0 {
		me.Ammo++
	}
	if me.Reload > 0 {
		me.Reload--
	}
	me.Hot = me.Hot && me.Reload > 0
	switch {
	case input.Rail && !me.Hot && me.Ammo >= RailCost:
		me.Ammo, me.Reload, me.Hot = me.Ammo-RailCost, RailReload, true
		// The player aimed from where their own fighter was drawn, a little behind where it is now.
		from := me.Pos
		if drawn := f.SeenBy(me.Owner).Fighters.Get(me.Owner.ID()); drawn != nil && drawn.Life == me.Life {
			from = drawn.Pos
		}
		end, victim, _ := strike(w, f, me.Owner, from, me.Aim.Dir(), railRange, RailDamage)
		tickwire.Emit(f, Railed{Shooter: me.Owner, From: from, To: end, Aim: me.Aim})
		tickwire.Emit(f, Burst{Shooter: me.Owner, Victim: victim, Pos: end})
	case input.Bolt && me.Reload == 0 && me.Ammo >= BoltCost:
		me.Ammo, me.Reload = me.Ammo-BoltCost, BoltReload
		// An ID made for the shooter is the same on their client as on the server.
		id := f.NewID(me.Owner)
		w.Bolts.Add(id, Bolt{Owner: me.Owner, Pos: me.Pos, Vel: me.Aim.Dir().Scale(boltSpeed)})
		tickwire.Emit(f, Fired{Bolt: id, Shooter: me.Owner, Pos: me.Pos})
	}
}

// flyBolts moves one player's bolts.
func flyBolts(w *World, f *Frame, seat tickwire.Seat) {
	for id, bolt := range w.Bolts.All() {
		if bolt.Owner != seat {
			continue
		}
		end, victim, struck := strike(w, f, seat, bolt.Pos, bolt.Vel.Div(boltSpeed), boltSpeed/Rate, BoltDamage)
		bolt.Pos = end
		if struck {
			w.Bolts.Remove(id)
			tickwire.Emit(f, Burst{Bolt: id, Shooter: seat, Victim: victim, Pos: end})
		}
	}
}

// strike follows a shot for a distance, and hurts the first fighter in its way. It is aimed in the
// world that the shooter saw, and does its damage in the real one.
func strike(w *World, f *Frame, shooter tickwire.Seat, from, dir fixed.Vec2, reach fixed.Num, damage uint8) (
	end fixed.Vec2, victim tickwire.Seat, struck bool,
) {
	distance, seen := Trace(f.SeenBy(shooter), shooter, from, dir, reach)
	if seen != nil {
		victim = seen.Owner
		// A shot does no harm if its target has died since.
		if target := w.Fighters.Get(victim.ID()); f.Complete() && target != nil && target.Life == seen.Life {
			hurt(w, f, target, shooter, damage)
		}
	}
	return from.Add(dir.Scale(distance)), victim, distance < reach
}

// Trace returns how far a shot gets along a unit direction, and the fighter that stops it, if any.
func Trace(w *World, shooter tickwire.Seat, from, dir fixed.Vec2, reach fixed.Num) (fixed.Num, *Fighter) {
	var victim *Fighter
	reach = w.Level.Clear(from, dir, reach)
	for _, other := range w.Fighters.All() {
		to := other.Pos.Sub(from)
		along, aside := to.Dot(dir), to.Cross(dir).Abs()
		if other.Owner == shooter || other.Health == 0 || along < 0 || aside >= Radius {
			continue
		}
		if entry := max(0, along-(Radius.Mul(Radius)-aside.Mul(aside)).Sqrt()); entry < reach {
			reach, victim = entry, other
		}
	}
	return reach, victim
}

func hurt(w *World, f *Frame, target *Fighter, by tickwire.Seat, damage uint8) {
	target.Health -= min(damage, target.Health)
	if target.Health > 0 {
		return
	}
	target.Life++
	target.Falling, target.RespawnAt = true, f.Age()+respawnTicks
	w.Scores.Get(by.ID()).Kills++
	w.Scores.Get(target.Owner.ID()).Deaths++
	tickwire.Emit(f, Killed{Killer: by, Victim: target.Owner, Pos: target.Pos})
}
