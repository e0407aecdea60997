package game

import (
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

const (
	// SwingTicks is the time from one swing to the next.
	SwingTicks = 11
	// NameLength is the longest name as a text box counts.
	NameLength = 16
	// MaxName is the most bytes that such a name can take.
	MaxName = 3 * NameLength

	walkSpeed  = fixed.One * 11 / 2 / Rate
	graceTicks = 5 * Rate
	maxLevel   = 30
)

// A Hero is all that a player keeps, from zone to zone and from day to day.
type Hero struct {
	Owner tickwire.Seat `net:"owner"`
	Name  string        `net:"max=MaxName,listed"`
	Hue   uint8         `net:"listed"` // of the cloak, in 256ths of a turn
	Fame  uint32        `net:"rank"`
	Level uint8
	// Progress is the way to the next level, in percent.
	Progress          uint8 `net:"private"`
	Health, MaxHealth uint8
	Blade             Item       // the best in the bag
	Bag               Bag        `net:"private"`
	Camp              fixed.Vec2 `net:"server"` // where they last stood in the vale
}

// A Walker is a hero's body in this zone. It is apart from the Hero so that a client can predict all of it.
type Walker struct {
	Owner tickwire.Seat `net:"owner"`
	Pos   fixed.Vec2    `net:"position,step=1/1024,wire=1/32,range=0..Size"`
	Aim   fixed.Angle   `net:"step=1/64,smooth=none"`
	Swing uint8         `net:"range=0..SwingTicks"` // ticks left of the swing
	Falls uint8         `net:"teleport"`
	Away  bool          // the player's connection has broken

	Grace  uint8 `net:"server"` // ticks for which monsters leave them be, while their page gets going
	OnDoor bool  `net:"server"`
	Work   place `net:"server"` // the tile that they last struck
	Dents  uint8 `net:"server"` // how much of its toughness is gone
}

func (k *Walker) walk(w *World, f *Frame, in Input) {
	move := in.Move.ClampLen(fixed.One).Scale(walkSpeed)
	if k.Swing > 0 {
		k.Swing--
		move = move.Scale(fixed.One * 3 / 4)
	}
	k.Pos, k.Aim = w.slide(k.Pos, move, Tile.stopsHeroes), in.Aim
	if in.Swing && k.Swing == 0 {
		k.Swing = SwingTicks
		tickwire.Emit(f, Swung{By: k.Owner, Pos: k.Pos})
	}
}

// An actor is a hero and their body, for the length of a step.
type actor struct {
	seat tickwire.Seat
	*Hero
	*Walker
}

// gatherActors gives newcomers a body, and lists those who are here. The engine has loaded their heroes.
func (w *World) gatherActors(f *Frame) {
	w.actors = w.actors[:0]
	for _, p := range f.Players() {
		id := p.Seat.ID()
		if p.Left {
			w.endTrade(p.Seat)
			w.Walkers.Remove(id)
			continue
		}
		a := actor{p.Seat, w.Heroes.Get(id), w.Walkers.Get(id)}
		if p.Joined {
			a.Walker = w.Walkers.Add(id, Walker{Owner: p.Seat, Pos: w.arrival(f, a.Hero, p)})
		}
		if p.FirstVisit {
			r := f.Rand(id)
			a.Hue = uint8(r.Int(256))
			a.Bag.add(Stack{Berries, 3})
			a.earn(f, 0)
		}
		if p.TransferErr != nil {
			a.tell(f, DoorStuck)
		}
		a.Away, a.Grace = p.Disconnected, max(a.Grace, 1)-1
		if p.Joined || a.Away {
			a.Grace = graceTicks
		}
		w.actors = append(w.actors, a)
	}
}

// arrival returns where a hero appears: where they logged out, unless that has been built on or is the porch.
func (w *World) arrival(f *Frame, h *Hero, p tickwire.Player[Input]) fixed.Vec2 {
	camp := w.tile(placeOf(h.Camp))
	if !w.Zone.Crypt && !p.FirstVisit && !camp.stopsHeroes() && camp.Ground != Porch {
		return h.Camp
	}
	r := f.Rand(p.Seat.ID())
	return w.hearth().Add(fixed.Vec2{X: r.Between(-2*fixed.One, 2*fixed.One)})
}

func (w *World) actor(seat tickwire.Seat) (actor, bool) {
	if i := slices.IndexFunc(w.actors, func(a actor) bool { return a.seat == seat }); i >= 0 {
		return w.actors[i], true
	}
	return actor{}, false
}

// live is a hero's own part of a tick.
func (a actor) live(w *World, f *Frame) {
	a.Blade = a.Bag.bestBlade()
	if a.Swing == SwingTicks {
		a.strike(w, f)
		a.Grace = 0
	}
	if !w.Zone.Crypt {
		a.Camp = a.Pos
	}
	tile := w.tile(placeOf(a.Pos))
	if tile.Thing == Door && !a.OnDoor {
		a.enterDoor(w, f)
	}
	a.OnDoor = tile.Thing == Door
	if f.Age()%(6*Rate) == 0 || tile.safe() && f.Age()%(Rate/3) == 0 {
		a.heal(1)
	}
	a.checkTrade(w)
}

func (h *Hero) heal(amount uint8) { h.Health = min(h.Health+amount, h.MaxHealth) }

// earn adds to a hero's fame. A new level heals them.
func (a actor) earn(f *Frame, fame uint32) {
	needed := func(level uint8) uint32 { return 10 * uint32(level) * uint32(max(level, 1)-1) }
	a.Fame += fame
	for a.Level < maxLevel && a.Fame >= needed(a.Level+1) {
		a.Level++
		a.MaxHealth = 10 + 2*a.Level
		a.Health = a.MaxHealth
		tickwire.Emit(f, Levelled{Hero: a.seat, Level: a.Level, Pos: a.Pos})
	}
	a.Progress = uint8(min(100, 100*uint64(a.Fame-needed(a.Level))/uint64(needed(a.Level+1)-needed(a.Level))))
}

// hurt wounds a hero. One who falls spills a third of each stack, and wakes at the hearth.
func (a actor) hurt(w *World, f *Frame, damage uint8) {
	a.Health -= min(damage, a.Health)
	tickwire.Emit(f, Wounded{Hero: a.seat, Damage: damage, Pos: a.Pos})
	if a.Health > 0 {
		return
	}
	for i := range a.Bag {
		w.drop(f, a.Pos, a.Bag[i].split(a.Bag[i].Count/3))
	}
	a.Pos, a.Health = w.hearth(), a.MaxHealth
	a.Falls++
	a.tell(f, YouFell)
}
