// Serve is the zoo as a program, from which its C library is built.
package main

import (
	"github.com/tickwire/tickwire/app"
	"github.com/tickwire/tickwire/internal/testing/games/zoo"
)

func main() { app.Main(zoo.Game) }
