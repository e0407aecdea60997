class_name TickwireRank
extends RefCounted
## A line of a leaderboard.

var place := 0
var value := 0.0
## Whether it is this player's.
var me := false
## The fields that the board shows, by name.
var row := {}
