function love.conf(settings)
  for _, name in ipairs({ "window", "graphics", "audio", "sound", "joystick" }) do
    settings.modules[name] = false
  end
end

-- With no window to show it in, an error must end the program.
function love.errorhandler(message)
  io.stderr:write(debug.traceback(message), "\n")
  os.exit(1)
end
