extends Node2D
## A scene for a spawner, which notes what it had on entering the tree.

var client: Node
var entity: RefCounted
var entity_id := 0
var given := []


func _enter_tree() -> void:
	given = [client, entity, entity_id]
