package library_test

import (
	"github.com/tickwire/tickwire/app/library"
	"github.com/tickwire/tickwire/examples/arena/game"
)

// This is all that a main package needs, in an init function, beside an empty main.
func ExampleRegister() {
	library.Register(game.Game)
	// Output:
}
