package game

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/physics"
)

// Grenades.
const (
	MaxGrenades   = 2
	GrenadeRadius = fixed.One / 8
	// BlastRadius is where the damage, which is blastDamage at the middle, has fallen to nothing.
	BlastRadius = 6 * fixed.One
	ThrowTicks  = 2 * Rate / 3

	blastDamage          = 150
	throwSpeed, throwLob = 13 * fixed.One, 3 * fixed.One
	fuseTicks            = 2 * Rate
)

func throw(w *World, f *Frame, me *Soldier, aim fixed.Vec3) {
	me.Grenades, me.Throwing, me.Busy = me.Grenades-1, ThrowTicks, max(me.Busy, ThrowTicks)
	if !f.Complete() {
		return
	}
	// It starts within the soldier's own capsule, and so never beyond a wall.
	body := physics.NewBody(physics.Sphere(GrenadeRadius), above(me.Eye(), -2*GrenadeRadius))
	body.Vel = above(aim.Scale(throwSpeed), throwLob)
	body.Mass, body.Restitution = fixed.Half, fixed.Half
	body.Lock = physics.LockSpin // it skids to a stop, where a ball would roll on
	body.Layer, body.Ignore = grenadeLayer, 1<<grenadeLayer
	w.Grenades.Add(f.NewID(me.Owner), Grenade{Owner: me.Owner, Body: body, Fuse: fuseTicks})
}

func burnFuses(w *World, f *Frame) {
	for id, grenade := range w.Grenades.All() {
		grenade.Fuse--
		if grenade.Fuse > 0 {
			continue
		}
		w.Grenades.Remove(id)
		tickwire.Emit(f, Blast{Grenade: id, Pos: grenade.Body.Pos})
		explode(w, f, grenade.Owner, grenade.Body.Pos)
	}
}

// explode hurts the thrower and their enemies, unless a wall or a door shelters them.
func explode(w *World, f *Frame, thrower tickwire.Seat, at fixed.Vec3) {
	team := w.Scores.Get(thrower.ID()).Team
	for _, s := range w.Soldiers.All() {
		to := s.chest().Sub(at)
		if to.Len() >= BlastRadius || s.Team == team && s.Owner != thrower {
			continue
		}
		if _, sheltered := w.Space.Cast(physics.Ray{From: at, Dir: to, Length: to.Len(), Ignore: 1 << grenadeLayer}); !sheltered {
			damage := blastDamage * (fixed.One - to.Len().Div(BlastRadius))
			hurt(w, f, s, thrower, at, uint8(damage.Int()), Explosion)
		}
	}
}
