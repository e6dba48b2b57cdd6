-- The engine's own fix as a line to paste, so that a check offers it exactly when there is a plan.

---@type pinsh.Fact
local repair = {
  params = { "string" },
  observe = function(machine, id)
    return machine.context.repair(machine, id)
  end,
}

return { members = { repair = repair } }
