extends "scenario.gd"
## The game that the editor plays. It stays until it is stopped.


func run() -> void:
	var client := new_client()
	OS.remove_logger(alarm)
	client.join()
	OS.add_logger(alarm)
	await client.closed
	say("the game has the new library: %s", ["other types" in client.close_reason.text])
