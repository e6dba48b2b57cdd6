-- Bash drops the backslashes of an unquoted Windows path.
---@type pinsh.Rule
return {
  id = "lost-backslash",
  when = { text = "\\" },
  hint = function(call, shell)
    for _, word in ipairs(shell.words()) do
      local prints = word.program == "echo" or word.program == "printf"
      local is_path = word.raw:find("^[^'\"]-%f[%w]%a:\\[^\\]") or word.raw:find("^%a:\\$")
      -- `a\.b` is as likely a pattern that works.
      local is_slip = word.lost == "." and call.errors:find(word.text, 1, true)
        or word.lost and word.lost ~= "." and not prints
      if is_path or is_slip and not word.raw:find('^"%a:\\') then
        local hint = "bash drops unquoted backslashes, so %s lost them. Write a path with /, or put it in single quotes"
        return hint:format(require("helpers.wording").excerpt(word.raw))
      end
    end
  end,
}
