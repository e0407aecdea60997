class_name TickwireLeaderboard
extends "answer.gd"
## The best of a leaderboard, and those around the player.

const TwRank := preload("rank.gd")

var total := 0
var top: Array[TwRank] = []
var around: Array[TwRank] = []
