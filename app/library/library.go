// Package library is a game's entry point as a C library, for clients in other engines and languages. Its calls
// are those of tickwire.h, in this folder.
//
// "tickwire build --lib" generates the call to [Register], so few games import this package. One that is built by
// other means needs a main package such as the example's, a C compiler, and this command:
//
//	go build -buildmode=c-shared -ldflags="-s -w" -o libtickwire.so
package library

import (
	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/app/library/internal/native"
)

// Register makes a game the one that this library plays. Call it from an init function, as main never runs in a
// library. If the game is not valid, tickwire_open says why.
func Register[W, I any](game tickwire.Game[W, I]) { native.Exported = native.New(game) }
