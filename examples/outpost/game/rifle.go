package game

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/physics"
)

// The rifle.
const (
	Magazine    = 12
	ShotTicks   = Rate / 4
	ReloadTicks = 3 * Rate / 2

	bodyDamage, headDamage = 25, MaxHealth
	rifleRange             = 90 * fixed.One
)

// The parts of a figure.
const (
	bodyPart = iota
	headPart
)

// figure returns a soldier's shape for shots, with its origin at the feet.
func figure(height fixed.Num) *physics.Model {
	neck := height - 2*HeadRadius
	parts := []physics.Part{
		bodyPart: {Shape: physics.Capsule(BodyRadius, neck/2-BodyRadius), Pos: fixed.Vec3{Y: neck / 2}},
		headPart: {Shape: physics.Sphere(HeadRadius), Pos: fixed.Vec3{Y: neck + HeadRadius}},
	}
	return must(physics.NewCompound(parts...))
}

func useWeapons(w *World, f *Frame, me *Soldier, input Input) {
	if me.Busy > 0 {
		me.Busy--
		if me.Busy == 0 && me.Ammo == 0 {
			me.Ammo = Magazine
		}
	}
	me.Throwing -= min(me.Throwing, 1)
	aim := Direction(input.Yaw, input.Pitch)
	// Only a shot waits for the rifle, or a tap for a grenade or a reload would be lost during a burst.
	switch {
	case input.Throw && me.Throwing == 0 && me.Grenades > 0:
		throw(w, f, me, aim)
	case input.Reload && me.Ammo > 0 && me.Ammo < Magazine:
		me.Ammo, me.Busy = 0, ReloadTicks
	case input.Fire && me.Busy == 0:
		me.Ammo, me.Shots, me.Busy = me.Ammo-1, (me.Shots+1)%16, ShotTicks
		if me.Ammo == 0 {
			me.Busy = ReloadTicks
		}
		fire(w, f, me, aim)
	}
}

// fire aims in the world that the shooter saw, and does its damage in the real one.
func fire(w *World, f *Frame, me *Soldier, aim fixed.Vec3) {
	seen, from := f.SeenBy(me.Owner), me.Eye()
	if drawn := seen.Soldiers.Get(me.Owner.ID()); drawn != nil && drawn.Life == me.Life {
		from = drawn.Eye() // a little behind where it is now
	}
	end, victim, head := seen.Trace(me.Team, from, aim)
	tickwire.Emit(f, Shot{Shooter: me.Owner.ID(), Count: me.Shots, To: end})
	if victim == nil {
		return
	}
	tickwire.Emit(f, Struck{Shooter: me.Owner, Count: me.Shots, Victim: victim.Owner, Head: head})
	// A shot does no harm if its target has respawned since.
	switch target := w.Soldiers.Get(victim.Owner.ID()); {
	case !f.Complete() || target == nil || target.Life != victim.Life:
	case head:
		hurt(w, f, target, me.Owner, from, headDamage, HeadShot)
	default:
		hurt(w, f, target, me.Owner, from, bodyDamage, BodyShot)
	}
}

// Trace follows a team's shot along a unit direction, and returns where it ends and the enemy that it hits, if any.
func (w *World) Trace(team Team, from, aim fixed.Vec3) (end fixed.Vec3, victim *Soldier, head bool) {
	w.begin()
	w.Targets = append(w.Targets[:0], make([]physics.Body, w.Soldiers.Len())...)
	next := w.Targets
	for id, s := range w.Soldiers.All() {
		if !s.Alive || s.Team == team {
			continue
		}
		model := standingModel
		if s.Body.Crouched {
			model = crouchingModel
		}
		next[0] = physics.NewBody(walls.Shape(model), s.Body.Pos)
		w.Space.Add(id, &next[0])
		next = next[1:]
	}
	// A door does not stop a bullet. Where one is on screen is a guess, while somebody else pushes it.
	hit, ok := w.Space.Cast(physics.Ray{From: from, Dir: aim, Length: rifleRange, Ignore: 1 << doorLayer})
	if !ok {
		return from.Add(aim.Scale(rifleRange)), nil, false
	}
	victim = w.Soldiers.Get(hit.ID)
	return hit.Point, victim, victim != nil && hit.Part == headPart
}

func hurt(w *World, f *Frame, target *Soldier, by tickwire.Seat, from fixed.Vec3, damage uint8, cause Cause) {
	if !target.Alive || w.Match.Phase != Fighting {
		return
	}
	yaw, _ := bearing(from.Sub(target.Body.Pos))
	tickwire.Emit(f, Hurt{Victim: target.Owner, From: yaw})
	target.Health -= min(damage, target.Health)
	if target.Health > 0 {
		return
	}
	target.Alive, target.Falling, target.RespawnAt = false, true, f.Age()+respawnTicks
	w.Scores.Get(target.Owner.ID()).Deaths++
	if by != target.Owner {
		w.Scores.Get(by.ID()).Kills++
	}
	if cause == HeadShot {
		w.Scores.Get(by.ID()).HeadShots++
	}
	w.Match.Kills[target.Team.other()]++
	tickwire.Emit(f, Killed{Killer: by, Victim: target.Owner, By: cause})
}
