extends Node2D

# Once the editor has opened the project, the name TickwireClient needs no preload.
const Client := preload("res://addons/tickwire/client.gd")

@onready var client: Client = $Client
@onready var status: Label = $Status


func _ready() -> void:
	if OS.get_environment("TICKWIRE_URL"):
		client.url = OS.get_environment("TICKWIRE_URL")
	client.about_to_update.connect(_steer)


func _steer() -> void:
	client.input.move = Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")


func _process(_delta: float) -> void:
	status.text = "Skate to the coin with the arrow keys." if client.connected else "Joining…"
	if client.close_reason and client.close_reason.code == client.close_reason.Code.MISMATCH:
		status.text = "The game has changed. Close this window, and start its new version."
	elif client.close_reason:
		status.text = "You are not in the game. Press Enter to join again.\n" + client.close_reason.text
		if Input.is_action_just_pressed("ui_accept"):
			client.join()
	queue_redraw()


func _draw() -> void:
	draw_circle(Vector2.ZERO, 300, Color(0.11, 0.22, 0.31))
	if client.has_world:
		draw_circle(client.world.coin, 10, Color.GOLD)
