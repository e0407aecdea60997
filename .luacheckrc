std = "luajit+love"
include_files = { "examples/**/*.lua", "internal/**/*.lua" }
exclude_files = { "**/node_modules/**" }
files["examples/chat"] = { std = "max" }
