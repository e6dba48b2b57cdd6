-- A command that failed for want of a terminal.
---@type pinsh.Rule
return {
  id = "needs-terminal",
  when = { failed = true },
  hint = function(call, shell)
    if require("helpers.terminal").was_wanted(call, shell) and shell.jobs() then
      return "This command seems to need a terminal. Run it with `terminal: true`, and answer it with job_input."
    end
  end,
}
