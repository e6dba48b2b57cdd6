local program = require("spec.support.program")

--- Runs a Windows program under Wine, which sees `folder` on drive Z:.
return function(folder, executable, ...)
  executable = executable:gsub("^/", "Z:/")
  local argv = { program.checkout .. "/dev", "wine", "--bind", folder, folder, executable, ... }
  return program.run(argv, { timeout_ms = 600000 })
end
