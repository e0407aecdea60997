-- Reads the notices in which the library answers. tickwire.h lists the kinds, each with its a, b and body.

local ffi = require("ffi")

local notices = {
  SEATED = 3,
  TOKEN = 4,
  CONFIG = 5,
  READY = 6,
  EVENT = 7,
  MESSAGE = 8,
  END = 9,
  CONNECTION = 10,
  CLOSED = 11,
  SHEET = 12,
  ANSWER = 13,
  DISCARD = 14,
  TRANSFER = 16,
  ENTER = 64,
  LEAVE = 65,
  CORRECTION = 66,
  TICKS = 67,
  LOBBY = 68,
  PEER_SEATED = 69,
  PEER_DROPPED = 70,
  DESYNC = 71,
  FIELD = 72,
  RECORD = 73,
  DONE = 74,
  PAUSED = 75,
  TOO_LARGE = 76,
}

--- Where the library says that some notices are. They are reached by index from pointers that are made only when they
--- move, as LuaJIT allocates for each new pointer.
---@class tickwire.Inbox
---@field given ffi.cdata* to pass to the library
local Inbox = {}
Inbox.__index = Inbox

local HEADER, POINTER = 2, ffi.sizeof("void *") / 4 -- sizes, in numbers and in words

function notices.inbox()
  local given = ffi.new("tickwire_notices[1]")
  return setmetatable({ given = given, address = ffi.cast("uint32_t *", given) }, Inbox)
end

--- Calls readers[kind](target, a, b, v, at, size) for each notice that has a reader. Its body starts at v[at].
function Inbox:each(readers, target)
  local address = self.address
  if self.low ~= address[0] or self.high ~= address[POINTER - 1] then
    self.low, self.high = address[0], address[POINTER - 1]
    self.words = ffi.cast("const uint32_t *", self.given[0].first)
    self.numbers = ffi.cast("const double *", self.given[0].first)
  end
  local words, at, count = self.words, 0, (address[POINTER] - address[0]) % 2 ^ 32 / 8
  while at < count do
    local reader, size = readers[words[2 * at]], words[2 * at + 3]
    if reader then
      reader(target, words[2 * at + 1], words[2 * at + 2], self.numbers, at + HEADER, size)
    end
    at = at + HEADER + math.ceil(size / 8)
  end
end

function notices.text(v, at, size)
  return ffi.string(v + at, size)
end

---@alias tickwire.Code
---| "lost" | "left" | "timeout" | "malformed" | "too_large" | "too_fast" | "too_slow" | "mismatch"
---| "unauthorized" | "room_full" | "server_full" | "seat_lost" | "replaced" | "kicked" | "ended"
---| "crashed" | "shutdown" | "not_found" | "locked" | "transferred"

local CODES = {
  [0] = "lost", "left", "timeout", "malformed", "too_large", "too_fast", "too_slow", "mismatch",
  "unauthorized", "room_full", "server_full", "seat_lost", "replaced", "kicked", "ended",
  "crashed", "shutdown", "not_found", "locked", "transferred",
}

---@class tickwire.Reason why something ended, or was refused
---@field code tickwire.Code
---@field text string more about it, which may be empty

---@return tickwire.Reason
function notices.reason(code, v, at, size)
  return { code = CODES[code] or "lost", text = notices.text(v, at, size) }
end

local NUMBER, SWITCH = 1, 2

--- Adds a field to a record. One such as "properties.map" goes in a table of its own.
function notices.add_field(record, name_size, form, v, at, size)
  local text = notices.text(v, at, size)
  local name, value = text:sub(1, name_size), text:sub(name_size + 1)
  local group, key = name:match("^(.-)%.(.*)$")
  if group then
    record[group] = record[group] or {}
    record, name = record[group], key
  end
  if form == SWITCH then
    record[name] = value == "true"
  else
    record[name] = form == NUMBER and tonumber(value) or value
  end
end

return notices
