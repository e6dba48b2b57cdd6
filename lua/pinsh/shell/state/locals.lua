-- Keeps a function's local variables and arguments out of a checkpoint that was taken as the shell exited inside it.
-- exit.bash has marked each global variable with the attribute -t, and has removed the locals that it could.
local checkpoint = require("pinsh.shell.state.checkpoint")

local locals = {}

---@param at_exit pinsh.Checkpoint changed in place
---@param before? pinsh.Checkpoint from before the call; it stands in for what a read-only local or a nameref hides
function locals.remove(at_exit, before)
  local earlier, lines = {}, {}
  for _, item in ipairs(before and checkpoint.variables(before) or {}) do
    earlier[item.name] = item.text .. "\n"
  end
  for _, item in ipairs(checkpoint.variables(at_exit)) do
    local flags, rest = item.text:match("^declare %-(%S+)(.*)$")
    local own_flags, marks = flags:gsub("t", "")
    if marks == 0 then
      table.insert(lines, earlier[item.name])
    elseif own_flags ~= "" or rest:find("=", 1, true) then -- else marking made it
      table.insert(lines, ("declare -%s%s\n"):format(own_flags ~= "" and own_flags or "-", rest))
    end
  end
  at_exit.variables, at_exit.arguments = table.concat(lines), before and before.arguments or "-- "
end

return locals
