-- Keeps a world of Lua tables in step with the library's sheets. An entity keeps its table for as long as it is
-- in the world, so a steady frame allocates nothing, and a game may hang its own things on it.

local here = (...):match("^(.*)%.")
local schema = require(here .. ".schema")

local world = {}

---@return tickwire.World
function world.new()
  local new = {}
  for _, sort in pairs(schema.tables) do
    new[sort.name] = {}
  end
  return new
end

--- Reads one table's sheet. Table 0 is the world's own fields.
function world.read_sheet(into, number, count, v, at)
  if number == 0 then
    if count > 0 then
      schema.world.read(v, at + count, into)
    end
    return
  end
  local sort = schema.tables[number]
  local entities, read, width = into[sort.name], sort.codec.read, sort.codec.width
  for i = 0, count - 1 do
    local id = v[at + i]
    entities[id] = read(v, at + count + i * width, entities[id])
  end
end

return world
