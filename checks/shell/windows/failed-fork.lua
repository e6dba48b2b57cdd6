-- MSYS emulates fork, and other software can get in its way.
local MARKS = { ": fork: ", "child_info_fork::abort", "dofork: child", "cygheap base mismatch" }

---@type pinsh.Rule
return {
  id = "failed-fork",
  when = { output = MARKS },
  fallback = true,
  hint = function(call)
    if require("helpers.lists").has_any(call.errors, MARKS, true) then
      return "bash could not fork. dsh_env_doctor's check B.1 looks for the cause; until then, use the host's own shell"
    end
  end,
}
