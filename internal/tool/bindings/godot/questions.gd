extends "session.gd"
## The part of [TickwireClient] that asks things of a player who is in a room.

const TwStats := preload("stats.gd")

## The tick of the world that latest() last returned.
var latest_tick := 0
## Whether all of that world is as of that tick.
var latest_complete := false


## Returns how the client is doing. All is zero while it is in no room.
func stats() -> TwStats:
	var all := TwStats.new()
	var notice := _task.ask(TwTask.TwQuestion.STATS)
	if notice.next():
		all._read(notice.numbers, notice.at)
	return all


## Returns the other peers in the order in which they came, each with seat, spectator and direct.
func members() -> Array[Dictionary]:
	var all: Array[Dictionary] = []
	var member := {}
	var notice := _task.ask(TwTask.TwQuestion.MEMBERS)
	while notice.next():
		if notice.kind == TwNotices.TwKind.FIELD:
			notice.add_field(member)
		elif notice.kind == TwNotices.TwKind.RECORD:
			all.append(member)
			member = {}
	return all


## Returns a peer's last certain tick and the hash of its state, as tick and hash. Peers that agree
## have equal hashes. It is empty before the start.
func state_hash() -> Dictionary:
	var notice := _task.ask(TwTask.TwQuestion.HASH)
	return {"tick": notice.a, "hash": notice.text()} if notice.next() else {}


## Returns the address at which a host listens, or an empty string.
func host_address() -> String:
	var notice := _task.ask(TwTask.TwQuestion.ADDRESS)
	return notice.text() if notice.next() else ""


## Starts a match between peers with those who are there, if this player has been there longest.
func start_match() -> Error:
	return ERR_UNAVAILABLE if _task.ask(TwTask.TwQuestion.START).failed else OK


## Pauses a match between peers for everyone, or lets it go on.
func set_match_paused(paused: bool) -> Error:
	var question := TwTask.TwQuestion.PAUSE if paused else TwTask.TwQuestion.UNPAUSE
	return ERR_UNAVAILABLE if _task.ask(question).failed else OK


## Returns a match between peers as of its last certain tick, for the option load. If that fails,
## it is empty.
func save_match() -> PackedByteArray:
	var notice := _task.ask(TwTask.TwQuestion.SAVE)
	return notice.body() if notice.next() else PackedByteArray()


func _latest() -> TwValue:
	var copy: TwValue = null
	var notice := _task.ask(TwTask.TwQuestion.LATEST)
	while notice.next():
		if notice.kind == TwNotices.TwKind.ANSWER:
			latest_tick = notice.a
			latest_complete = notice.b == 1
		elif notice.kind == TwNotices.TwKind.SHEET:
			if copy == null:
				copy = _schema.world.new()
			_schema.read_sheet(notice, copy)
	if copy and _schema.config:
		copy.set(_schema.config, _world.get(_schema.config))
	return copy
