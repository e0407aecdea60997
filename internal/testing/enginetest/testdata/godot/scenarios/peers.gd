extends "scenario.gd"
## Two peers in one program pause, save, load and finish a match.

var host: Client
var guest: Client


func run() -> void:
	host = new_client()
	guest = new_client()
	await meet({})
	var others := host.members().map(func(member: Dictionary) -> int: return member.seat)
	say("seats %d %d members=%s", [host.seat, guest.seat, others])
	guest.input.move = Vector2.DOWN
	await until(func() -> bool: return walked(host.latest()) > 10)
	guest.input.move = Vector2.ZERO

	guest.set_match_paused(true)
	say("paused by %d", [await host.pause_changed])
	var save := host.save_match()

	await meet({"load": save})
	say("loaded walked=%s", [walked(host.latest()) > 10])
	guest.send(Types.TwChat.new("やあ"))
	var heard: Array = await host.chat_received
	say("message %s from=%d", [heard[0].text, heard[1]])

	var hashes := []
	for peer: Client in [host, guest]:
		peer.ended.connect(func(_result: Object) -> void: hashes.append(peer.state_hash()))
	host.command(Types.TwFinish.new())
	await until(func() -> bool: return hashes.size() == 2)
	say("equal hashes=%s", [hashes[0] == hashes[1] and hashes[0].hash.length() == 16])


func meet(more: Dictionary) -> void:
	guest.leave()
	host.host(more.merged({"address": "127.0.0.1:0", "seats": 2, "players": 2, "timeout": 60}))
	await host.lobby_entered
	guest.dial({"address": host.host_address(), "timeout": 60})
	await until(func() -> bool: return host.has_world and guest.has_world and guest.seat != 0)


func walked(world: Types.TwWorld) -> float:
	var furthest := 0.0
	for walker: Types.TwWalker in world.walkers.values():
		furthest = maxf(furthest, walker.pos.y)
	return furthest
