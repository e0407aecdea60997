class_name TickwirePage
extends "answer.gd"
## Some of a server's public rooms.

const TwRoom := preload("room.gd")

var rooms: Array[TwRoom] = []
## The option after for the next page, or empty if this is the last.
var next := ""
