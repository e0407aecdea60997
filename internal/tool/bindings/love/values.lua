-- Moves Lua values from and to the library's arrays of numbers. schema.lua describes a game's types with these.

local bit = require("bit")
local ffi = require("ffi")
local new_table = require("table.new")

---@class tickwire.Codec
---@field width integer how many numbers a value has, with its slices empty
---@field read fun(v: ffi.cdata*, at: integer, into: any): any, integer refills a value, and says where the next is
---@field write fun(out: tickwire.Writer, value: any, name: string) takes nil as the zero value

local values = {}

local HALF = 2 ^ 32
local SEAT_WORDS = 8
local MAX_UPVALUES = 50 -- of the 60 that a function may have

---@class tickwire.Writer
---@field numbers ffi.cdata*
---@field count integer
---@field room integer
local Writer = {}
Writer.__index = Writer

function Writer:add(number)
  if self.count == self.room then
    local larger = ffi.new("double[?]", 2 * self.room)
    ffi.copy(larger, self.numbers, ffi.sizeof("double") * self.count)
    self.numbers, self.room = larger, 2 * self.room
  end
  self.numbers[self.count] = number
  self.count = self.count + 1
end

local writer = setmetatable({ numbers = ffi.new("double[?]", 64), count = 0, room = 64 }, Writer)

--- Returns a value as numbers, and their count. They last until the next call.
function values.pack(codec, value, name)
  writer.count = 0
  codec.write(writer, value, name)
  return writer.numbers, writer.count
end

local function expect(value, sort, name, zero)
  if value == nil then
    return zero
  elseif type(value) ~= sort then
    error(("tickwire: %s is a %s, and must be a %s"):format(name, type(value), sort), 0)
  end
  return value
end

local NONE = {}

local function truncate(items, count)
  for i = #items, count + 1, -1 do
    items[i] = nil
  end
end

values.number = {
  width = 1,
  read = function(v, at)
    return v[at], at + 1
  end,
  write = function(out, value, name)
    out:add(expect(value, "number", name, 0))
  end,
}

values.boolean = {
  width = 1,
  read = function(v, at)
    return v[at] ~= 0, at + 1
  end,
  write = function(out, value, name)
    out:add(expect(value, "boolean", name, false) and 1 or 0)
  end,
}

local int64, uint64 = ffi.typeof("int64_t"), ffi.typeof("uint64_t")

--- An integer that is tagged bigint, and has a range.
values.bigint = {
  width = 1,
  read = function(v, at, old)
    return old and tonumber(old) == v[at] and old or int64(v[at]), at + 1
  end,
  write = function(out, value, name)
    values.number.write(out, type(value) == "cdata" and tonumber(value) or value, name)
  end,
}

--- An integer of 64 bits. If it is exact it is an int64_t or uint64_t, and otherwise the nearest number.
function values.wide(unsigned, exact)
  local integer = unsigned and uint64 or int64
  return {
    width = 2,
    read = function(v, at, old)
      local low, high = v[at], v[at + 1]
      if not exact then
        return (unsigned and high % HALF or high) * HALF + low, at + 2
      end
      local value = integer(int64(high) * HALF + low)
      return old == value and old or value, at + 2 -- only a new one need be boxed
    end,
    write = function(out, value, name)
      if type(value) ~= "cdata" then
        value = expect(value, "number", name, 0)
        -- A larger number may have been rounded, and so would name another account.
        if value % 1 ~= 0 or math.abs(value) > 2 ^ 53 or unsigned and value < 0 then
          error(("tickwire: %s is %s, and must be a whole number that it can hold exactly"):format(name, value), 0)
        end
      end
      out:add(tonumber(bit.band(int64(value), HALF - 1)))
      out:add(tonumber(bit.arshift(int64(value), 32)))
    end,
  }
end

values.seats = {
  width = SEAT_WORDS,
  read = function(v, at, into)
    local seats, count = into or {}, 0
    for i = 0, SEAT_WORDS - 1 do
      local word, seat = bit.tobit(v[at + i]), 32 * i + 1
      while word ~= 0 do
        if bit.band(word, 1) == 1 then
          count = count + 1
          seats[count] = seat
        end
        word, seat = bit.rshift(word, 1), seat + 1
      end
    end
    truncate(seats, count)
    return seats, at + SEAT_WORDS
  end,
  write = function(out, value, name)
    local first = out.count
    for _ = 1, SEAT_WORDS do
      out:add(0)
    end
    for _, seat in ipairs(expect(value, "table", name, NONE)) do
      if type(seat) ~= "number" or seat % 1 ~= 0 or seat < 1 or seat > 32 * SEAT_WORDS then
        error(("tickwire: %s holds %s, which is no seat in 1..%d"):format(name, seat, 32 * SEAT_WORDS), 0)
      end
      local word = first + bit.rshift(seat - 1, 5)
      out.numbers[word] = bit.bor(out.numbers[word], bit.lshift(1, seat - 1)) % HALF
    end
  end,
}

