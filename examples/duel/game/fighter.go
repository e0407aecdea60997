package game

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
)

// MaxDamage is where damage stops counting.
const MaxDamage = 999

// Speeds are in metres a second, and changes of speed are per tick.
const (
	runSpeed, airSpeed         = 9 * metre, 8 * metre
	groundGrip, airGrip        = 3 * metre / 2, metre / 2
	gravity, stunDrag          = 7 * metre / 8, metre / 4
	fallSpeed, fastFallSpeed   = 16 * metre, 25 * metre
	jumpSpeed, secondJumpSpeed = 20 * metre, 19 * metre
	hopSpeed                   = 9 * metre // what letting go of Jump cuts a jump to
	dodgeSpeed, topSpeed       = 15 * metre, 90 * metre

	// A dodge is safe at first, and then leaves the fighter open.
	dodgeTicks, dodgeSafeTicks, dodgeRestTicks = 20, 13, 45
	// A fighter who is knocked out is gone for a while, and comes back safe for a while.
	goneTicks, reprieveTicks = Rate, 2 * Rate
	// A press that comes too soon is kept this long, so that moves chain without perfect timing.
	bufferTicks = 6
	// A fighter hangs still for this many more ticks before it springs up from mid-air. Turning a fall
	// into a rise at once would put it a body's length from where a peer who has yet to hear of it draws it.
	braceTicks = 2
)

// Fighter is one player's character.
type Fighter struct {
	Seat tickwire.Seat `net:"owner"`
	// Pos is where its feet are.
	Pos fixed.Vec2 `net:"position,step=1/1024,wire=1/128,range=-32..32,velocity=Vel"`
	Vel fixed.Vec2 `net:"step=1/64,range=-128..128"`
	// Respawns changes when it is put back, so that it is not drawn gliding there.
	Respawns   uint8 `net:"teleport"`
	FacingLeft bool
	Grounded   bool

	Action Action
	// Timer is the ticks left in the action.
	Timer uint8
	// Frozen is the ticks for which it is held still: by a blow, which gives a hit its weight, or to brace.
	Frozen uint8 `net:"range=0..15"`
	// Safe is the ticks for which nothing can hit it.
	Safe uint8 `net:"range=0..127"`

	Damage uint16 `net:"range=0..MaxDamage"`
	Stocks uint8  `net:"range=0..99"`
	// HitBy gets the credit if it is knocked out.
	HitBy tickwire.Seat

	// Each of these can be used once between landings.
	AirJump, AirLift, AirDodge bool
	// Jumping is true while letting go of Jump would cut a jump short.
	Jumping   bool
	DodgeRest uint8 `net:"range=0..63"`
	// Struck has a bit for each seat that the current attack has hit.
	Struck uint8 `net:"range=0..15"`

	Jump, Attack, Dodge Button

	// Away is true while the seat is held for a player who is disconnected.
	Away bool
	// Again is true once its player has accepted a rematch.
	Again bool
}

// Action is what a fighter is doing.
type Action uint8

// The actions. Those from Jab on are attacks.
const (
	Free Action = iota
	Dodging
	Stunned
	Gone // knocked out
	Jab
	Swing
	Uppercut
	Sweep
	Stomp
)

// Button turns a held control into presses.
type Button struct {
	Held bool
	// Fresh is the ticks for which its last press still counts.
	Fresh uint8 `net:"range=0..bufferTicks"`
}

// KnockOut is a fighter leaving the screen.
type KnockOut struct {
	tickwire.Event
	Seat, By tickwire.Seat
	At       fixed.Vec2 `net:"step=1/8,range=-32..32"`
}

// Leap is a jump, for its sound and dust.
type Leap struct {
	tickwire.Event
	Seat  tickwire.Seat
	InAir bool
}

func (b *Button) update(held bool) {
	countDown(&b.Fresh)
	if held && !b.Held {
		b.Fresh = bufferTicks
	}
	b.Held = held
}

// take uses up a press, if there is one.
func (b *Button) take() bool {
	pressed := b.Fresh > 0
	b.Fresh = 0
	return pressed
}

func countDown(ticks *uint8) {
	if *ticks > 0 {
		*ticks--
	}
}

