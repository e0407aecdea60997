class_name TickwireSpawner
extends Node
## Makes a scene for each entity of one table, and frees it when the entity leaves.
##
## Before a scene enters the tree, its root is given the properties entity, entity_id and client, if
## it has them. The entity is refilled in each frame, so the scene reads it in _process. A root with
## a method despawn(removed: bool) has that called in place of being freed, and frees itself.

signal spawned(node: Node, entity: TwValue, id: int)
signal despawned(node: Node, id: int, removed: bool)

const TwSession := preload("session.gd")
const TwTable := preload("table.gd")
const TwValue := preload("value.gd")

@export var client: TwSession
## The world's property, such as pucks.
@export var table: StringName
@export var scene: PackedScene
## Where the scenes go. If it is not set, that is this node's parent.
@export var container: Node

var _nodes := {}


## Returns the scene of an entity, or null.
func node_of(id: int) -> Node:
	return _nodes[id] if is_instance_valid(_nodes.get(id)) else null


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		_watch.call_deferred()  # a parent takes no children while it is getting ready
	elif what == NOTIFICATION_PREDELETE:
		for id: int in _nodes:
			if node_of(id):
				node_of(id).queue_free()


func _watch() -> void:
	if client == null or scene == null:
		push_error("tickwire: the spawner %s needs a client and a scene" % name)
		return
	var names := PackedStringArray()
	for candidate: TwTable in client._schema.tables.values():
		names.append(candidate.name)
		if candidate.name == table:
			candidate.entered.connect(_spawn)
			candidate.left.connect(_despawn)
			for id: int in candidate.announced.keys():
				_spawn(candidate.announced[id], id)
			return
	push_error('tickwire: the game has no table "%s", only %s' % [table, ", ".join(names)])


func _spawn(entity: TwValue, id: int) -> void:
	var node := scene.instantiate()
	node.set(&"client", client)
	node.set(&"entity_id", id)
	node.set(&"entity", entity)
	_nodes[id] = node
	(container if container else get_parent()).add_child(node)
	spawned.emit(node, entity, id)


func _despawn(_entity: TwValue, id: int, removed: bool) -> void:
	var node := node_of(id)
	_nodes.erase(id)
	if node == null:  # it has freed itself
		return
	despawned.emit(node, id, removed)
	if node.has_method(&"despawn"):
		node.call(&"despawn", removed)
	else:
		node.queue_free()
