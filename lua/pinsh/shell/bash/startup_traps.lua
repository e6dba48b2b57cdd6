-- The traps that `shell.startup` set. A call's own last only for that call, so these are set again before each one, and
-- the trap on EXIT is kept for the session's end.
local fs = require("pinsh.fs")
local quote = require("pinsh.shell.quote")
local syntax = require("pinsh.shell.syntax")

local startup_traps = {}

-- Each command has a redirection of its own, or what a DEBUG trap prints would get into the files.
local RECORD = [[
\builtin trap -p ERR DEBUG RETURN >|@traps; \builtin trap -p EXIT >|@exit-trap; \builtin printf %s "$-" >|@flags
\builtin trap - EXIT ERR DEBUG RETURN; \builtin set +ET]]

---@class pinsh.StartupTraps
---@field code? string sets the traps on ERR, DEBUG and RETURN, with -E and -T
---@field on_exit? string

---@param folder pinsh.Folder
---@return string code for after the startup, which writes its traps down and takes them away
function startup_traps.record(folder)
  return (RECORD:gsub("@([%l-]+)", function(name)
    return quote(folder.path .. "/startup." .. name)
  end))
end

---@param folder pinsh.Folder
---@param name string
---@return { action: string, signal: string }[]
local function listed_in(folder, name)
  local traps = {}
  for _, command in ipairs(syntax.read(fs.read(folder.path .. "/startup." .. name) or "").commands) do
    local _, action, signal = table.unpack(command.arguments)
    if signal and action.text ~= "-" then -- how POSIX mode prints none
      table.insert(traps, { action = action.text, signal = signal.text })
    end
  end
  return traps
end

---@param folder pinsh.Folder
---@return pinsh.StartupTraps
function startup_traps.read(folder)
  local flags = (fs.read(folder.path .. "/startup.flags") or ""):gsub("[^ET]", "")
  local lines = { flags ~= "" and "\\builtin set -" .. flags or nil }
  for _, trap in ipairs(listed_in(folder, "traps")) do
    table.insert(lines, ("\\builtin trap -- %s %s"):format(quote(trap.action), trap.signal))
  end
  local on_exit = listed_in(folder, "exit-trap")[1]
  return { code = lines[1] and table.concat(lines, "\n"), on_exit = on_exit and on_exit.action }
end

return startup_traps
