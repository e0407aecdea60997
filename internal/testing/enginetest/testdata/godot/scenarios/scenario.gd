@tool
extends Node
## What the scenarios share. Each is written for one game, and parses only with that game's types.

const Client := preload("res://addons/tickwire/client.gd")
const Types := preload("res://addons/tickwire/game.gd")


## Ends the program at the first error or warning.
class Alarm extends Logger:
	var status := 0

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		_code: String,
		_rationale: String,
		_editor_notify: bool,
		_error_type: int,
		_script_backtraces: Array[ScriptBacktrace]
	) -> void:
		status = 1
		(Engine.get_main_loop() as SceneTree).quit(status)


var alarm := Alarm.new()


func _ready() -> void:
	OS.add_logger(alarm)
	await call(&"run")
	OS.remove_logger(alarm)
	get_tree().quit(alarm.status)


func say(format: String, values := []) -> void:
	print("> " + format % values)


func until(condition: Callable) -> void:
	while not condition.call():
		await get_tree().process_frame


func new_client() -> Client:
	var client := Client.new()
	client.url = OS.get_environment("TICKWIRE_URL")
	add_child(client)
	return client
