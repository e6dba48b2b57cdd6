-- `python` or `pip` on a system that has them only with a 3.
---@type pinsh.Rule
return {
  id = "python3",
  when = { program = { "python", "pip" }, output = "command not found" },
  hint = function(call, shell)
    local name = call.command.file
    if call.errors:find(name .. ": command not found", 1, true) and shell.program(name .. "3", call.command) then
      return ("This machine has no %s, but it has %s3."):format(name, name)
    end
  end,
}
