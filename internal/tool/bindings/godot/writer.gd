extends RefCounted
## Collects the numbers of a value. Text or a list that is too long keeps its length, for the
## library to refuse by the field's name.

const SEAT_WORDS := 8

var numbers := PackedFloat64Array()
## What is wrong with the value that its numbers cannot show, or empty.
var fault := ""


func number(value: float) -> void:
	numbers.append(value)


func wide(value: int) -> void:
	numbers.append_array([value & 0xFFFFFFFF, value >> 32])


func vec2(value: Vector2) -> void:
	numbers.append_array([value.x, value.y])


func vec3(value: Vector3) -> void:
	numbers.append_array([value.x, value.y, value.z])


func quat(value: Quaternion) -> void:
	numbers.append_array([value.x, value.y, value.z, value.w])


func text(value: String, room: int) -> void:
	var bytes := value.to_utf8_buffer()
	number(bytes.size())
	numbers.append_array(Array(bytes.slice(0, room)))
	pad(room - bytes.size())


func seats(value: Array, field: String) -> void:
	var first := numbers.size()
	pad(SEAT_WORDS)
	for seat: int in value:
		if seat < 1 or seat > 32 * SEAT_WORDS:
			fault = "%s holds %d, which is no seat in 1..%d" % [field, seat, 32 * SEAT_WORDS]
			return
		var word := first + ((seat - 1) >> 5)
		numbers[word] = int(numbers[word]) | (1 << ((seat - 1) & 31))


## Starts an array of a fixed length, and returns the items to write.
func array(items: Array, room: int, field: String) -> Array:
	if items.size() > room:
		fault = "%s has %d items, and room for %d" % [field, items.size(), room]
	return items.slice(0, room)


## Starts a list, and returns the items to write.
func list(items: Array, room: int) -> Array:
	number(items.size())
	return items.slice(0, room)


## Adds so many zeros, if that is more than none.
func pad(count: int) -> void:
	for _i in count:
		numbers.append(0)
