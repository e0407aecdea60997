extends Node
## The part of [TickwireClient] that asks a server for rooms and leaderboards.
##
## Await each request. Its options are those of tickwire.h. An answer has an error if it failed.

## Tells how [method queue] is going: how far from its own skill the ticket now looks, and how many
## of its party have yet to queue.
signal queue_progressed(seconds_left: int, skill_range: float, missing: int)

const TwAnswer := preload("answer.gd")
const TwLeaderboard := preload("leaderboard.gd")
const TwPage := preload("page.gd")
const TwRequest := preload("request.gd")
const TwRoom := preload("room.gd")
const TwSchema := preload("schema.gd")
const TwTask := preload("task.gd")

## The game's base URL.
@export var url := "http://127.0.0.1:8080"

## For the server's Auth hook. A resume uses the newest. It is not exported, so no scene stores it.
var token := "":
	set(value):
		token = value
		_change(&"token", value)

var _schema := _describe()
var _requests: Array[TwRequest] = []


## Reserves a seat in any public room with these settings: mode, seats, bots and properties.
func quick(options := {}) -> TwRoom:
	return await _request(TwTask.TwJob.QUICK, options, TwRoom.new())


## Makes a room with those settings, which may be private, and reserves a seat in it.
func create_room(options := {}) -> TwRoom:
	return await _request(TwTask.TwJob.CREATE, options, TwRoom.new())


## Finds the private room with a code.
func find_room(code: String) -> TwRoom:
	return await _request(TwTask.TwJob.FIND, {"code": code}, TwRoom.new())


## Waits for players of similar skill. It takes a room's settings, skill, party and party_size.
func queue(options := {}) -> TwRoom:
	return await _request(TwTask.TwJob.QUEUE, options, TwRoom.new())


## Lists the public rooms. It takes mode, properties, free, limit and after.
func list_rooms(options := {}) -> TwPage:
	return await _request(TwTask.TwJob.LIST, options, TwPage.new())


## Reads a board such as "heroes.gold". It takes top, offset, around and resume.
func leaderboard(board: String, options := {}) -> TwLeaderboard:
	var all := options.duplicate()
	all["board"] = board
	return await _request(TwTask.TwJob.LEADERBOARD, all, TwLeaderboard.new())


## Stops every request. Each is answered with the code LEFT.
func cancel_requests() -> void:
	for request in _requests:
		request.cancel()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		cancel_requests()


## The generated client describes its game.
func _describe() -> TwSchema:
	return TwSchema.new()


## Passes on an option that may change during a stay in a room.
func _change(_option: StringName, _value: Variant) -> void:
	pass


func _request(job: TwTask.TwJob, options: Dictionary, answer: TwAnswer) -> TwAnswer:
	var all := {"url": url, "token": token}
	all.merge(options, true)
	var request := TwRequest.new(_schema.types_hash, job, all, answer)
	request.progressed.connect(queue_progressed.emit)
	_requests.append(request)
	_each_frame(_update_requests)
	await request.answered
	_requests.erase(request)
	return answer


func _update_requests() -> void:
	for request: TwRequest in _requests.duplicate():
		request.update()


## The tree's signal comes before any node's _process, and also while the tree is paused.
func _each_frame(update: Callable) -> void:
	var tree: SceneTree = Engine.get_main_loop()
	if not tree.process_frame.is_connected(update):
		tree.process_frame.connect(update)
