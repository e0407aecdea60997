extends RefCounted
## One handle of the game's C library: a stay in a room, or a request. tickwire.h has the calls.
##
## The addon's scripts preload each other and use no class names, as Godot knows none of those
## before a project's first import. The prefix Tw keeps clear of a project's own classes.

enum TwJob { JOIN, JOIN_PEERS, HOST, DIAL, QUICK, CREATE, FIND, QUEUE, LIST, LEADERBOARD }
enum TwQuestion { LATEST, STATS, MEMBERS, HASH, ADDRESS, START, PAUSE, UNPAUSE, SAVE }

const TwNotices := preload("notices.gd")

const _ABI := 1
const _SINGLETON := &"TickwireLibrary"
const _EXTENSION := "res://addons/tickwire/tickwire.gdextension"
## What each status of the library is in Godot.
const _ERRORS: Array[Error] = [OK, ERR_UNAVAILABLE, ERR_INVALID_PARAMETER, ERR_UNAVAILABLE, ERR_BUG]

## Why the last call failed.
var last_error := ""

var _handle := 0


## Starts a job, and says whether that worked. It fails only by a mistake, which it also logs.
func start(schema_hash: String, job: TwJob, options: Dictionary) -> bool:
	if not Engine.has_singleton(_SINGLETON):  # only an import lists a project's extensions
		GDExtensionManager.load_extension(_EXTENSION)
	if not Engine.has_singleton(_SINGLETON):
		last_error = "the library did not load: run tickwire build --lib"
	else:
		_handle = _library().call(&"open", _ABI, _c_string(schema_hash))
		if _handle == 0:
			_note_error()
		elif _set_options("", options) and invoke(&"start", [job]) == OK:
			return true
	push_error("tickwire: " + last_error)
	var why := last_error
	close()
	last_error = why
	return false


## Sets an option, and says whether that worked.
func set_option(option: String, value: Variant) -> bool:
	if value is Dictionary:
		return _set_options(option + ".", value)
	if option == "load" and value is PackedByteArray:
		return invoke(&"load", [value]) == OK
	var text := var_to_str(value) if value is float else str(value)  # str rounds
	return value == null or invoke(&"set_option", [_c_string(option), _c_string(text)]) == OK


## Makes one of the calls that take the handle and return a status.
func invoke(method: StringName, arguments: Array) -> Error:
	if not _is_open():
		return ERR_UNAVAILABLE
	var status: int = _library().callv(method, [_handle] + arguments)
	if status != 0:
		_note_error()
	return _ERRORS[status]


## Returns what has happened. The only failure is a panic, of which the next update tells.
func update() -> TwNotices:
	return _notices(_library().call(&"update", _handle) if _is_open() else null)


## Returns the answer to a question.
func ask(question: TwQuestion) -> TwNotices:
	return _notices(_library().call(&"ask", _handle, question) if _is_open() else null)


## Gives up the seat or cancels the request. It fails if a replay could not be written.
func close() -> Error:
	var outcome := invoke(&"close", []) if _handle != 0 else OK
	_handle = 0
	return outcome


func _set_options(prefix: String, options: Dictionary) -> bool:
	for key: Variant in options:
		if not set_option(prefix + str(key), options[key]):
			return false
	return true


func _is_open() -> bool:
	if _handle != 0 and Engine.has_singleton(_SINGLETON):
		return true
	last_error = "the player is in no room"
	return false


func _notices(bytes: Variant) -> TwNotices:
	if bytes == null and _is_open():
		_note_error()
	return TwNotices.new(bytes)


func _note_error() -> void:
	var text: PackedByteArray = _library().call(&"error")
	last_error = text.get_string_from_utf8()


## It is looked up each time, as an editor that loads the extension again has a new one.
static func _library() -> Object:
	return Engine.get_singleton(_SINGLETON)


static func _c_string(text: String) -> PackedByteArray:
	return text.to_utf8_buffer() + PackedByteArray([0])
