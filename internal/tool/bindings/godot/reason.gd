class_name TickwireReason
extends RefCounted
## Why something ended, or was refused.

enum Code {
	LOST,  ## The server could not be reached, or anything else that has no code.
	LEFT,
	TIMEOUT,
	MALFORMED,
	TOO_LARGE,
	TOO_FAST,
	TOO_SLOW,
	MISMATCH,
	UNAUTHORIZED,
	ROOM_FULL,
	SERVER_FULL,
	SEAT_LOST,
	REPLACED,
	KICKED,
	ENDED,
	CRASHED,
	SHUTDOWN,
	NOT_FOUND,
	LOCKED,
	TRANSFERRED,
}

var code := Code.LOST
## More about it, which may be empty.
var text := ""


func _init(number := 0, more := "") -> void:
	code = Code.values()[number] if number < Code.size() else Code.LOST
	text = more


func _to_string() -> String:
	var label: String = Code.keys()[code]
	return label.to_lower() + (": " + text if text else "")
