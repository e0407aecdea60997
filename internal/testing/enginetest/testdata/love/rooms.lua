-- Makes each sort of request, and then plays lockstep on a LAN against itself: with a pause, a save and a load.
return function(tickwire, test)
  local say, await = test.say, test.await

  local function answer(request, options, on_progress)
    local result, refusal
    options.url = test.url
    request(options, function(...) result, refusal = ... end, on_progress)
    await(function() return result or refusal end)
    return result, refusal
  end

  local quick = answer(tickwire.quick, { seats = 3, properties = { ["map.name"] = "1" } })
  local player = tickwire.join({ url = test.url, room = quick.id })
  await(function() return player.world end)
  local page = answer(tickwire.list, { properties = { ["map.name"] = "1" }, limit = 5 })
  local listed = page.rooms[1]
  say("listed %d: seats=%d players=%d map=%q", #page.rooms, listed.seats, listed.players, listed.properties["map.name"])
  say("the reservation has a key: %s", quick.id ~= listed.id)
  say("not found: %s", select(2, answer(tickwire.find, { code = "ZZZZZZ" })).code)

  local matched
  local queued = answer(tickwire.queue, { seats = 2, skill = 1200.5 }, function(progress)
    matched = matched or progress.seconds_left > 0 and tickwire.queue({ url = test.url, seats = 2, skill = 1201 }, type)
  end)
  say("queued=%s", queued.queued)

  local board = answer(tickwire.leaderboard, { board = "heroes.gold", top = 1 })
  local first = board.top[1]
  say("board of %d: %d. %s %g me=%s around=%d",
    board.total, first.place, first.row.name, first.value, first.me, #board.around)
  say("%s", select(2, pcall(tickwire.join, { ulr = test.url })):match("there is no.*"))

  local function pair(save)
    local host = tickwire.host({ address = "127.0.0.1:0", mode = "lockstep", seats = 2, timeout = 60, load = save })
    await(function() return host:address() end)
    local guest = tickwire.dial({ address = host:address(), timeout = 60 })
    await(function() return host.world and guest.world end)
    return host, guest
  end
  local function where(client) return client:latest().walkers[client.seat].pos.x end

  local host, guest = pair()
  host:set_input({ move = { x = 1 } })
  await(function() return host.predicted_tick > 30 and where(host) > 0 end)
  host:set_input({})
  local stopped = host.predicted_tick
  await(function() return host.predicted_tick > stopped + 60 end)
  assert(guest:set_paused(true))
  await(function() return host.paused_by == guest.seat end)
  say("paused, among %d others", #host:members())
  local save, x, _, tick = assert(host:save()), where(host), host:hash()
  tickwire.close()

  host = pair(save)
  say("loaded: same place=%s, no earlier=%s", where(host) == x, select(2, host:hash()) >= tick)
end
