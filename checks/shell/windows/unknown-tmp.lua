-- A Windows program takes /tmp, inside a script's text, for C:\tmp.
---@type pinsh.Rule
return {
  id = "unknown-tmp",
  when = { failed = true, text = "/tmp/" },
  hint = function(call)
    local complaints = { "%a:\\+tmp\\", "Errno 2%][^\n]*'/tmp/", "/tmp/[^\n]*system cannot find" }
    if require("helpers.lists").has_any(call.errors, complaints) then
      return 'Windows programs do not know bash\'s /tmp. Use "$TMPDIR", which both accept'
    end
  end,
}
