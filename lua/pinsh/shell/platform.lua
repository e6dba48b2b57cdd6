-- Where the shell differs between systems. These are the answers for Linux; shell/msys has those for Windows.
local system = require("pinsh.core.system")

---@class pinsh.ShellPlatform
---@field pwd string the builtin that prints the shell's directory as the system's own programs take it
---@field advice string more lines for the tool's description
---@field folder fun(name: string): string a folder as bash would write it, in the system's form
---@field definitions fun(printed: string): string functions or aliases as bash prints them, as it can read them back
---@field setup fun(folder: pinsh.Folder, cwd: string): pinsh.ShellSetup
---@field relay fun(folder: pinsh.Folder, descriptors: integer[]): pinsh.Relay? for a shell that will need one
---@field review fun(command: string, cwd: string, variable?: (fun(name: string): string?), bash: string): pinsh.Review

---@class pinsh.ShellSetup
---@field cwd string where the process starts
---@field variables table<string, string|false> changes to its environment
---@field lines string the first that it runs

---@alias pinsh.Review fun(notices: string[], streams: pinsh.Stream[], exit_code: integer, cwd: string) adds notices

if system.platform == "win32" then
  return require("pinsh.shell.msys")
end

---@param text string
---@return string
local function unchanged(text)
  return text
end

---@type pinsh.ShellPlatform
return {
  pwd = "pwd",
  advice = "",
  folder = unchanged,
  definitions = unchanged,
  setup = function(folder, cwd)
    local tmp = folder.tmp
    return { cwd = cwd, variables = { PWD = cwd, TMPDIR = tmp, TMP = tmp, TEMP = tmp }, lines = "" }
  end,
  relay = function() end,
  review = function()
    return function() end
  end,
}
