-- A player in a room, on a server or among peers.

local here = (...):match("^(.*)%.")
local Task = require(here .. ".task")
local library = require(here .. ".library")
local notices = require(here .. ".notices")
local schema = require(here .. ".schema")
local values = require(here .. ".values")
local world = require(here .. ".world")

---@class tickwire.Client: tickwire.Task
---@field world tickwire.World? the world to draw, as of the last update; nil until it is ready
---@field seat integer the player's, or the one that a spectator follows; 0 until there is one
---@field room string the room's ID, by which others can join it
---@field resume_token string for the option resume, after a restart of the program; keep it secret
---@field resumed boolean whether the seat was the player's before
---@field connected boolean
---@field closed tickwire.Reason? why the player's stay is over, if it is
---@field interpolated_tick number the moment at which interpolated entities are drawn
---@field predicted_tick number and that at which predicted ones are
---@field paused_by integer the seat of the peer who has paused the match, or 0
---@field private drawn tickwire.World
---@field private handlers table<string, table<string|true, function[]>>
local Client = setmetatable({}, Task)
Client.__index = Client

--- Returns the entries of one of the schema's lists by name, each with its number.
local function by_name(list)
  local named = {}
  for number, entry in pairs(list) do
    entry.number, named[entry.name] = number, entry
  end
  return named
end

local named = {
  table = by_name(schema.tables),
  command = by_name(schema.commands),
  event = by_name(schema.events),
  message = by_name(schema.messages),
  news = {},
}
local NEWS = "ready connection transfer end close lobby seated peer_seated peer_dropped desync paused too_large"
for name in NEWS:gmatch("%S+") do
  named.news[name] = true
end

local function find(sort, name)
  return named[sort][name] or error(("tickwire: the game has no %s %s"):format(sort, name), 4)
end

-- Handlers ------------------------------------------------------------------------------------------------------

