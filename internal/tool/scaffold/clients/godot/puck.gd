extends Node2D

const Client := preload("res://addons/tickwire/client.gd")
const Types := preload("res://addons/tickwire/game.gd")

# The spawner sets these. Your own puck is predicted, and the others are interpolated.
var client: Client
var entity: Types.TwPuck

@onready var score: Label = $Score


func _process(_delta: float) -> void:
	position = entity.pos
	score.text = str(entity.score)


func _draw() -> void:
	draw_circle(Vector2.ZERO, 20, Color.WHITE if entity.owner == client.seat else Color.SALMON)
