local library, notices, world = require("tickwire.library"), require("tickwire.notices"), require("tickwire.world")

local WARM_UP, FRAMES = 120, 600

local LATEST, answer = 0, notices.inbox()
local sheets = { [notices.SHEET] = world.read_sheet }

local function read(crowd)
  local count, sum = 0, 0
  for _, m in pairs(crowd) do
    count, sum = count + 1, sum + m.pos.x + m.pos.y + m.heading + m.rank + m.health + (m.drummer and 1 or 0)
  end
  return count, sum
end

return function(tickwire, test)
  local client = tickwire.join({ url = test.url })
  test.await(function() return client.world and read(client.world.crowd) == client.world.config.crowd end)

  local alone = os.getenv("ALONE") and world.new()
  local times, count, total, before = {}, 0, 0, 0
  for i = 1, FRAMES do
    times[i] = 0
  end
  for frame = 1 - WARM_UP, FRAMES do
    if frame == 1 then
      collectgarbage("stop")
      before = collectgarbage("count")
    end
    local began = love.timer.getTime()
    tickwire.update()
    if alone then
      began = love.timer.getTime()
      library.tickwire_ask(client.handle, LATEST, answer.given)
      answer:each(sheets, alone)
    end
    local entities, sum = read((alone or client.world).crowd)
    local took = love.timer.getTime() - began
    times[math.max(frame, 1)], count, total = took * 1e6, entities, total + sum
    love.timer.sleep(1 / 60 - took)
  end
  local allocated = (collectgarbage("count") - before) * 1024 / FRAMES
  assert(total > 0)
  table.sort(times)
  test.say("entities=%d median=%g p99=%g allocated=%g", count, times[FRAMES / 2], times[FRAMES * 0.99], allocated)
end
