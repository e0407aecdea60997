extends "matchmaker.gd"
## The part of [TickwireClient] that plays in a room, on a server or among peers.
##
## It updates itself at the start of each frame, also while the tree is paused. Its signals come
## once the whole of that frame's world has been read. Freeing it gives up the seat.

## Comes just before each update. Input that is set here is drawn in this very frame.
signal about_to_update
## The player has a seat. A peer may be given one later.
signal seated
## There is a world to draw from now on.
signal world_ready
## There is a new [member resume_token] to keep.
signal resume_token_changed
## The connection has broken, or has been resumed. The client resumes by itself.
signal connection_changed(is_up: bool)
## The player has been moved to the room [member room_id].
signal transferred
## The match is over. The result is one of the game's messages, or null.
signal ended(result: TwValue)
## The stay is over, or the join has failed. The world stays as it was last drawn.
signal closed(reason: TwReason)
## Comes for every table, just before that table's own signal.
signal entity_entered(table: StringName, entity: TwValue, id: int)
## The same for one that has gone. It was removed, or else it went out of view.
signal entity_left(table: StringName, entity: TwValue, id: int, removed: bool)
## A peer is in the room, where the match may be yet to start.
signal lobby_entered
signal peer_seated(peer_seat: int)
signal peer_dropped(peer_seat: int, reason: TwReason)
## A peer has paused the match, or with seat 0 it runs again.
signal pause_changed(by_seat: int)
signal desynced(tick: int, difference: String, replay: PackedByteArray)
## A peer cannot come in, as the state is too large for this one to send.
signal state_too_large(text: String)

enum TwStatus { HAPPENED, PREDICTED, CONFIRMED, CANCELLED }

const TwNotices := preload("notices.gd")
const TwReason := preload("reason.gd")
const TwTable := preload("table.gd")
const TwValue := preload("value.gd")

## Joins when the scene is ready.
@export var auto_join := false
## The ID of the room to join. If it is empty, the server picks one.
@export var room := ""
## Watches, with no seat.
@export var spectate := false

@export_group("Network")
## If it is empty, the best that works is used.
@export_placeholder("ws, udp or webtransport") var transport := ""
## A bad network to simulate.
@export_placeholder("such as far") var link := ""
## Only interpolates.
@export var thin := false
@export var prediction := true:
	set(value):
		prediction = value
		_change(&"prediction", value)
@export var smoothing := true:
	set(value):
		smoothing = value
		_change(&"smoothing", value)
@export var rewind := true:
	set(value):
		rewind = value
		_change(&"rewind", value)

## Whether the world has been filled in.
var has_world := false
var connected := false
## Why the stay is over, or null.
var close_reason: TwReason
## The player's, or the one that a spectator follows. It is 0 until there is one.
var seat := 0
## Whether the seat was the player's before.
var resumed := false
## The ID by which others can join the player's room.
var room_id := ""
## For the option resume, after a restart of the program. Keep it secret.
var resume_token := ""
## The seat of the peer who has paused the match, or 0.
var paused_by := 0
## The moment at which interpolated entities are drawn.
var interpolated_tick := 0.0
## The moment at which predicted entities are drawn.
var predicted_tick := 0.0
## Why the last call failed.
var last_error: String:
	get:
		return _task.last_error

var _task := TwTask.new()
var _world: TwValue = _schema.world.new()
var _controls: TwValue = _schema.input.new()
var _playing := false
## The signals that wait for the end of an update.
var _due: Array[Callable] = []


## Plays in a server's room, leaving any other first. The options are those of tickwire.h, and come
## before this node's properties. Either [signal world_ready] or [signal closed] follows.
func join(options := {}) -> void:
	_start(TwTask.TwJob.JOIN, options)


## Plays between peers who meet through a server.
func join_peers(options := {}) -> void:
	_start(TwTask.TwJob.JOIN_PEERS, options)


## Opens a match between peers on a LAN, at the option address, and plays in it.
func host(options := {}) -> void:
	_start(TwTask.TwJob.HOST, options)


