package combination

import (
	"math"
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/internal/testing/games/medley"
)

// screen is what the observer has drawn.
type screen struct {
	drawn    map[medley.Ref]medley.Thing // on the last frame
	frame    int
	shown    map[uint32]sighting // by Life
	removals map[uint32]bool     // by Life
	// troubled is the last frame by which the client had run out of snapshots, or started afresh.
	troubled, troubles int
}

// A sighting is the last frame on which a path was drawn.
type sighting struct {
	frame int
	age   float64 // how far along the path, in ticks
	owner tickwire.Seat
}

func newScreen() screen {
	return screen{shown: map[uint32]sighting{}, removals: map[uint32]bool{}}
}

func (r *run) watch() {
	r.frame++
	r.drawn = things(r.observer.World())
	if stats := r.observer.Stats(); stats.FrozenFrames+stats.Resyncs != r.troubles {
		r.troubled, r.troubles = r.frame, stats.FrozenFrames+stats.Resyncs
	}
	for ref, thing := range r.drawn {
		path := r.log.Paths[thing.Life]
		if path == nil && r.ahead(ref.Table) && ref.Table == medley.Shots {
			continue // a predicted shot that the server has yet to fire
		}
		if path == nil || path.Ref != ref {
			r.failf("%v is drawn with a life that it never had: %+v", ref, thing)
			return
		}
		age := r.checkOnPath(path, &thing)
		r.checkEven(path, &thing, age)
		r.shown[thing.Life] = sighting{r.frame, age, thing.Owner}
	}
}

// tolerance is how far a table's positions may be from the truth, on each axis.
func (r *run) tolerance(table int) float64 {
	spec := r.spec.Tables[table]
	return max(spec.Wire/2, spec.Within) + 0.002
}

// checkOnPath checks a drawn thing against the one path that its Life names, and returns its age.
func (r *run) checkOnPath(path *medley.Path, thing *medley.Thing) (age float64) {
	r.Values++
	start, rate, spec := &path.Start, float64(r.spec.Rate), r.spec.Tables[path.Table]
	// Past its last snapshot an entity is carried for a quarter second, and its errors with it. A stale one
	// may have been carried as long already.
	tolerance, carried := r.tolerance(path.Table), rate/2
	if !spec.Velocity {
		tolerance *= 1 + 2*carried/float64(r.spec.Interval)
	}
	moved := thing.Pos.Sub(start.Pos)
	seconds := moved.X.Float() / start.Vel.X.Float()
	age, slack := seconds*rate, tolerance/start.Vel.X.Abs().Float()*rate
	if off := moved.Y.Float() - seconds*start.Vel.Y.Float(); math.Abs(off) > 2*tolerance || thing.Vel != start.Vel {
		r.failf("%v is drawn %.3f off its path: %+v, from %+v", path.Ref, off, *thing, *start)
	}
	if secret := (thing.Secret - medley.SecretBase - thing.Pos.X).Abs(); thing.Secret != 0 && secret > 90*fixed.One {
		r.failf("%v is drawn with the secret %v, which it never had", path.Ref, thing.Secret)
	}
	if thing.Guard != 0 || thing.Hop || thing.Cloaked || thing.Secret != 0 && !path.Told && !r.ahead(path.Table) {
		r.failf("%v is drawn with what the observer may not have: %+v", path.Ref, *thing)
	}
	if r.ahead(path.Table) {
		return age
	}
	if age < -slack || age > float64(path.Last-start.Born)+carried+slack {
		r.failf("%v is drawn at the age of %.2f ticks, but lived for %d", path.Ref, age, path.Last-start.Born)
	}
	perTick := start.TurnPerTick(r.spec.Rate).Radians().Float()
	off := math.Remainder((thing.Turn-start.Turn).Radians().Float()-age*perTick, 2*math.Pi)
	// An entity that has waited for room in the budget catches up faster than its velocity says.
	if !r.scene.starved() && math.Abs(off) > slack*math.Abs(perTick)+0.01 {
		r.failf("%v is drawn turned %.2f off its path, at %.2f a tick", path.Ref, off, perTick)
	}
	return age
}

