class_name TickwireStats
extends RefCounted
## How a client is doing, as in Go's client.Stats. Times are in milliseconds.

## In the library's order.
const _NAMES: Array[StringName] = [
	&"rtt",
	&"loss",
	&"bytes_down",
	&"bytes_up",
	&"interpolation_delay",
	&"lead",
	&"input_delay",
	&"rollbacks",
	&"corrections",
	&"snapshots",
	&"frames",
	&"frozen_frames",
	&"replayed",
	&"resyncs",
	&"desyncs",
	&"repairs",
]

var rtt := 0.0
var loss := 0.0
var bytes_down := 0.0
var bytes_up := 0.0
var interpolation_delay := 0.0
var lead := 0.0
var input_delay := 0.0
var rollbacks := 0
var corrections := 0
var snapshots := 0
var frames := 0
var frozen_frames := 0
var replayed := 0
var resyncs := 0
var desyncs := 0
var repairs := 0


func _read(numbers: PackedFloat64Array, at: int) -> void:
	for i in _NAMES.size():
		set(_NAMES[i], numbers[at + i])
