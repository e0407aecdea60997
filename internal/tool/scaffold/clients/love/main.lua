local tickwire = require("tickwire")

local client = tickwire.join({ url = os.getenv("TICKWIRE_URL") or "http://127.0.0.1:8080" })
love.quit = tickwire.close

love.window.setMode(600, 600)
love.window.setTitle("starter")
love.graphics.setBackgroundColor(0.06, 0.13, 0.19)
love.graphics.setNewFont(16)

local function axis(less, more)
  return (love.keyboard.isDown(more) and 1 or 0) - (love.keyboard.isDown(less) and 1 or 0)
end

function love.update()
  client:set_input({ move = { x = axis("left", "right"), y = axis("up", "down") } })
  tickwire.update()
end

function love.keypressed(key)
  if key == "return" and client.closed and client.closed.code ~= "mismatch" then
    love.event.quit("restart")
  end
end

local function disc(at, radius, colour, label)
  love.graphics.setColor(colour)
  love.graphics.circle("fill", 300 + at.x, 300 + at.y, radius)
  love.graphics.setColor(0.06, 0.13, 0.19)
  love.graphics.printf(label or "", 300 + at.x - radius, 300 + at.y - 9, 2 * radius, "center")
end

function love.draw()
  disc({ x = 0, y = 0 }, 300, { 0.11, 0.22, 0.31 })
  local world = client.world -- your puck is predicted, and the others interpolated
  if world then
    disc(world.coin, 10, { 1, 0.84, 0 })
    for _, puck in pairs(world.pucks) do
      disc(puck.pos, 20, puck.owner == client.seat and { 1, 1, 1 } or { 0.95, 0.5, 0.4 }, puck.score)
    end
  end
  local status = client.connected and "Skate to the coin with the arrow keys." or "Joining…"
  if client.closed and client.closed.code == "mismatch" then
    status = "The game has changed. Close this window, and start its new version."
  elseif client.closed then
    status = "You are not in the game. Press Enter to join again.\n" .. client.closed.text
  end
  love.graphics.setColor(1, 1, 1)
  love.graphics.printf(status, 10, 10, 580, "center")
end
