-- Runs a scenario as a coroutine, which goes on after each frame's update.

local tickwire = require("tickwire")
io.stdout:setvbuf("line")

local test = { url = os.getenv("TICKWIRE_URL") }

function test.say(format, ...)
  print("> " .. format:format(...))
end

function test.await(condition)
  while not condition() do
    coroutine.yield()
  end
end

local scenario = coroutine.create(require(os.getenv("SCENARIO")))

function love.run()
  return function()
    tickwire.update()
    local ok, problem = coroutine.resume(scenario, tickwire, test)
    assert(ok, debug.traceback(scenario, problem))
    if coroutine.status(scenario) == "dead" then
      tickwire.close()
      return 0
    end
    love.timer.sleep(1 / 120)
  end
end
