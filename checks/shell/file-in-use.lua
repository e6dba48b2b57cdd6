-- A file is busy while one of the session's own jobs runs.
---@type pinsh.Rule
return {
  id = "file-in-use",
  when = { failed = true, output = { "EBUSY", "resource busy", "text file busy", "used by another process" } },
  hint = function(call, shell)
    return require("helpers.jobs").file_hint(call, shell)
  end,
}