--- Text of at most so many bytes. One that is too long keeps its length, for the library to refuse.
function values.string(limit)
  local bytes = ffi.new("uint8_t[?]", limit)
  return {
    width = 1 + limit,
    read = function(v, at)
      for i = 0, v[at] - 1 do
        bytes[i] = v[at + 1 + i]
      end
      return ffi.string(bytes, v[at]), at + 1 + limit
    end,
    write = function(out, value, name)
      value = expect(value, "string", name, "")
      out:add(#value)
      for i = 1, limit do
        out:add(value:byte(i) or 0)
      end
    end,
  }
end

local function read_items(item, v, at, into, count)
  local items = into or {}
  for i = 1, count do
    items[i], at = item.read(v, at, items[i])
  end
  truncate(items, count)
  return items, at
end

local function write_items(item, out, items, name, count)
  for i = 1, count do
    item.write(out, items[i], name)
  end
end

function values.array(length, item)
  return {
    width = length * item.width,
    read = function(v, at, into)
      return read_items(item, v, at, into, length)
    end,
    write = function(out, value, name)
      value = expect(value, "table", name, NONE)
      if #value > length then
        error(("tickwire: %s has %d items, and room for %d"):format(name, #value, length), 0)
      end
      write_items(item, out, value, name, length)
    end,
  }
end

function values.list(room, item)
  local width = 1 + room * item.width
  return {
    width = width,
    read = function(v, at, into)
      return read_items(item, v, at + 1, into, v[at]), at + width
    end,
    write = function(out, value, name)
      value = expect(value, "table", name, NONE)
      out:add(#value)
      write_items(item, out, value, name, room)
    end,
  }
end

function values.slice(item)
  return {
    width = 1,
    read = function(v, at, into)
      return read_items(item, v, at + 1, into, v[at])
    end,
    write = function(out, value, name)
      value = expect(value, "table", name, NONE)
      out:add(#value)
      write_items(item, out, value, name, #value)
    end,
  }
end

--- Returns a struct's reader as one line for each field. LuaJIT compiles that to plain loads and stores, and a
--- loop over the fields to something several times slower.
local function struct_reader(fields, new)
  local constants, lines = {}, {}
  for i, field in ipairs(fields) do
    local read = ("fields[%d][2].read"):format(i)
    if i <= MAX_UPVALUES then -- which the compiler takes as constants
      constants[i], read = ("local read%d = %s"):format(i, read), "read" .. i
    end
    lines[i] = ("into[%q], at = %s(v, at, into[%q])"):format(field[1], read, field[1])
  end
  local code = "local fields, new = ... %s return function(v, at, into) into = into or new() %s return into, at end"
  code = code:format(table.concat(constants, "\n"), table.concat(lines, "\n"))
  return assert(loadstring(code, "=struct"))(fields, new)
end

--- A table with these fields, each given as { name, codec }.
function values.struct(fields)
  local width, known = 0, {}
  for _, field in ipairs(fields) do
    width, known[field[1]] = width + field[2].width, true
  end
  -- Tables that start at their full size lie side by side in memory, and are refilled a quarter sooner.
  local function new()
    return new_table(0, #fields)
  end
  local read, zeros = struct_reader(fields, new), ffi.new("double[?]", width)
  return {
    width = width,
    read = read,
    zero = function()
      return (read(ffi.cast("const double *", zeros), 0))
    end,
    write = function(out, value, name)
      value = expect(value, "table", name, NONE)
      for key in pairs(value) do
        if not known[key] then
          error(("tickwire: %s has no field %s"):format(name, key), 0)
        end
      end
      for _, field in ipairs(fields) do
        field[2].write(out, value[field[1]], field[1])
      end
    end,
  }
end

---@class tickwire.Vec2
---@field x number
---@field y number

---@class tickwire.Vec3: tickwire.Vec2
---@field z number

---@class tickwire.Quat: tickwire.Vec3
---@field w number

local x, y, z, w = { "x", values.number }, { "y", values.number }, { "z", values.number }, { "w", values.number }
values.vec2, values.vec3 = values.struct({ x, y }), values.struct({ x, y, z })
values.quat = values.struct({ x, y, z, w })

return values
