extends "scenario.gd"
## The types of a game whose names are Godot's own. There is no library, so values go round without one.


func run() -> void:
	var client := new_client()
	var signals := client.get_signal_list().map(func(about: Dictionary) -> String: return about.name)
	say("signals %s", [signals.filter(func(each: String) -> bool: return each.ends_with("_"))])
	say("constants %s %s %s %s", [Types.PI_, Types.OS_.to_utf8_buffer().hex_encode(), 1 / Types.TWO, Types.TwKey.INF_])

	var node := Types.TwNode.new()
	node.class_ = Types.TwKey.ENTER
	node.script_ = "é"
	node.range = 3
	node.grid = [[[1], [2, 3]]]
	node.teams = [[1, 256]]
	node.narrow.signal_ = -2
	node.wide.signal_ = -(1 << 62)
	var sent := Types.TwObject.new(node, [Vector3.UP])
	var out := Types.TickwireValue.TickwireWriter.new()
	sent._write(out)
	var got := Types.TwObject.new()
	say("read all=%s", [got._read(out.numbers, 0) == out.numbers.size()])
	node = got.self_
	say("%s %s %s %s %s", [node.class_, node.script_, node.range, node.grid, node.teams])
	say("%s %s %s", [node.narrow.signal_, node.wide.signal_, got.in_])