func newFighter(seat tickwire.Seat, stocks uint8) Fighter {
	p := Fighter{Seat: seat, Stocks: stocks}
	p.reset(startingPlace(seat))
	p.Safe = reprieveTicks
	return p
}

func (p *Fighter) reset(at fixed.Vec2) {
	*p = Fighter{
		Seat: p.Seat, Stocks: p.Stocks, Away: p.Away, Again: p.Again,
		Respawns: p.Respawns + 1, Pos: at, FacingLeft: at.X > 0, AirJump: true,
	}
}

func (p *Fighter) step(f *frame, in Input) {
	p.Jump.update(in.Jump)
	p.Attack.update(in.Attack)
	p.Dodge.update(in.Dodge)
	if p.Frozen > 0 {
		p.Frozen--
		return
	}
	countDown(&p.Timer)
	countDown(&p.Safe)
	countDown(&p.DodgeRest)
	if p.Action == Gone {
		if p.Timer == 0 && p.Stocks > 0 {
			p.reset(fixed.Vec2{X: startingPlace(p.Seat).X / 2, Y: 10 * metre})
			p.Safe = reprieveTicks
		}
		return
	}
	if p.Timer == 0 {
		p.Action = Free
		p.act(f, in)
		if p.Frozen > 0 {
			return
		}
	}
	p.steer(in)
	p.travel(f.Dt(), in.Y < 0 && p.Action == Free)
}

// act starts whatever a free fighter's player asks for.
func (p *Fighter) act(f *frame, in Input) {
	if in.X != 0 {
		p.FacingLeft = in.X < 0
	}
	switch {
	case p.DodgeRest == 0 && (p.Grounded || p.AirDodge) && p.Dodge.take():
		p.Action, p.Timer, p.Safe, p.DodgeRest = Dodging, dodgeTicks, max(p.Safe, dodgeSafeTicks), dodgeRestTicks
		p.Vel, p.AirDodge, p.Jumping = fixed.V2(int(in.X), int(in.Y)).Normalize().Scale(dodgeSpeed), false, false
	case p.Attack.take():
		p.startAttack(in)
	case (p.Grounded || p.AirJump) && p.Jump.take():
		p.Vel.Y, p.Jumping = jumpSpeed, p.Grounded
		if !p.Grounded {
			p.Vel = fixed.Vec2{X: airSpeed * fixed.Num(in.X), Y: secondJumpSpeed}
			p.AirJump, p.Frozen = false, braceTicks
		}
		tickwire.Emit(f, Leap{Seat: p.Seat, InAir: !p.Grounded})
	}
}

// steer changes the velocity by the controls, by drag and by gravity.
func (p *Fighter) steer(in Input) {
	wish := fixed.Int(in.X)
	switch {
	case p.Action == Dodging:
		p.Vel = p.Vel.Scale(metre * 15 / 16)
		return
	case p.Action == Stunned: // leaning against a throw shortens it a little
		p.Vel.X = toward(p.Vel.X, 0, stunDrag) + wish.Mul(stunDrag/4)
		p.Vel.Y -= gravity * 3 / 4
		return
	case !p.Grounded:
		p.Vel.X = toward(p.Vel.X, wish.Mul(airSpeed), airGrip)
	case p.Action == Free:
		p.Vel.X = toward(p.Vel.X, wish.Mul(runSpeed), groundGrip)
	default:
		p.Vel.X = toward(p.Vel.X, 0, airGrip)
	}
	p.Jumping = p.Jumping && p.Vel.Y > hopSpeed
	if p.Jumping && !in.Jump {
		p.Vel.Y = hopSpeed
	}
	if in.Y < 0 && p.Vel.Y <= 0 {
		p.Vel.Y = toward(p.Vel.Y, -fastFallSpeed, 2*gravity)
	} else {
		p.Vel.Y = toward(p.Vel.Y, -fallSpeed, gravity)
	}
}

func toward(v, target, most fixed.Num) fixed.Num { return v + (target-v).Clamp(-most, most) }

func (p *Fighter) knockOut(f *frame, counts bool) {
	tickwire.Emit(f, KnockOut{Seat: p.Seat, By: p.HitBy, At: p.Pos})
	p.Action, p.Timer, p.Vel = Gone, goneTicks, (fixed.Vec2{})
	if counts {
		p.Stocks--
	}
}