--- Defines a method that adds a handler for one name of a sort, and returns a function that removes it again.
local function handler_method(method, sort)
  Client[method] = function(self, name, handler)
    find(sort, name)
    assert(type(handler) == "function", "tickwire: a handler must be a function")
    self.handlers[method] = self.handlers[method] or {}
    local list, entry = self.handlers[method][name] or {}, { handler }
    self.handlers[method][name], list[#list + 1] = list, entry
    return function()
      for i = #list, 1, -1 do
        if list[i] == entry then
          table.remove(list, i)
        end
      end
    end
  end
end

handler_method("on", "news")
handler_method("on_enter", "table")
handler_method("on_leave", "table")
handler_method("on_correction", "table")
handler_method("on_event", "event")
handler_method("on_confirm", "event")
handler_method("on_cancel", "event")
handler_method("on_message", "message")
handler_method("on_discard", "command")

---@class tickwire.Client
---@field on fun(self: tickwire.Client, name: "ready"|"transfer"|"lobby"|"seated", handler: fun()): fun()
---@field on fun(self: tickwire.Client, name: "connection", handler: fun(connected: boolean)): fun()
---@field on fun(self: tickwire.Client, name: "end", handler: fun(result: table?, name: string?)): fun()
---@field on fun(self: tickwire.Client, name: "close", handler: fun(reason: tickwire.Reason)): fun()
---@field on fun(self: tickwire.Client, name: "peer_seated"|"paused", handler: fun(seat: integer)): fun()
---@field on fun(self: tickwire.Client, name: "peer_dropped", handler: fun(seat: integer, why: tickwire.Reason)): fun()
---@field on fun(self: tickwire.Client, name: "too_large", handler: fun(text: string)): fun()
---@field on fun(self: tickwire.Client, name: "desync", handler: fun(tick: integer, at: string, replay: string)): fun()

local NONE = {}

local function handlers(self, method, name)
  return (self.handlers[method] or NONE)[name] or NONE
end

local function tell(self, method, name, ...)
  for _, entry in ipairs(handlers(self, method, name)) do
    self:later(entry[1], ...)
  end
end

--- Tells of a command, event or message, which is read only if somebody listens.
local function tell_value(self, method, sort, v, at, ...)
  if handlers(self, method, sort.name)[1] then
    tell(self, method, sort.name, sort.codec.read(v, at), ...)
  end
end

-- Notices -------------------------------------------------------------------------------------------------------

local readers = {}
Client.readers = readers

readers[notices.SEATED] = function(self, seat, resumed, v, at, size)
  self.seat, self.resumed, self.room = seat, resumed == 1, notices.text(v, at, size)
  tell(self, "on", "seated")
end

readers[notices.LOBBY] = function(self, _, _, v, at, size)
  self.room = notices.text(v, at, size)
  tell(self, "on", "lobby")
end

readers[notices.TOKEN] = function(self, _, _, v, at, size)
  self.resume_token = notices.text(v, at, size)
end

readers[notices.CONFIG] = function(self, _, _, v, at)
  self.drawn[schema.config.name] = schema.config.codec.read(v, at)
end

readers[notices.READY] = function(self)
  self.world, self.connected = self.drawn, true
  tell(self, "on", "ready")
end

readers[notices.TICKS] = function(self, _, _, v, at)
  self.interpolated_tick, self.predicted_tick = v[at], v[at + 1]
end

readers[notices.SHEET] = function(self, number, count, v, at)
  world.read_sheet(self.drawn, number, count, v, at)
end

readers[notices.ENTER] = function(self, number, _, v, at)
  local name, id = schema.tables[number].name, v[at]
  local entity = schema.tables[number].codec.zero() -- which a sheet is about to fill
  self.drawn[name][id] = entity
  tell(self, "on_enter", name, entity, id)
end

readers[notices.LEAVE] = function(self, number, removed, v, at)
  local name, id = schema.tables[number].name, v[at]
  tell(self, "on_leave", name, self.drawn[name][id], id, removed == 1)
  self.drawn[name][id] = nil
end

readers[notices.CORRECTION] = function(self, number, _, v, at)
  if number > 0 then
    tell(self, "on_correction", schema.tables[number].name, v[at], v[at + 1])
  end
end

local PREDICTED, CONFIRMED, CANCELLED = 1, 2, 3

readers[notices.EVENT] = function(self, number, status, v, at)
  if status == CONFIRMED or status == CANCELLED then
    tell_value(self, status == CONFIRMED and "on_confirm" or "on_cancel", schema.events[number], v, at)
  else
    tell_value(self, "on_event", schema.events[number], v, at, status == PREDICTED)
  end
end

readers[notices.MESSAGE] = function(self, number, from, v, at)
  tell_value(self, "on_message", schema.messages[number], v, at, from)
end

readers[notices.DISCARD] = function(self, number, _, v, at)
  tell_value(self, "on_discard", schema.commands[number], v, at)
end

readers[notices.END] = function(self, number, _, v, at)
  local sort = schema.messages[number - 1]
  tell(self, "on", "end", sort and sort.codec.read(v, at), sort and sort.name)
end

readers[notices.CONNECTION] = function(self, connected)
  self.connected = connected == 1
  tell(self, "on", "connection", self.connected)
end

readers[notices.TRANSFER] = function(self)
  tell(self, "on", "transfer")
end

readers[notices.CLOSED] = function(self, code, _, v, at, size)
  self.closed, self.connected = notices.reason(code, v, at, size), false
  tell(self, "on", "close", self.closed)
  self:later(Task.close, self)
end

readers[notices.PEER_SEATED] = function(self, seat)
  tell(self, "on", "peer_seated", seat)
end

readers[notices.PEER_DROPPED] = function(self, seat, code, v, at, size)
  tell(self, "on", "peer_dropped", seat, notices.reason(code, v, at, size))
end

readers[notices.DESYNC] = function(self, tick, text_size, v, at, size)
  local all = notices.text(v, at, size)
  tell(self, "on", "desync", tick, all:sub(1, text_size), all:sub(text_size + 1))
end

readers[notices.PAUSED] = function(self, seat)
  self.paused_by = seat
  tell(self, "on", "paused", seat)
end

readers[notices.TOO_LARGE] = function(self, _, _, v, at, size)
  tell(self, "on", "too_large", notices.text(v, at, size))
end

-- Calls ---------------------------------------------------------------------------------------------------------

local CLOSED = "tickwire: the client is closed"

function Client.new()
  local client = { seat = 0, paused_by = 0, room = "", resume_token = "", resumed = false, connected = false }
  client.interpolated_tick, client.predicted_tick, client.drawn, client.handlers = 0, 0, world.new(), {}
  return setmetatable(client, Client)
end

--- Gives up the seat. The world stays as it was last drawn, and no handler is called afterwards.
---@return true?, string? # nil and why, if a replay could not be written
function Client:close()
  self.closed, self.connected = self.closed or { code = "left", text = "" }, false
  return Task.close(self)
end

--- Sets the input that holds from now on. What is left out is zero, and what is out of range is clamped.
---@param input tickwire.Input
function Client:set_input(input)
  local numbers, count = values.pack(schema.input, input, "the input")
  if self.handle then
    library.tickwire_set_input(self.handle, numbers, count)
  end
end

local function post(self, call, sort, value)
  local numbers, count = values.pack(sort.codec, value, sort.name)
  if not self.handle then
    return nil, CLOSED
  end
  return Task.outcome(call(self.handle, sort.number, numbers, count))
end

--- Gives a command. It returns nil and why, if a field cannot hold its value or the player is in no room.
function Client:command(name, command)
  return post(self, library.tickwire_command, find("command", name), command)
end

--- Sends a message to the room's hooks, or to the other peers. It fails as a command does.
function Client:send(name, message)
  return post(self, library.tickwire_send, find("message", name), message)
end

-- Questions -----------------------------------------------------------------------------------------------------

local LATEST, STATS, MEMBERS, HASH, ADDRESS, START, PAUSE, UNPAUSE, SAVE = 0, 1, 2, 3, 4, 5, 6, 7, 8
local answer = notices.inbox()

--- Reads the answer to a question into a new table. If there is none that stays empty, and why comes second.
local function ask(self, question, answer_readers)
  if not self.handle then
    return {}, CLOSED
  end
  local into, answered, why = {}, Task.outcome(library.tickwire_ask(self.handle, question, answer.given))
  if answered then
    answer:each(answer_readers, into)
  end
  return into, why
end

local latest_readers = {
  [notices.ANSWER] = function(into, tick, complete)
    into.tick, into.complete = tick, complete == 1
  end,
  [notices.SHEET] = function(into, number, count, v, at)
    into.world = into.world or world.new()
    world.read_sheet(into.world, number, count, v, at)
  end,
}

--- Returns a copy of the newest world that is certain, its tick, and whether all of it is as of that tick.
---@return tickwire.World?, integer?, boolean?
function Client:latest()
  local latest = ask(self, LATEST, latest_readers)
  if latest.world and schema.config then
    latest.world[schema.config.name] = self.drawn[schema.config.name]
  end
  return latest.world, latest.tick, latest.complete
end

---@alias tickwire.Stat
---| "rtt" | "loss" | "bytes_down" | "bytes_up" | "interpolation_delay" | "lead" | "input_delay" | "rollbacks"
---| "corrections" | "snapshots" | "frames" | "frozen_frames" | "replayed" | "resyncs" | "desyncs" | "repairs"

local STAT_NAMES = {
  "rtt", "loss", "bytes_down", "bytes_up", "interpolation_delay", "lead", "input_delay", "rollbacks",
  "corrections", "snapshots", "frames", "frozen_frames", "replayed", "resyncs", "desyncs", "repairs",
}

local stats_readers = {
  [notices.ANSWER] = function(into, _, _, v, at)
    for i, name in ipairs(STAT_NAMES) do
      into[name] = v[at + i - 1]
    end
  end,
}

--- Returns how the client is doing, with times in milliseconds. They are all zero while it is in no room.
---@return table<tickwire.Stat, number>
function Client:stats()
  local stats = ask(self, STATS, stats_readers)
  for _, name in ipairs(STAT_NAMES) do
    stats[name] = stats[name] or 0
  end
  return stats
end

local member_readers = {
  [notices.FIELD] = function(into, ...)
    into.next = into.next or {}
    notices.add_field(into.next, ...)
  end,
  [notices.RECORD] = function(into)
    into[#into + 1], into.next = into.next, nil
  end,
}

--- Returns the other peers, in the order in which they came.
---@return { seat: integer, spectator: boolean, direct: boolean }[]
function Client:members()
  return (ask(self, MEMBERS, member_readers))
end

local text_readers = {
  [notices.ANSWER] = function(into, a, _, v, at, size)
    into.a, into.text = a, notices.text(v, at, size)
  end,
}

--- Returns a hash of a peer's state, and the tick that it is of. Peers that agree have equal hashes.
---@return string?, integer?
function Client:hash()
  local hash = ask(self, HASH, text_readers)
  return hash.text, hash.a
end

--- Returns the address at which a host listens.
---@return string?
function Client:address()
  return ask(self, ADDRESS, text_readers).text
end

--- Starts a match between peers with those who are there, if this player has been in the room longest.
function Client:start()
  ask(self, START, NONE)
end

--- Pauses a match between peers for everyone, or lets it go on. Keep calling tickwire.update meanwhile.
---@return true?, string?
function Client:set_paused(paused)
  local _, why = ask(self, paused and PAUSE or UNPAUSE, NONE)
  return not why or nil, why
end

--- Returns a match between peers as of its last certain tick, for the option load.
---@return string?, string?
function Client:save()
  local save, why = ask(self, SAVE, text_readers)
  return save.text, why
end

return Client
