extends "scenario.gd"

## An int has the bits of a uint64.
const UNSIGNED: Array[String] = ["account", "serial", "ticket", "u64"]

var client: Client
var received := 0


func run() -> void:
	client = new_client()
	client.chat_received.connect(echo)
	client.receipt_received.connect(echo)
	for event: String in ["bell", "roar", "fed", "huddle"]:
		client.connect(
			event + "_happened", func(value: Object, _predicted: bool) -> void: report("event." + event, value)
		)
	client.ended.connect(
		func(result: Types.TwResult) -> void:
			report("result", result)
			report("world", client.world)
	)
	client.join()
	await client.world_ready

	var input := client.input
	input.move = Vector2(0.5, -7)
	input.aim = -PI / 2
	input.lean = -0.25
	input.slot = -1
	input.feed = true
	input.wish = Types.TwWeather.SNOWY
	input.target = (1 << 52) - 1
	input.ticket = -2
	input.keys[1] = true
	client.command(Types.TwRename.new("Зоя"))
	client.command(Types.TwHerd.new([65537, (1 << 52) - 1], Vector2(1.25, Types.SIZE)))
	await client.closed


func echo(message: Types.TickwireValue, _from: int) -> void:
	report("message.%d" % received, message)
	received += 1
	client.send(message)


func report(path: String, value: Variant) -> void:
	match typeof(value):
		TYPE_OBJECT:
			for property: Dictionary in value.get_property_list():
				if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
					report(path + "." + property.name, value.get(property.name))
		TYPE_DICTIONARY:
			for id: int in value:
				report("%s.%d" % [path, id], value[id])
		TYPE_ARRAY:
			for i: int in value.size():
				report("%s.%d" % [path, i], value[i])
		TYPE_VECTOR2, TYPE_VECTOR3, TYPE_QUATERNION:
			for axis: String in {TYPE_VECTOR2: "xy", TYPE_VECTOR3: "xyz"}.get(typeof(value), "xyzw"):
				report(path + "." + axis, value[axis])
		TYPE_STRING:
			say("%s x%s", [path, value.to_utf8_buffer().hex_encode()])
		TYPE_INT when path.get_extension() in UNSIGNED:
			say("%s %s", [path, String.num_uint64(value)])
		_:
			say("%s %s", [path, JSON.stringify(value, "", false, true)])
