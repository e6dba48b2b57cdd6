-- MSYS cannot open a Windows pipe again by its name.
---@type pinsh.Rule
return {
  id = "stream-by-name",
  when = { output = { "/dev/stderr", "/dev/stdout" } },
  hint = function(call)
    local name = call.errors:match("(/dev/stderr)'?: No such file")
      or call.errors:match("(/dev/stdout)'?: No such file")
    local hint = "Here a script can open %s only inside a pipeline. Use >&2, or run it as: SCRIPT 2>&1 | cat"
    return name and hint:format(name)
  end,
}
