extends "figure.gd"


func despawn(removed: bool) -> void:
	print("> despawned removed=%s" % removed)
	queue_free()
