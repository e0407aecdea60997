extends Node


func _ready() -> void:
	var scenario: GDScript = load("res://scenarios/%s.gd" % OS.get_environment("SCENARIO"))
	if scenario.can_instantiate():
		add_child(scenario.new())
	else:
		get_tree().quit(1)
