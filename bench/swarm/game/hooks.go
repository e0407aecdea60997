//go:build !wasm

package game

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/server"
)

// Hooks sizes the world, and answers audits.
var Hooks = server.Hooks[World, Input]{
	Open: func(r *server.Room[World, Input]) {
		if err := r.Command(Size{Seats: uint16(r.Seats())}); err != nil {
			r.Close(err.Error())
		}
	},
	Message: func(r *server.Room[World, Input], from tickwire.Seat, _ any) {
		_ = r.Send(from, Audit{Tick: r.Tick(), Digest: r.World().DigestFor(from)}) // the sender is seated
	},
}
