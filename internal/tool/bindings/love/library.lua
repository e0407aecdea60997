-- Finds and loads the game's C library. Its calls are documented in tickwire.h.

local ffi = require("ffi")

ffi.cdef([[
typedef struct tickwire_notices { const char *first, *last; } tickwire_notices;
const char *tickwire_error(void);
int32_t tickwire_open(uint32_t abi, const char *schema, uint32_t *handle);
int32_t tickwire_set(uint32_t handle, const char *name, const char *value);
int32_t tickwire_load(uint32_t handle, const void *save, uint32_t size);
int32_t tickwire_start(uint32_t handle, uint32_t task);
int32_t tickwire_update(uint32_t handle, tickwire_notices *notices);
int32_t tickwire_set_input(uint32_t handle, const double *value, uint32_t count);
int32_t tickwire_command(uint32_t handle, uint32_t type, const double *value, uint32_t count);
int32_t tickwire_send(uint32_t handle, uint32_t type, const double *value, uint32_t count);
int32_t tickwire_ask(uint32_t handle, uint32_t question, tickwire_notices *notices);
int32_t tickwire_close(uint32_t handle);
]])

local system = ({ Windows = "windows", OSX = "darwin" })[ffi.os] or "linux"
local processor = ({ x64 = "amd64", x86 = "386" })[ffi.arch] or ffi.arch
local file = ({ windows = "tickwire.dll", darwin = "libtickwire.dylib" })[system] or "libtickwire.so"
local folder = debug.getinfo(1, "S").source:match("^@(.*)[/\\]")
local path = ("%s/bin/%s-%s/%s"):format(folder, system, processor, file)

--- Returns where a file of a LÖVE game is on disk. The system cannot load a library from within a .love file or
--- a fused program, so that gets a copy in the save folder, under a name of its own for each build.
local function on_disk(files)
  local root = files.getRealDirectory(path)
  if not root then
    return path
  end
  local loose = io.open(root .. "/" .. path, "rb")
  if loose then
    loose:close()
    return root .. "/" .. path
  end
  local code = assert(files.read(path))
  local copy = love.data.encode("string", "hex", love.data.hash("md5", code)) .. "-" .. file
  local present = files.getInfo(copy)
  if not present or present.size ~= #code then
    for _, name in ipairs(files.getDirectoryItems("")) do
      if name:sub(33) == "-" .. file then
        files.remove(name) -- of an earlier build
      end
    end
    assert(files.write(copy, code))
  end
  return files.getSaveDirectory() .. "/" .. copy
end

--- LÖVE's paths are UTF-8, but on Windows ffi.load takes one to be in the system's code page. So there the library is
--- loaded by its wide path, and then found by its name.
local function load_in_love()
  local name = on_disk(love.filesystem)
  if ffi.os == "Windows" then
    ffi.cdef([[
    int MultiByteToWideChar(unsigned page, unsigned long flags, const char *text, int size, wchar_t *wide, int room);
    void *LoadLibraryW(const wchar_t *path);
    ]])
    local UTF8, wide = 65001, ffi.new("wchar_t[?]", #name + 1)
    ffi.C.MultiByteToWideChar(UTF8, 0, (name:gsub("/", "\\")), -1, wide, #name + 1)
    ffi.C.LoadLibraryW(wide)
    name = name:match("[^/\\]*$")
  end
  return ffi.load(name)
end

local loaded, library = pcall(love and load_in_love or ffi.load, path)
if not loaded then
  error(("tickwire: the library did not load: run tickwire build --lib (%s)"):format(library), 0)
end
return library
