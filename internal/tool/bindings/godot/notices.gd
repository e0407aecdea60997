extends RefCounted
## Steps through the notices in which the library answers. tickwire.h lists the kinds, each with
## its a, b and body.

enum TwKind {
	SEATED = 3,
	TOKEN = 4,
	CONFIG = 5,
	READY = 6,
	EVENT = 7,
	MESSAGE = 8,
	END = 9,
	CONNECTION = 10,
	CLOSED = 11,
	SHEET = 12,
	ANSWER = 13,
	DISCARD = 14,
	TRANSFER = 16,
	ENTER = 64,
	LEAVE = 65,
	CORRECTION = 66,
	TICKS = 67,
	LOBBY = 68,
	PEER_SEATED = 69,
	PEER_DROPPED = 70,
	DESYNC = 71,
	FIELD = 72,
	RECORD = 73,
	DONE = 74,
	PAUSED = 75,
	TOO_LARGE = 76,
}
enum TwForm { TEXT, NUMBER, SWITCH }

const _HEADER_SIZE := 16

## Whether the call failed, so that there are no notices.
var failed := false
var kind := 0
var a := 0
var b := 0
## All the notices as numbers.
var numbers := PackedFloat64Array()
## Where in [member numbers] this notice's body starts.
var at := 0

var _bytes := PackedByteArray()
var _size := 0


func _init(given: Variant) -> void:
	failed = given == null
	if not failed:
		_bytes = given
		numbers = _bytes.to_float64_array()


## Moves to the next notice, and says whether there is one.
func next() -> bool:
	var header := 8 * at + ((_size + 7) & ~7)
	if header >= _bytes.size():
		return false
	kind = _bytes.decode_u32(header)
	a = _bytes.decode_u32(header + 4)
	b = _bytes.decode_u32(header + 8)
	_size = _bytes.decode_u32(header + 12)
	at = (header + _HEADER_SIZE) >> 3
	return true


func body() -> PackedByteArray:
	return _bytes.slice(8 * at, 8 * at + _size)


func text() -> String:
	return body().get_string_from_utf8()


## Adds this field to a record. One such as "properties.map" goes in a dictionary of its own.
func add_field(record: Dictionary) -> void:
	var path := body().slice(0, a).get_string_from_utf8().split(".", true, 1)
	var written := body().slice(a).get_string_from_utf8()
	if path.size() > 1:
		record[path[0]] = record.get(path[0], {})
		record = record[path[0]]
	match b:
		TwForm.SWITCH:
			record[path[-1]] = written == "true"
		TwForm.NUMBER when written.is_valid_int() and written.length() < 19:
			record[path[-1]] = written.to_int()
		TwForm.NUMBER:
			record[path[-1]] = written.to_float()
		_:
			record[path[-1]] = written
