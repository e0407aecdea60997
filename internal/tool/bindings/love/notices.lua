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

local header, doubles = ffi.typeof("const tickwire_notice *"), ffi.typeof("const double *")

--- Calls readers[kind](target, a, b, body, size) for each notice that has a reader. The body is numbers.
function notices.each(given, readers, target)
  local at, last = given.first, given.last
  while at < last do
    local notice = ffi.cast(header, at)
    local reader = readers[notice.kind]
    if reader then
      reader(target, notice.a, notice.b, ffi.cast(doubles, notice + 1), notice.size)
    end
    at = at + ffi.sizeof("tickwire_notice") + math.ceil(notice.size / 8) * 8
  end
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
function notices.reason(code, body, size)
  return { code = CODES[code] or "lost", text = ffi.string(body, size) }
end

local NUMBER, SWITCH = 1, 2

--- Adds a field to a record. One such as "properties.map" goes in a table of its own.
function notices.add_field(record, name_size, form, body, size)
  local text = ffi.string(body, size)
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
