extends "scenario.gd"

const WARM_UP := 120
const FRAMES := 600

var client: Client
var began := 0


func run() -> void:
	Engine.max_fps = 60
	client = new_client()
	client.about_to_update.connect(func() -> void: began = Time.get_ticks_usec())
	client.join()
	await until(func() -> bool: return client.has_world and client.world.crowd.size() == client.world.config.crowd)

	var alone := OS.has_environment("ALONE")
	var world := client.latest() if alone else client.world
	var times := PackedInt64Array()
	times.resize(FRAMES)
	var sum := 0.0
	var before := 0
	for frame in range(-WARM_UP, FRAMES):
		if frame == 0:
			before = OS.get_static_memory_usage()
		await get_tree().process_frame  # which the client has just had
		if alone:
			began = Time.get_ticks_usec()
			var notice := client._task.ask(client.TwTask.TwQuestion.LATEST)
			while notice.next():
				if notice.kind == notice.TwKind.SHEET:
					client._schema.read_sheet(notice, world)
		for m: Types.TwMarcher in world.crowd.values():
			sum += m.pos.x + m.pos.y + m.heading + m.rank + m.health + float(m.drummer)
		times[maxi(frame, 0)] = Time.get_ticks_usec() - began
	assert(sum > 0)
	# Godot counts only what is in use, so this leaves out what a frame allocates and frees again.
	var kept := float(OS.get_static_memory_usage() - before) / FRAMES
	times.sort()
	var figures := [client.world.crowd.size(), times[FRAMES >> 1], times[int(FRAMES * 0.99)], kept]
	say("entities=%d median=%d p99=%d allocated=%f", figures)