## Plays in such a match.
func dial(options := {}) -> void:
	_start(TwTask.TwJob.DIAL, options)


## Gives up the seat. Each entity leaves, and no other signal comes. It fails only if a replay could
## not be written.
func leave() -> Error:
	var outcome := _task.close()
	if _playing:
		close_reason = TwReason.new(TwReason.Code.LEFT)
	_playing = false
	connected = false
	has_world = false
	_due.clear()
	for table: TwTable in _schema.tables.values():
		_entities(table).clear()
		for id: int in table.announced.keys():
			_announce_leave(table, id, false)
	return outcome


## Gives one of the game's commands. It fails if a field cannot hold its value, or the player is in
## no room.
func command(value: TwValue) -> Error:
	return _post(&"command", _schema.commands, value, "commands")


## Sends one of the game's messages to the room's hooks, or to the other peers. It fails as a
## command does.
func send(value: TwValue) -> Error:
	return _post(&"send", _schema.messages, value, "messages")


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY and auto_join and not Engine.is_editor_hint():
		_join_if_idle.call_deferred()  # after a parent's _ready, which may set the URL
	elif what == NOTIFICATION_PREDELETE:
		_task.close()


func _join_if_idle() -> void:
	if not _playing:
		join()


func _change(option: StringName, value: Variant) -> void:
	if _playing and not _task.set_option(option, value):
		push_error("tickwire: " + last_error)


func _start(job: TwTask.TwJob, options: Dictionary) -> void:
	leave()
	close_reason = null
	seat = 0
	resumed = false
	room_id = ""
	resume_token = ""
	paused_by = 0
	interpolated_tick = 0
	predicted_tick = 0
	var all := {}
	for option: String in ["url", "token", "room", "spectate", "transport", "link", "thin"]:
		all[option] = get(option)
	all.merge({"prediction": prediction, "smoothing": smoothing, "rewind": rewind})
	all.merge(options, true)
	_task.close()  # in case a handler of that leave has joined
	_playing = _task.start(_schema.types_hash, job, all)
	if not _playing:
		_close(TwReason.new(TwReason.Code.LOST, last_error))
	_each_frame(_update)


func _close(reason: TwReason) -> void:
	_playing = false
	connected = false
	close_reason = reason
	_tell(closed, [reason])
	_due.append(_close_task)


func _post(method: StringName, sorts: Dictionary, value: TwValue, plural: String) -> Error:
	var number := _schema.number_of(sorts, value)
	if number < 0:
		_task.last_error = "that is not one of the game's " + plural
		return ERR_INVALID_PARAMETER
	return _write(method, [number], value)


func _write(method: StringName, arguments: Array, value: TwValue) -> Error:
	var out := TwValue.TickwireWriter.new()
	value._write(out)
	if out.fault:
		_task.last_error = out.fault
		return ERR_INVALID_PARAMETER
	return _task.invoke(method, arguments + [out.numbers.to_byte_array()])


func _update() -> void:
	if _playing:
		about_to_update.emit()
	if _playing:  # unless a handler has left
		if _write(&"set_input", [], _controls) == ERR_INVALID_PARAMETER:
			push_error("tickwire: the input was not set: " + last_error)
		var notice := _task.update()
		while notice.next():
			_read_world(notice)
			_read_value(notice)
			_read_news(notice)
	while not _due.is_empty():
		var emission: Callable = _due.pop_front()
		emission.call()


func _tell(news: Signal, arguments := []) -> void:
	_due.append(Callable(self, &"emit_signal").bindv([news.get_name()] + arguments))


func _entities(table: TwTable) -> Dictionary:
	return _world.get(table.name)


