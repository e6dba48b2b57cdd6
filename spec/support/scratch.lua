-- Temp folders and environment changes that last for one spec.
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local uv = require("luv")

local scratch = {}

local given_root = path.resolve(assert(uv.os_tmpdir()))
local temp_root = path.resolve(assert(uv.fs_realpath(given_root)))
local cleanups = {}

--- Runs `action` when the current spec ends, after those registered later.
function scratch.defer(action)
  cleanups[#cleanups + 1] = action
end

function scratch.clean()
  while cleanups[1] do
    table.remove(cleanups)()
  end
end

--- A new folder, with `files` (relative path to content) in it.
function scratch.folder(files)
  local folder = path.slashed(assert(uv.fs_mkdtemp(temp_root .. "/spec-XXXXXX")))
  scratch.defer(function()
    fs.remove(folder)
  end)
  for name, content in pairs(files or {}) do
    assert(fs.make_folders(path.parent(folder .. "/" .. name)))
    assert(fs.write(folder .. "/" .. name, content))
  end
  return folder
end

--- Puts `replacement` in the place of a module's function. It is given the original before the arguments.
function scratch.replace(module, name, replacement)
  local original = module[name]
  scratch.defer(function()
    module[name] = original
  end)
  module[name] = function(...)
    return replacement(original, ...)
  end
end

local function set_variable(name, value)
  assert(value and uv.os_setenv(name, value) or uv.os_unsetenv(name))
end

--- Changes this process's environment; false removes a name.
function scratch.env(changes)
  for name, value in pairs(changes) do
    local old = uv.os_getenv(name, 32768)
    scratch.defer(function()
      set_variable(name, old)
    end)
    set_variable(name, value)
  end
end

--- Gives the spec a home, a temp root, a state folder and a workspace of its own, below `parent` if given.
function scratch.world(parent)
  parent = parent or scratch.folder()
  local world =
    { home = parent .. "/home", temp = parent .. "/temp", state = parent .. "/state", work = parent .. "/work" }
  for _, folder in ipairs({ world.home, world.temp, world.work }) do
    assert(fs.make_folders(folder))
  end
  -- The variables keep the system's spelling of the root, which on Windows is often a short name such as RUNNER~1.
  local temp = world.temp:find(temp_root, 1, true) == 1 and given_root .. world.temp:sub(#temp_root + 1) or world.temp
  world.temp_as_given = temp
  scratch.env({ HOME = world.home, TMPDIR = temp, TMP = temp, TEMP = temp, PINSH_HOME = world.state })
  scratch.env({ XDG_STATE_HOME = false, XDG_CACHE_HOME = false, XDG_CONFIG_HOME = false, DSH_HOME = false })
  return world
end

return scratch
