return function(tickwire, test)
  local function text(value)
    if type(value) == "string" then
      return "x" .. love.data.encode("string", "hex", value)
    end
    return type(value) == "number" and ("%.17g"):format(value) or tostring(value):gsub("U?LL$", "")
  end

  local entities = { keepers = true, animals = true, birds = true, drones = true, notes = true, signs = true }

  local function report(path, value, keyed_by_id)
    if type(value) ~= "table" then
      return test.say("%s %s", path, (text(value)))
    end
    for key, inner in pairs(value) do
      local name = type(key) == "string" and key or text(keyed_by_id and key or key - 1)
      report(path .. "." .. name, inner, path == "world" and entities[key])
    end
  end

  local client, received = tickwire.join({ url = test.url }), 0
  client:on("ready", function()
    client:set_input({
      move = { x = 0.5, y = -7 }, aim = -math.pi / 2, lean = -0.25, slot = -1, feed = true,
      wish = tickwire.constants.Weather.SNOWY, target = 2 ^ 52 - 1, ticket = 0xFFFFFFFFFFFFFFFEULL,
      keys = { false, true },
    })
    assert(client:command("Rename", { name = "Зоя" }))
    assert(client:command("Herd", { animals = { 65537, 2 ^ 52 - 1 }, to = { x = 1.25, y = tickwire.constants.SIZE } }))
  end)
  for _, name in ipairs({ "Chat", "Receipt" }) do
    client:on_message(name, function(message)
      report("message." .. received, message)
      received = received + 1
      assert(client:send(name, message))
    end)
  end
  for _, name in ipairs({ "Bell", "Roar", "Fed", "Huddle" }) do
    client:on_event(name, function(event) report("event." .. name, event) end)
  end
  client:on("end", function(result)
    report("result", result)
    report("world", client.world)
  end)
  test.await(function() return client.closed end)
end
