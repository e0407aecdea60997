extends RefCounted
## Keeps one of a world's dictionaries in step with the library's sheets. An entity keeps its object
## for as long as it is in the world.

const TwNotices := preload("notices.gd")
const TwValue := preload("value.gd")

## The world's property.
var name: StringName
var type: GDScript
var entered: Signal
var left: Signal
var corrected: Signal
## The entities that have been signalled as entering and not yet as leaving, by ID.
var announced := {}


func read_sheet(notice: TwNotices, world: TwValue) -> void:
	var entities: Dictionary = world.get(name)
	var numbers := notice.numbers
	var at := notice.at + notice.b
	for i in range(notice.at, at):
		var id := int(numbers[i])
		var entity: TwValue = entities.get(id)
		if entity == null:
			entity = type.new()
			entities[id] = entity
		at = entity._read(numbers, at)
