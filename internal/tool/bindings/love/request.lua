-- A request to a server, for rooms or a leaderboard.

local here = (...):match("^(.*)%.")
local Task = require(here .. ".task")
local notices = require(here .. ".notices")

---@class tickwire.Room
---@field id string the option room for a join; it may end in a seat's key, so it is not to share
---@field code string what to share, to invite others to a private room
---@field mode "server"|"lockstep"|"rollback"
---@field seats integer
---@field bots integer
---@field players integer
---@field ["private"] boolean
---@field locked boolean
---@field queued boolean
---@field properties table<string, string> which players wrote

---@class tickwire.Page
---@field rooms tickwire.Room[]
---@field next string the option after for the next page, or empty if this is the last

---@class tickwire.Progress
---@field seconds_left integer
---@field range number how far from its own skill the ticket now looks
---@field missing integer the members of its party who have yet to queue

---@class tickwire.Rank
---@field place integer
---@field value number
---@field me boolean
---@field row table<string, string|number|boolean>

---@class tickwire.Leaderboard
---@field total integer
---@field top tickwire.Rank[]
---@field around tickwire.Rank[]

---@class tickwire.Request: tickwire.Task
local Request = setmetatable({ readers = {} }, Task)
Request.__index = Request

function Request.new(callback, on_progress)
  assert(type(callback) == "function", "tickwire: a request needs a function to call with its answer")
  local request = { callback = callback, on_progress = on_progress, record = {}, rooms = {}, top = {}, around = {} }
  return setmetatable(request, Request)
end

local ROOM, PROGRESS, PAGE, TOP, AROUND, BOARD = 0, 1, 2, 3, 4, 5

Request.readers[notices.FIELD] = function(self, ...)
  notices.add_field(self.record, ...)
end

-- The answer is the last record, with those before it inside.
Request.readers[notices.RECORD] = function(self, sort)
  local record = self.record
  self.answer, self.record = record, {}
  if sort == ROOM then
    record.properties = record.properties or {}
    table.insert(self.rooms, record)
  elseif sort == PROGRESS then
    self:later(self.on_progress, record)
  elseif sort == PAGE then
    record.rooms = self.rooms
  elseif sort == TOP or sort == AROUND then
    record.row = record.row or {}
    table.insert(sort == TOP and self.top or self.around, record)
  elseif sort == BOARD then
    record.top, record.around = self.top, self.around
  end
end

local function finish(self, ...)
  self:close()
  self.callback(...)
end

Request.readers[notices.DONE] = function(self)
  self:later(finish, self, self.answer)
end

Request.readers[notices.CLOSED] = function(self, code, _, v, at, size)
  self:later(finish, self, nil, notices.reason(code, v, at, size))
end

return Request
