@tool
extends EditorPlugin


func _ready() -> void:
	if OS.get_environment("SCENARIO") == "editor":
		var scanned := EditorInterface.get_resource_filesystem().sources_changed
		scanned.connect(_start, CONNECT_ONE_SHOT | CONNECT_DEFERRED)


func _start(_changed: bool) -> void:
	add_child(load("res://scenarios/editor.gd").new())
