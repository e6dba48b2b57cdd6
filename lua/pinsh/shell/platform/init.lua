-- Where the shell differs between systems. posix/ and windows/ each implement this interface.
local system = require("pinsh.core.system")

---@class pinsh.ShellPlatform
---@field pwd string the builtin that prints the shell's directory as the system's own programs take it
---@field advice string more lines for the tool's description
---@field folder fun(name: string): string a folder as bash would write it, in the system's form
---@field definitions fun(printed: string): string functions or aliases as bash prints them, as it can read them back
---@field setup fun(folder: { path: string, tmp: string }, cwd: string, terminal: boolean): pinsh.ShellSetup
---@field relay fun(folder: pinsh.Folder, descriptors: integer[]): pinsh.Relay? for a shell that will need one
---@field ask_to_end pinsh.AskToEnd
---@field on_stop string the shell's trap on VTALRM: the user's traps run, and the next command does not
---@field idle_read_options string for the `read` that waits for a call, each after a space
---@field terminal { lag_ms: integer, is_sure: boolean } how late output may be; whether each wait for input shows

---It does not wait for the processes. It may give a function to call while they are waited for.
---@alias pinsh.AskToEnd
---| async fun(child: pinsh.core.Process, bash: string, pids: integer[], list: function, may_inject: boolean): function?

---@class pinsh.ShellSetup
---@field cwd string where the process starts
---@field variables table<string, string|false> changes to its environment
---@field lines string the first that it runs

if system.platform == "win32" then
  return require("pinsh.shell.platform.windows")
end
return require("pinsh.shell.platform.posix")
