-- Mounting in a host: a tool passes the gate before the engine registers it.
local async = require("pinsh.async")
local errors = require("pinsh.errors")
local gate = require("pinsh.mount.gate")

local mount = {}

---@alias pinsh.Mounter async fun(name: string): pinsh.Tool, string? gives the tool and the gate's verdict, or raises

---@param engine pinsh.Engine
---@param roster? pinsh.Roster absent when the host has no such thing as presets, and then there is no gate
---@return pinsh.Mounter
function mount.new(engine, roster)
  local decided, passed, verdict
  ---@async
  local function pass_gate()
    if not decided then
      decided = async.event()
      passed, verdict = errors.try(gate.pass, roster)
      decided:fire()
    end
    decided:wait()
    return passed and verdict or error(verdict)
  end

  return function(name)
    local of_the_shell = name == "win_bash" or name:find("^job_")
    local note = roster and of_the_shell and engine.config.shell.syncWithLiangShen and pass_gate() or nil
    return engine:mount(name), note
  end
end

return mount
