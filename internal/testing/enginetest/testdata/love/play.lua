return function(tickwire, test)
  local say, await = test.say, test.await

  local function answer(request, options)
    local room, refusal
    options.url, options.token = test.url, "Zoë"
    request(options, function(...) room, refusal = ... end)
    await(function() return room or refusal end)
    return room or error(refusal.text)
  end

  local stranger = tickwire.join({ url = test.url, token = "forged" })
  await(function() return stranger.closed end)
  say("refused %s: %s", stranger.closed.code, stranger.closed.text)

  local room = answer(tickwire.create, { private = true, properties = { map = "Москва" } })
  local found = answer(tickwire.find, { code = room.code })
  say("room private=%s map=%s found=%s", room.private, room.properties.map, found.code == room.code)

  local client = tickwire.join({ url = test.url, token = "Zoë", room = room.id, link = "far" })
  local seen = { walkers = 0, crowd = 0, left = 0, removed = 0, messages = 0 }
  local function count(what) seen[what] = seen[what] + 1 end
  client:on("ready", function() say("ready seat=%d title=%s", client.seat, client.world.config.title) end)
  client:on_enter("walkers", function(walker) seen.me, seen.walkers = walker, seen.walkers + walker.owner end)
  client:on_enter("crowd", function() count("crowd") end)
  client:on_leave("crowd", function(marcher, _, removed)
    count("left")
    seen.removed = seen.removed + (removed and marcher.health == 100 and 1 or 0)
  end)
  client:on_event("Waved", function(event, predicted) seen.predicted = predicted and event.by end)
  client:on_confirm("Waved", function(event)
    seen.confirmed = seen.confirmed or seen.predicted == event.by and event.by
  end)
  client:on_message("Chat", function(chat, from)
    count("messages")
    say("message %s from=%d", chat.text, from)
  end)
  await(function() return seen.me and seen.crowd == 3 end)
  say("entered walkers=%d crowd=%d", seen.walkers, seen.crowd)

  client:set_input({ move = { x = 1 } })
  await(function()
    local _, certain = next(client:latest().walkers)
    return seen.me.pos.x > certain.pos.x
  end)
  say("ahead of the server")

  await(function()
    client:set_input({ wave = client.predicted_tick % 60 < 30 })
    return seen.confirmed
  end)
  say("confirmed Waved by=%d", seen.confirmed)

  local _, why = client:send("Chat", { text = ("a"):rep(65) })
  say("not sent: %s", (why:gsub("^tickwire: ", "")))
  assert(client:send("Chat", { text = "Привет, 世界 🎈" }))
  await(function() return seen.messages == 1 end)

  local forget = client:on("connection", function(connected)
    if connected then
      say("connected=true seat=%d", client.seat)
    else
      say("connected=false")
      assert(client:send("Chat", { text = "still here" }))
    end
  end)
  assert(client:send("Chat", { text = "cut" }))
  await(function() return seen.messages == 2 end)
  forget()

  assert(client:command("Disperse"))
  await(function() return not next(client.world.crowd) end)
  say("left crowd=%d removed=%d", seen.left, seen.removed)

  client:on("transfer", function() seen.transferred = true end)
  assert(client:command("Travel", { room = "площадь" }))
  await(function() return seen.transferred and next(client.world.walkers) end)
  say("transferred room=%s", client.room)
  await(function() return client:stats().rtt > 0 end)
  say("stats rtt>0=%s snapshots>0=%s", client:stats().rtt > 0, client:stats().snapshots > 0)

  client:on("end", function(result) say("end %s", result.text) end)
  client:on("close", function(reason) say("closed %s", reason.code) end)
  assert(client:command("Finish"))
  await(function() return client.closed end)
end
