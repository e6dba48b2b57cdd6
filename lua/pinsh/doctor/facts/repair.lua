-- The engine's own fix as a line to paste, so that a check offers it exactly when there is a plan.
local context = require("pinsh.doctor.context")
local errors = require("pinsh.errors")
local fixes = require("pinsh.doctor.fix.fixes")
local plan = require("pinsh.doctor.fix.plan")
local result = require("pinsh.doctor.check.result")

---@type pinsh.Fact
return {
  params = { "string" },
  observe = function(machine, id)
    if not fixes.find(id) then
      return nil
    end
    local read, made = errors.try(plan.make, id:upper(), machine)
    if not read then
      return made.code ~= "E_IO" and error(made) or nil
    end
    local line = made and table.concat(made.commands, "; ")
    local whole = made and made.pasteable and result.fit("command", line) == line
    return made and (whole and line or context.command(machine.context, "fix " .. made.id))
  end,
}
