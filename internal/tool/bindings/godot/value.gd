extends RefCounted
## An entity, input, command, event, message or config. The classes of game.gd extend this, and
## move their fields from and to the library's numbers. See "Values" in tickwire.h.

const TickwireWriter := preload("writer.gd")


## Refills the fields, and returns where the next value starts.
func _read(_v: PackedFloat64Array, _at: int) -> int:
	return _at


func _write(_out: TickwireWriter) -> void:
	pass


## Gives each array of a fixed length its items.
func _read_zeros(width: int) -> void:
	var zeros := PackedFloat64Array()
	zeros.resize(width)
	zeros.fill(0)
	_read(zeros, 0)


static func _read_text(v: PackedFloat64Array, at: int) -> String:
	var bytes := PackedByteArray(Array(v.slice(at + 1, at + 1 + int(v[at]))))
	return bytes.get_string_from_utf8()


static func _read_seats(v: PackedFloat64Array, at: int) -> Array[int]:
	var seats: Array[int] = []
	for i in TickwireWriter.SEAT_WORDS:
		var word := int(v[at + i])
		var seat := 32 * i + 1
		while word != 0:
			if word & 1:
				seats.append(seat)
			word >>= 1
			seat += 1
	return seats
