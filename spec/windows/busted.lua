-- Busted on Windows: Debian's Lua files, with luv standing in for the three C modules that they ask for.
local uv = require("luv")

-- A real Windows machine has them in the spec kit.
local kit = uv.exepath():match("^(.*)\\bin\\") .. "/lua"
local library = uv.fs_stat(kit) and kit or "Z:/usr/share/lua/5.4"
package.path = ("./?.lua;./?/init.lua;%s/?.lua;%s/?/init.lua"):format(library, library)

-- Wine's consoles start without a title, and Node aborts when it asks for an empty one.
uv.set_process_title("busted")

package.loaded["term.core"] = {
  isatty = function()
    return false
  end,
}

local function seconds()
  return uv.hrtime() / 1e9
end
package.loaded["system.core"] = { gettime = seconds, monotime = seconds }

local function attributes(path, name)
  local stat = uv.fs_stat(path)
  local found = stat and { mode = stat.type, size = stat.size }
  return found and name and found[name] or found
end

package.loaded.lfs = {
  attributes = attributes,
  symlinkattributes = attributes,
  currentdir = uv.cwd,
  chdir = uv.chdir,
  dir = function(path)
    return uv.fs_scandir_next, assert(uv.fs_scandir(path))
  end,
}

require("busted.runner")({ standalone = false })