// checkEven checks that a thing that was never hidden neither blinks nor jumps.
func (r *run) checkEven(path *medley.Path, thing *medley.Thing, age float64) {
	last, ok := r.shown[thing.Life]
	if !ok || path.Hidden {
		return
	}
	if last.frame != r.frame-1 && (!r.guessed(path.Ref) || r.shownThroughout(path.Start.Born)) {
		r.failf("%v was not drawn for %d frames: %+v, upset on %v", path.Ref, r.frame-1-last.frame, *thing, r.log.Upsets[path.Ref])
	}
	if !r.scene.calm() || r.frame-r.troubled < r.scene.FPS {
		return
	}
	if last.owner != thing.Owner && r.ahead(path.Table) {
		r.Handovers++
	}
	// If its last snapshots were lost, it was carried on, and goes back to the last that is known.
	interpolated, predicted := r.observer.Ticks()
	if path.Last < r.tick && float64(path.Last) < interpolated+float64(r.spec.Rate)/2 && age < last.age {
		return
	}
	// One that has been in a single snapshot has no trend to be carried on by, should the next be lost.
	if r.snapshotsOf(path, interpolated) <= 2 && age > last.age {
		return
	}
	frame := float64(r.spec.Rate) / float64(r.scene.FPS)
	slack := 4 * r.tolerance(path.Table) / path.Start.Vel.X.Abs().Float() * float64(r.spec.Rate)
	if r.ahead(path.Table) { // the way between the two timelines is bent away over 150 ms at the least
		slack += (predicted - interpolated + float64(r.spec.Interval)) * (1 - math.Exp(-3/0.15/float64(r.scene.FPS)))
	}
	if moved := age - last.age; moved < -slack || moved > 1.25*frame+slack {
		r.failf("%v moved by %.2f ticks in a frame of %.2f: %+v, upset on %v", path.Ref, moved, frame, *thing, r.log.Upsets[path.Ref])
	}
}

// snapshotsOf counts the snapshots of a path that have come, up to a moment and the first after it.
func (r *run) snapshotsOf(path *medley.Path, moment float64) int {
	first, _ := slices.BinarySearch(r.arrived, path.Start.Born)
	after, _ := slices.BinarySearch(r.arrived, min(uint32(moment), path.Last)+1)
	return after - first + 1
}

func (r *run) removed(table string, id tickwire.ID) {
	ref := medley.Ref{Table: slices.Index(medley.TableNames[:], table), ID: id}
	thing, ok := r.drawn[ref]
	r.removals[thing.Life] = true
	if !ok || r.ahead(ref.Table) && ref.Table == medley.Shots {
		return // before the test watched, or predicted
	}
	r.Removals++
	// The entity may have begun other paths since it was drawn.
	for _, path := range r.log.Paths {
		if path.Ref == ref && path.Start.Born >= thing.Born && path.SeenOut {
			return
		}
	}
	r.failf("the observer is told that %v was removed, which it could not see", ref)
}

// checkNothingWasLost looks at what is long enough ago to have arrived.
func (r *run) checkNothingWasLost() {
	if !r.scene.calm() {
		return
	}
	long := uint32(r.spec.Rate)
	for life, path := range r.log.Paths {
		_, shown := r.shown[life]
		recent := path.Last+long > r.tick || path.Start.Born < r.log.Joined+long
		// One that was given away, and was in no snapshot that came, ended where the client could not tell.
		sent := r.snapshotsOf(path, float64(path.Last)) > 1
		if shown && (sent || len(r.log.Upsets[path.Ref]) == 0) && path.SeenOut && !path.Hidden && !recent && !r.removals[life] {
			r.failf("the observer was not told that %v was removed after tick %d", path.Ref, path.Last)
		}
	}
	r.checkEventsSince(r.log.Joined)
}

// checkEventsSince looks for the events after a tick that are a second old.
func (r *run) checkEventsSince(tick uint32) {
	for serial, spark := range r.log.Sparks {
		if spark.Heard && spark.Tick+uint32(r.spec.Rate) < r.tick && spark.Tick > tick {
			r.Sparks++
			if r.sparks[serial] == 0 {
				r.failf("the event of tick %d about %v never came", spark.Tick, spark.Ref)
			}
		}
	}
}
