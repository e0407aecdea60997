-- What a client and a request have in common: a handle, its options, and the callbacks that are due.

local here = (...):match("^(.*)%.")
local ffi = require("ffi")
local library = require(here .. ".library")
local notices = require(here .. ".notices")
local schema = require(here .. ".schema")

local ABI, OK = 1, 0

---@class tickwire.Task
---@field protected handle integer? nil once it is closed
---@field protected readers table<integer, function> by the kind of notice
---@field private inbox tickwire.Inbox
---@field private due table[] each a function and its arguments
local Task = {}
Task.__index = Task

--- The tasks that have a handle, oldest first.
local open = {}

--- Returns true for a call that worked, and otherwise nil and why not.
---@return true?, string?
function Task.outcome(status)
  if status == OK then
    return true
  end
  return nil, "tickwire: " .. ffi.string(library.tickwire_error())
end

local function set_option(handle, name, value)
  if name == "load" then
    return assert(Task.outcome(library.tickwire_load(handle, value, #value)))
  elseif type(value) == "table" then
    for key, inner in pairs(value) do
      set_option(handle, name .. "." .. key, inner)
    end
    return
  end
  local text = type(value) == "number" and ("%.17g"):format(value) or tostring(value)
  if type(value) == "cdata" then
    text = text:gsub("U?LL$", "")
  end
  if (name .. text):find("\0", 1, true) then
    error(("tickwire: the option %s cannot hold a zero byte"):format(name), 0)
  end
  assert(Task.outcome(library.tickwire_set(handle, name, text)))
end

--- Gives a new client or request its handle, and starts it. A mistake in the options is raised.
function Task.launch(self, job, options)
  local handle = ffi.new("uint32_t[1]")
  assert(Task.outcome(library.tickwire_open(ABI, schema.hash, handle)))
  local started, problem = pcall(function()
    for name, value in pairs(options or {}) do
      set_option(handle[0], name, value)
    end
    assert(Task.outcome(library.tickwire_start(handle[0], job)))
  end)
  if not started then
    library.tickwire_close(handle[0])
    error(problem, 3)
  end
  self.handle, self.due, self.inbox = handle[0], {}, notices.inbox()
  open[#open + 1] = self
  return self
end

--- Changes an option that allows it: token, prediction, smoothing or rewind.
---@param name "token"|"prediction"|"smoothing"|"rewind"
---@param value string|boolean
function Task:set(name, value)
  if self.handle then
    set_option(self.handle, name, value)
  end
end

--- Has a function called, unless it is nil, once all of a frame's notices have been read.
---@protected
function Task:later(callback, ...)
  if callback then
    self.due[#self.due + 1] = { callback, select("#", ...), ... }
  end
end

--- Gives up the seat or cancels the request. No callback is called afterwards.
---@return true?, string? # nil and why, if a replay could not be written
function Task:close()
  local handle = self.handle
  self.handle, self.due = nil, {}
  return Task.outcome(handle and library.tickwire_close(handle) or OK)
end

local function update(task)
  -- The only failure is a panic, of which the next update tells.
  if library.tickwire_update(task.handle, task.inbox.given) == OK then
    task.inbox:each(task.readers, task)
  end
  -- One at a time, so that an error in one callback loses none of the others.
  while task.due[1] do
    local call = table.remove(task.due, 1)
    call[1](unpack(call, 3, 2 + call[2]))
  end
end

function Task.update_all()
  for i = #open, 1, -1 do
    if not open[i].handle then
      table.remove(open, i)
    end
  end
  for _, task in ipairs(open) do
    if task.handle then
      update(task)
    end
  end
end

function Task.close_all()
  for _, task in ipairs(open) do
    task:close()
  end
end

return Task
