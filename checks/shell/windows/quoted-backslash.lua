-- Inside double quotes, a backslash still escapes a quote, a `$` or another backslash.
---@type pinsh.Rule
return {
  id = "quoted-backslash",
  when = { text = "\\" },
  hint = function(call, shell)
    local is_unclosed = call.errors:find("unexpected EOF while looking", 1, true)
    for _, word in ipairs(shell.words()) do
      local raw = word.raw:sub(1, 512) .. " "
      local escaped = raw:match('^"%a:[^"]-%f[\\]\\(")[%s;]')
        or raw:match('^"%a:[^"]-%f[\\]\\(%$)')
        or is_unclosed and raw:match('^"[^" ]*[%w.]\\(")[%s;]')
      if escaped or raw:find('^"\\\\[%w.-]+\\[%w$]') then
        local hint = "Inside double quotes, bash reads \\%s as %s. Write a path with /, or put it in single quotes"
        return hint:format(escaped or "\\", escaped or "\\")
      end
    end
  end,
}
