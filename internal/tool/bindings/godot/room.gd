class_name TickwireRoom
extends "answer.gd"
## A room on a server.

## The option room for a join. It may end in a seat's key, so it is not to share.
var id := ""
## What to share, to invite others to a private room.
var code := ""
## "server", "lockstep" or "rollback".
var mode := ""
var seats := 0
var bots := 0
var players := 0
var private := false
var locked := false
var queued := false
## Text by name, which players wrote.
var properties := {}
