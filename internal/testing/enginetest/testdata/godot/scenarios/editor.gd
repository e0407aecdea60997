@tool
extends "scenario.gd"
## Runs in the editor, with a client of its own in the room that each game joins.

const EXTENSION := "res://addons/tickwire/tickwire.gdextension"

var client: Client


func run() -> void:
	OS.set_environment("SCENARIO", "visit")
	client = new_client()
	client.join()
	await client.world_ready
	EditorInterface.play_main_scene()
	await until(func() -> bool: return client.world.walkers.size() == 2)
	EditorInterface.stop_playing_scene()
	say("played and stopped")
	await reload()

	await echo("replace")
	await reload()
	EditorInterface.play_main_scene()
	await until(func() -> bool: return not EditorInterface.is_playing_scene())
	client.join()
	await client.world_ready
	say("joined again")
	await help_is_built()


## A new editor builds its help on a thread, and crashes if it quits before that has reported (godotengine/godot 111048).
func help_is_built() -> void:
	var version := Engine.get_version_info()
	var file := "editor_doc_cache-%d.%d.res" % [version.major, version.minor]
	var path := EditorInterface.get_editor_paths().get_cache_dir().path_join(file)
	await until(func() -> bool: return FileAccess.file_exists(path))
	await get_tree().create_timer(2).timeout


func reload() -> void:
	GDExtensionManager.unload_extension(EXTENSION)
	var gone := not ClassDB.class_exists(&"TickwireLibrary") and not Engine.has_singleton(&"TickwireLibrary")
	await get_tree().process_frame
	GDExtensionManager.load_extension(EXTENSION)
	say("unloaded=%s, and then %s", [gone, await echo("still here")])


func echo(text: String) -> String:
	client.send(Types.TwChat.new(text))
	var heard: Array = await client.chat_received
	return heard[0].text
