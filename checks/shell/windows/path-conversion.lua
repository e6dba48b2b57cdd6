-- MSYS rewrites what looks like a POSIX path in the arguments and variables of a Windows program. This finds where it
-- did so to something that is no path.
---@type pinsh.Rule
return {
  id = "path-conversion",
  when = {},
  hint = function(call, shell)
    return require("helpers.mangled").hint(call, shell)
  end,
}
