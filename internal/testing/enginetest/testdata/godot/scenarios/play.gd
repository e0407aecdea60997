extends "scenario.gd"

var client: Client
var me: Types.TwWalker
var seen := {"crowd": 0, "left": 0, "removed": 0, "messages": 0, "predicted": 0, "confirmed": 0}


func run() -> void:
	client = new_client()
	client.token = "forged"
	client.join()
	say("refused %s", [await client.closed])

	client.token = "Zoë"
	var room := await client.create_room({"private": true, "properties": {"map": "Москва"}})
	var found := await client.find_room(room.code)
	say("room private=%s map=%s found=%s", [room.private, room.properties.map, found.code == room.code])

	client.walkers_entered.connect(func(walker: Types.TwWalker, _id: int) -> void: me = walker)
	client.crowd_entered.connect(func(_marcher: Types.TwMarcher, _id: int) -> void: seen.crowd += 1)
	client.link = "far"
	client.join({"room": room.id})
	await client.world_ready
	say("ready seat=%d title=%s", [client.seat, client.world.config.title])
	await until(func() -> bool: return me != null and seen.crowd == 3)
	say("entered walkers=%d crowd=%d", [client.world.walkers.size(), seen.crowd])

	await predict()
	await chat()
	await travel()

	client.command(Types.TwFinish.new())
	var result: Types.TwChat = await client.ended
	say("end %s", [result.text])
	await until(func() -> bool: return client.close_reason != null)
	say("closed %s", [str(client.close_reason).get_slice(":", 0)])


func predict() -> void:
	client.input.move = Vector2.RIGHT
	await until(func() -> bool: return me.pos.x > client.latest().walkers.values()[0].pos.x)
	say("ahead of the server")

	client.waved_happened.connect(
		func(event: Types.TwWaved, predicted: bool) -> void: seen.predicted = event.by if predicted else 0
	)
	client.waved_confirmed.connect(
		func(event: Types.TwWaved) -> void: seen.confirmed = maxi(seen.confirmed, mini(seen.predicted, event.by))
	)
	client.input = Types.TwInput.new()
	while not seen.confirmed:
		client.input.wave = int(client.predicted_tick) % 60 < 30
		await client.about_to_update
	say("confirmed Waved by=%d", [seen.confirmed])


func chat() -> void:
	client.chat_received.connect(
		func(message: Types.TwChat, from: int) -> void:
			seen.messages += 1
			say("message %s from=%d", [message.text, from])
	)
	if client.send(Types.TwChat.new("a".repeat(65))) == ERR_INVALID_PARAMETER:
		say("not sent: %s", [client.last_error])
	client.send(Types.TwChat.new("Привет, 世界 🎈"))
	await client.chat_received

	client.send(Types.TwChat.new("cut"))
	say("connected=%s", [await client.connection_changed])
	client.send(Types.TwChat.new("still here"))
	say("connected=%s seat=%d", [await client.connection_changed, client.seat])
	await until(func() -> bool: return seen.messages == 2)


func travel() -> void:
	client.crowd_left.connect(
		func(marcher: Types.TwMarcher, _id: int, removed: bool) -> void:
			seen.left += 1
			seen.removed += int(removed and marcher.health == 100)
	)
	client.command(Types.TwDisperse.new())
	await until(func() -> bool: return seen.left == 3 and client.world.crowd.is_empty())
	say("left crowd=%d removed=%d", [seen.left, seen.removed])

	client.command(Types.TwTravel.new("площадь"))
	await client.transferred
	await until(func() -> bool: return not client.world.walkers.is_empty())
	say("transferred room=%s", [client.room_id])
	await until(func() -> bool: return client.stats().rtt > 0)
	say("stats rtt>0=%s snapshots>0=%s", [client.stats().rtt > 0, client.stats().snapshots > 0])
