extends RefCounted
## What the client needs to know of a game: its classes and their signals, by the library's numbers.
## The generated client.gd fills it in.

const TwNotices := preload("notices.gd")
const TwTable := preload("table.gd")
const TwValue := preload("value.gd")


## A command, event or message.
class TwSort:
	var type: GDScript
	## For an event: happened, confirmed and cancelled. The others have one.
	var signals: Array[Signal]

	func read(notice: TwNotices) -> TwValue:
		var value: TwValue = type.new()
		value._read(notice.numbers, notice.at)
		return value


var types_hash: String
var world: GDScript
var input: GDScript
## The world's property that has the room's config, or empty.
var config: StringName
var tables := {}
var commands := {}
var events := {}
var messages := {}


func add_table(number: int, property: StringName, type: GDScript, signals: Array[Signal]) -> void:
	var table := TwTable.new()
	table.name = property
	table.type = type
	table.entered = signals[0]
	table.left = signals[1]
	table.corrected = signals[2]
	tables[number] = table


func add(sorts: Dictionary, number: int, type: GDScript, signals: Array[Signal]) -> void:
	var sort := TwSort.new()
	sort.type = type
	sort.signals = signals
	sorts[number] = sort


## Returns a value's number among [param sorts], or -1.
func number_of(sorts: Dictionary, value: TwValue) -> int:
	for number: int in sorts:
		var sort: TwSort = sorts[number]
		if is_instance_of(value, sort.type):
			return number
	return -1


## Reads a sheet into a world. Table 0 is the world's own fields.
func read_sheet(notice: TwNotices, into: TwValue) -> void:
	if notice.a != 0:
		var table: TwTable = tables[notice.a]
		table.read_sheet(notice, into)
	elif notice.b > 0:
		into._read(notice.numbers, notice.at + notice.b)
