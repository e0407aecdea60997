extends RefCounted
## A request to a server, for rooms or a leaderboard.

signal progressed(seconds_left: int, skill_range: float, missing: int)
signal answered

enum TwRecord { ROOM, PROGRESS, PAGE, TOP, AROUND, BOARD }

const TwAnswer := preload("answer.gd")
const TwLeaderboard := preload("leaderboard.gd")
const TwNotices := preload("notices.gd")
const TwPage := preload("page.gd")
const TwRank := preload("rank.gd")
const TwReason := preload("reason.gd")
const TwRoom := preload("room.gd")
const TwTask := preload("task.gd")

var task := TwTask.new()

var _answer: TwAnswer
var _fields := {}


## Starts a request that fills in [param answer].
func _init(schema_hash: String, job: TwTask.TwJob, options: Dictionary, answer: TwAnswer) -> void:
	_answer = answer
	if not task.start(schema_hash, job, options):
		_answer.error = TwReason.new(TwReason.Code.LOST, task.last_error)


func update() -> void:
	var notice := task.update()
	var done := false
	while notice.next():
		match notice.kind:
			TwNotices.TwKind.FIELD:
				notice.add_field(_fields)
			TwNotices.TwKind.RECORD:
				_add_record(notice.a)
				_fields = {}
			TwNotices.TwKind.CLOSED:
				_answer.error = TwReason.new(notice.a, notice.text())
			TwNotices.TwKind.DONE:
				done = true
	if done or _answer.error:
		task.close()
		answered.emit()


## Stops the request, which the next update answers.
func cancel() -> void:
	task.close()
	_answer.error = TwReason.new(TwReason.Code.LEFT, "the request was cancelled")


func _add_record(sort: int) -> void:
	var page := _answer as TwPage
	var board := _answer as TwLeaderboard
	match sort:
		TwRecord.PROGRESS:
			progressed.emit(_fields.seconds_left, _fields.range, _fields.missing)
		TwRecord.ROOM when page != null:
			page.rooms.append(_fill(TwRoom.new()))
		TwRecord.TOP:
			board.top.append(_fill(TwRank.new()))
		TwRecord.AROUND:
			board.around.append(_fill(TwRank.new()))
		_:
			_fill(_answer)


func _fill(record: Object) -> Object:
	for field: String in _fields:
		record.set(field, _fields[field])
	return record
