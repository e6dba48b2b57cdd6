-- The machine that gives the most hints: every program that is not pinned is a Windows one.
local strings = require("pinsh.strings")

local PINNED = strings.set("awk bash cat cut cygpath diff find grep head ls mkdir rm sed sort tail tar touch tr which")
local PRESENT = strings.set("/c /d /usr/bin/bash.exe ./src")

return function(variables)
  local function nothing() end
  local function none()
    return {}
  end
  return {
    root = "C:/payload",
    cwd = "C:/work",
    variable = function(name)
      return name == "HOME" and "/c/Users/me" or variables[name]
    end,
    locate = function(_, name)
      return PRESENT[name] and name
    end,
    is_pinned = function(_, name)
      return PINNED[name]
    end,
    is_native = function()
      return true
    end,
    powershell = function()
      return "powershell"
    end,
    resolve = nothing,
    find = none,
    other_folders = none,
  }
end
