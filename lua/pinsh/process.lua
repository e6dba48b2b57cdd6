-- Runs a program to its end, within a deadline and an output cap, and leaves none of its tree behind.
local async = require("pinsh.async")
local core = require("pinsh.core.process")
local env = require("pinsh.env")
local system = require("pinsh.core.system")

local process = {}

---@class pinsh.RunOptions
---@field argv string[] the program by absolute path, and its arguments
---@field env? table<string, string> by default the engine's
---@field cwd? string
---@field command_line? string Windows only: used as written instead of quoting argv
---@field stdin? string
---@field timeout_ms? integer
---@field max_bytes? integer per stream; 1 MiB by default
---@field cancel? pinsh.Event
---@field grace_ms? integer keeps stdin open; to stop the program, closes it and waits this long before the kill

---@class pinsh.RunResult
---@field stdout string raw bytes
---@field stderr string
---@field code? integer absent when the program was stopped
---@field stopped? "timeout"|"flood"|"cancelled"

---@async
---@param options pinsh.RunOptions
---@return pinsh.RunResult? result nil when the program did not start
---@return string? problem
---@return string? code such as ENOENT
function process.run(options)
  local result, ended = {}, async.event()
  local function collect(blocks)
    local room = options.max_bytes or (1 << 20)
    return function(block)
      blocks[#blocks + 1] = block:sub(1, math.max(room, 0))
      room = room - #block
      if room < 0 then
        result.stopped = "flood"
        ended:fire()
      end
    end
  end
  local stdout, stderr = {}, {}
  local child <close>, problem, code = core.start({
    argv = options.argv,
    env = env.lines(options.env or env.with()),
    cwd = options.cwd,
    command_line = options.command_line,
    stdout = collect(stdout),
    stderr = collect(stderr),
    on_exit = function(exit_code)
      result.code = exit_code
      ended:fire()
    end,
  })
  if not child then
    return nil, problem, code
  end
  if options.stdin then
    child:write(options.stdin)
  end
  if not options.grace_ms then
    child:end_input()
  end
  if not ended:wait(options.timeout_ms, options.cancel) then
    result.stopped = options.cancel and options.cancel.fired and "cancelled" or "timeout"
    if options.grace_ms then
      child:end_input()
      ended:wait(options.grace_ms)
    end
  end
  result.stdout, result.stderr = table.concat(stdout), table.concat(stderr)
  return result
end

---Only cmd.exe can run a batch file. Each word reaches it in a variable, whose value it does not expand again.
---@param launch pinsh.RunOptions with its `env`
---@return pinsh.RunOptions launch changed to go through cmd.exe, if its program is a batch file
function process.allowing_batch_file(launch)
  local extension = launch.argv[1]:sub(-4):lower()
  if system.platform ~= "win32" or extension ~= ".cmd" and extension ~= ".bat" then
    return launch
  end
  local words = {}
  for index, word in ipairs(launch.argv) do
    local name = "PINSH_WORD_" .. index
    launch.env[name] = '"' .. word:gsub('(\\*)"', '%1%1""'):gsub("\\*$", "%0%0", 1) .. '"'
    words[index] = "%" .. name .. "%"
  end
  local cmd = (env.get("SystemRoot") or [[C:\Windows]]) .. [[\System32\cmd.exe]]
  launch.argv = { cmd }
  launch.command_line = ('"%s" /d /q /v:off /s /c "%s"'):format(cmd, table.concat(words, " "))
  return launch
end

return process