func _read_world(notice: TwNotices) -> void:
	match notice.kind:
		TwNotices.TwKind.SHEET:
			_schema.read_sheet(notice, _world)
		TwNotices.TwKind.TICKS:
			interpolated_tick = notice.numbers[notice.at]
			predicted_tick = notice.numbers[notice.at + 1]
		TwNotices.TwKind.CONFIG:
			var config: TwValue = _world.get(_schema.config)
			config._read(notice.numbers, notice.at)
		TwNotices.TwKind.ENTER:
			var table: TwTable = _schema.tables[notice.a]
			var id := int(notice.numbers[notice.at])
			var entity: TwValue = table.type.new()  # which a sheet is about to fill
			_entities(table)[id] = entity
			_due.append(_announce_enter.bind(table, id, entity))
		TwNotices.TwKind.LEAVE:
			var table: TwTable = _schema.tables[notice.a]
			var id := int(notice.numbers[notice.at])
			_entities(table).erase(id)
			_due.append(_announce_leave.bind(table, id, notice.b == 1))
		TwNotices.TwKind.CORRECTION when notice.a > 0:
			var table: TwTable = _schema.tables[notice.a]
			_tell(table.corrected, [int(notice.numbers[notice.at]), notice.numbers[notice.at + 1]])


func _announce_enter(table: TwTable, id: int, entity: TwValue) -> void:
	table.announced[id] = entity
	entity_entered.emit(table.name, entity, id)
	if table.announced.has(id):  # unless a handler has left
		table.entered.emit(entity, id)


func _announce_leave(table: TwTable, id: int, removed: bool) -> void:
	var entity: TwValue = table.announced.get(id)
	if table.announced.erase(id):
		entity_left.emit(table.name, entity, id, removed)
		table.left.emit(entity, id, removed)


func _read_value(notice: TwNotices) -> void:
	match notice.kind:
		TwNotices.TwKind.EVENT:
			var sort: TwSchema.TwSort = _schema.events[notice.a]
			if notice.b <= TwStatus.PREDICTED:
				_tell(sort.signals[0], [sort.read(notice), notice.b == TwStatus.PREDICTED])
			else:
				_tell(sort.signals[1 if notice.b == TwStatus.CONFIRMED else 2], [sort.read(notice)])
		TwNotices.TwKind.MESSAGE:
			var sort: TwSchema.TwSort = _schema.messages[notice.a]
			_tell(sort.signals[0], [sort.read(notice), notice.b])
		TwNotices.TwKind.DISCARD:
			var sort: TwSchema.TwSort = _schema.commands[notice.a]
			_tell(sort.signals[0], [sort.read(notice)])
		TwNotices.TwKind.END:
			var sort: TwSchema.TwSort = _schema.messages.get(notice.a - 1)
			_tell(ended, [sort.read(notice) if sort else null])


func _read_news(notice: TwNotices) -> void:
	match notice.kind:
		TwNotices.TwKind.SEATED:
			seat = notice.a
			resumed = notice.b == 1
			room_id = notice.text()
			_tell(seated)
		TwNotices.TwKind.LOBBY:
			room_id = notice.text()
			_tell(lobby_entered)
		TwNotices.TwKind.TOKEN:
			resume_token = notice.text()
			_tell(resume_token_changed)
		TwNotices.TwKind.READY:
			has_world = true
			connected = true
			_tell(world_ready)
		TwNotices.TwKind.CONNECTION:
			connected = notice.a == 1
			_tell(connection_changed, [connected])
		TwNotices.TwKind.TRANSFER:
			_tell(transferred)
		TwNotices.TwKind.CLOSED:
			_close(TwReason.new(notice.a, notice.text()))
		TwNotices.TwKind.PEER_SEATED:
			_tell(peer_seated, [notice.a])
		TwNotices.TwKind.PEER_DROPPED:
			_tell(peer_dropped, [notice.a, TwReason.new(notice.b, notice.text())])
		TwNotices.TwKind.PAUSED:
			paused_by = notice.a
			_tell(pause_changed, [paused_by])
		TwNotices.TwKind.DESYNC:
			var difference := notice.body().slice(0, notice.b).get_string_from_utf8()
			_tell(desynced, [notice.a, difference, notice.body().slice(notice.b)])
		TwNotices.TwKind.TOO_LARGE:
			_tell(state_too_large, [notice.text()])


## It comes after the last signals, whose handlers may still ask for statistics or a hash.
func _close_task() -> void:
	if _task.close() != OK:
		push_error("tickwire: " + last_error)
