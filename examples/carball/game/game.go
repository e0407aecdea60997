// Package game is the rules of Carball: two teams of cars drive a big ball into each other's goal.
//
// Cars and ball push each other, so they must share a timeline: every client predicts all of them,
// with the same step function as the server. What a wrong guess must never show, such as a goal,
// waits for [tickwire.Frame.Complete].
//
// Units are metres and seconds. Y is up, and red attacks along +X.
package game

import (
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/fixed"
	"github.com/tickwire/tickwire/physics"
)

//go:generate go tool tickwire gen --ts ../web/schema.gen.ts

// Rate is the number of ticks a second.
const Rate = 60

// Game is Carball.
var Game = tickwire.Game[World, Input]{
	Schema: schema,
	Rate:   Rate,
	Seats:  16, // six drive, and the rest watch
	Init:   start,
	Step:   step,
	Bot:    newBot,

	// On a slow link, a little delay buys smaller corrections to the ball.
	InputDelay:    1,
	MaxInputDelay: 3,
	Smoothing:     tickwire.Smoothing{Local: 150 * time.Millisecond, Remote: 250 * time.Millisecond},
}

// World is a match.
type World struct {
	// Players and Cars use their seats' IDs.
	Players tickwire.Table[Player] `net:"predict=all"`
	Cars    tickwire.Table[Car]    `net:"predict=all"`
	// Balls holds the one ball.
	Balls tickwire.Table[Ball] `net:"predict=all"`

	Phase Phase
	// Wait is the number of ticks until the phase ends, unless it is Playing.
	Wait uint16
	// Clock is the number of ticks left to play. In overtime it goes below zero.
	Clock int32
	// Score is by team.
	Score [2]uint16
	// LastGoal is the latest goal of this match.
	LastGoal Goal

	Space physics.Space `net:"-"`
}

// Input is a driver's controls.
type Input struct {
	// Throttle is 1 for full ahead. Below zero it brakes, and then reverses.
	Throttle fixed.Num `net:"step=1/8,range=-1..1"`
	// Steer is 1 for full right.
	Steer fixed.Num `net:"step=1/16,range=-1..1"`
}

type frame = tickwire.Frame[World, Input]

func start(w *World, f *frame) {
	w.Balls.Add(f.NewID(tickwire.Nobody), newBall())
	w.beginMatch()
}

func step(w *World, f *frame) {
	if f.Complete() {
		w.admit(f)
		w.handOutCars()
		w.closeRanks()
	}
	if w.Phase != Countdown {
		w.move(f)
	}
	w.referee(f)
}

// move runs the physics for one tick.
func (w *World) move(f *frame) {
	w.Space.Begin(physics.Setup{Gravity: fixed.Vec3{Y: -gravity}, Level: stadium})
	for id, car := range w.Cars.All() {
		w.Space.Add(id, &car.Body)
	}
	ballID, ball := w.Ball()
	if w.Phase != Celebrating {
		ball.drag()
		w.Space.Add(ballID, &ball.Body)
	}
	for _, car := range w.Cars.All() {
		car.drive(f.Input(car.Driver), &w.Space, f.Dt())
	}
	if err := w.Space.Step(f.Dt()); err != nil {
		panic(err) // only a mistake in these rules can put a body out of range
	}
	for _, contact := range w.Space.Contacts() {
		w.noteContact(f, contact)
	}
}
