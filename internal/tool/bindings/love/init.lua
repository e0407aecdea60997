-- Tickwire's client for LÖVE, and for any other program with LuaJIT. tickwire gen writes this folder.
--
--   local tickwire = require("tickwire")
--   local client = tickwire.join({ url = "http://localhost:8080" })
--   function love.update() client:set_input(read_controls()); tickwire.update() end
--   function love.draw() if client.world then draw(client.world) end end
--   love.quit = tickwire.close
--
-- Nothing here waits for the network. Handlers and callbacks are called from within tickwire.update.

local here = (...):gsub("%.init$", "")
local Client = require(here .. ".client")
local Request = require(here .. ".request")
local Task = require(here .. ".task")

--- The options of every task. tickwire.h says which each reads.
---@class tickwire.Options
---@field url? string the game's base URL
---@field token? string for the server's Auth hook
---@field room? string
---@field code? string a private room's
---@field resume? string a client's resume_token
---@field transport? "ws"|"udp"|"webtransport"
---@field link? string a bad network to simulate, such as "far"
---@field thin? boolean only interpolate
---@field spectate? boolean
---@field follow? integer the seat that a spectator follows
---@field bot? boolean let the game's bot play
---@field load? string what a peer's save gave, to start the match from
---@field mode? "server"|"lockstep"|"rollback"
---@field seats? integer
---@field bots? integer
---@field properties? table<string, string>
---@field [string] string|number|boolean|table

local tickwire = {}

--- The game's enums and exported constants.
tickwire.constants = require(here .. ".schema").constants

--- Receives, predicts and sends for every client and request. Call it on every frame, on loading screens too.
tickwire.update = Task.update_all

--- Closes them all, so that servers free the seats at once. Call it when the program ends.
tickwire.close = Task.close_all

local function player(job)
  return function(options)
    return (Task.launch(Client.new(), job, options))
  end
end

local function request(job)
  return function(options, callback, on_progress)
    return (Task.launch(Request.new(callback, on_progress), job, options))
  end
end

---@alias tickwire.Join fun(options: tickwire.Options): tickwire.Client
---@alias tickwire.RoomCallback fun(room: tickwire.Room?, refusal: tickwire.Reason?)
---@alias tickwire.RoomRequest fun(options: tickwire.Options, callback: tickwire.RoomCallback): tickwire.Request

---@type tickwire.Join plays in a server's room
tickwire.join = player(0)
---@type tickwire.Join plays between peers who meet through a server
tickwire.join_peers = player(1)
---@type tickwire.Join opens a match between peers on a LAN, at the option address, and plays in it
tickwire.host = player(2)
---@type tickwire.Join plays in such a match
tickwire.dial = player(3)

---@type tickwire.RoomRequest reserves a seat in any public room with these settings
tickwire.quick = request(4)
---@type tickwire.RoomRequest makes a room, and reserves a seat in it
tickwire.create = request(5)
---@type tickwire.RoomRequest finds the room with the option code
tickwire.find = request(6)
---@type fun(o: tickwire.Options, f: tickwire.RoomCallback, on_progress?: fun(p: tickwire.Progress)): tickwire.Request
tickwire.queue = request(7)
---@type fun(o: tickwire.Options, f: fun(page: tickwire.Page?, refusal: tickwire.Reason?)): tickwire.Request
tickwire.list = request(8)
---@type fun(o: tickwire.Options, f: fun(board: tickwire.Leaderboard?, refusal: tickwire.Reason?)): tickwire.Request
tickwire.leaderboard = request(9)

return tickwire
