extends "scenario.gd"
## The client among Godot's nodes, and its requests.

const Spawner := preload("res://addons/tickwire/spawner.gd")

var client: Client


func run() -> void:
	client = new_client()
	await spawn()
	await ask()
	await fail()


func new_spawner(table: StringName, script: GDScript) -> Spawner:
	var figure := Node2D.new()
	figure.set_script(script)
	var spawner := Spawner.new()
	spawner.client = client
	spawner.table = table
	spawner.scene = PackedScene.new()
	spawner.scene.pack(figure)
	figure.free()
	spawner.container = spawner
	add_child(spawner)
	return spawner


func spawn() -> void:
	var early := new_spawner(&"crowd", preload("figure.gd"))
	client.join()
	await until(func() -> bool: return early.get_child_count() == 3 and client.world.walkers.size() == 1)
	var late := new_spawner(&"walkers", preload("parting_figure.gd"))
	await late.spawned
	var id: int = client.world.crowd.keys()[0]
	var marcher: Types.TwMarcher = client.world.crowd[id]
	say("spawned crowd=3 walkers=%d given=%s", [late.get_child_count(), early.node_of(id).given == [client, marcher, id]])

	get_tree().paused = true
	var start := marcher.pos
	await until(func() -> bool: return marcher.pos.distance_to(start) > 5)
	say("moved while paused same=%s", [client.world.crowd[id] == marcher])
	get_tree().paused = false

	client.command(Types.TwDisperse.new())
	await until(func() -> bool: return early.get_child_count() == 0)
	say("freed")

	var old := late.get_child(0).get_instance_id()
	client.join({"room": "другая"})
	await until(func() -> bool: return not is_instance_id_valid(old) and early.get_child_count() == 3)
	say("joined again room=%s", [client.room_id])

	var other := new_client()
	other.join({"room": "другая"})
	await until(func() -> bool: return late.get_child_count() == 2)
	other.free()
	await until(func() -> bool: return late.get_child_count() == 1)
	say("a freed client has left")

	late.free()
	var count := [0]
	other = new_client()
	other.entity_entered.connect(func(_table: StringName, _entity: Object, _id: int) -> void: other.leave())
	other.entity_left.connect(
		func(_table: StringName, _entity: Object, _id: int, _removed: bool) -> void: count[0] += 1
	)
	other.join({"room": "другая"})
	await until(func() -> bool: return other.close_reason != null)
	say("left in a handler: %s left=%d crowd=%d", [other.close_reason, count[0], other.world.crowd.size()])


func ask() -> void:
	var room := await client.quick({"properties": {"map": "a.b"}})
	client.join({"room": room.id})
	await client.world_ready
	var page := await client.list_rooms({"properties": {"map": "a.b"}})
	say("listed %d seats=%d map=%s", [page.rooms.size(), room.seats, page.rooms[0].properties.map])
	say("missing %s", [(await client.find_room("ZZZZZZ")).error.code == Client.TwReason.Code.NOT_FOUND])

	var board := await client.leaderboard("heroes.gold", {"top": 1})
	var best := board.top[0]
	say("board total=%d place=%d value=%s me=%s row=%s", [board.total, best.place, best.value, best.me, best.row])

	client.queue_progressed.connect(func(_left: int, _range: float, _missing: int) -> void: client.cancel_requests())
	say("queue %s", [(await client.queue({"skill": 1500.5})).error])


func fail() -> void:
	say("not saved %d: %s", [client.save_match().size(), client.last_error])
	say("wrong sort %s: %s", [error_string(client.send(Types.TwFinish.new())), client.last_error])
	OS.remove_logger(alarm)
	client.join({"colour": "red"})
	OS.add_logger(alarm)
	say("closed %s", [await client.closed])
	say("not sent %s: %s", [error_string(client.send(Types.TwChat.new())), client.last_error])
