-- Plays five seconds of a rollback match, and ends it.
return function(tickwire, test)
  local client = tickwire.join_peers({ url = test.url, seats = 2, timeout = 60, link = "far" })
  client:on("desync", function(tick, what) test.say("desync at %d: %s", tick, what) end)
  client:on("end", function(result)
    local hash, tick = client:hash()
    test.say("end %s", result.text)
    test.say("tick=%d hash=%s", tick, hash)
    test.say(client:stats().rollbacks > 0 and #client:members() <= 1 and "rolled back" or "never rolled back")
  end)
  test.await(function()
    client:set_input({ move = { x = math.sin(client.predicted_tick / 9), y = -1 } })
    return client.predicted_tick > 300 or client.closed
  end)
  assert(client:command("Finish"))
  test.await(function() return client.closed end)
end
