-- A pinned GNU tool ran where Windows' own of the same name was meant.
local HINT = "The pinned GNU %s ran in place of Windows' own. %s"
local SYSTEM32 = 'Put PATH="$(cygpath -S):$PATH" before the command'
local WAIT = "Wait with `sleep 5`, or in cmd `ping -n 6 127.0.0.1`" -- Windows' timeout needs a keyboard

-- How a GNU tool complains of its namesake's switches.
local COMPLAINTS = {
  { "timeout", "timeout: invalid time interval [^/\n]?[^/\n]?[^/\n]?/%a" },
  { "find", "[Ff][Ii][Nn][Dd]: [^/\n]?[^/\n]?[^/\n]?/[IiVvNn][^%w/\n]+No such file" },
  { "sort", "sort: cannot read: /[Rr]: " },
  { "date", "date: invalid date [^/\n]?[^/\n]?[^/\n]?/[Tt]%W" },
}

---@type pinsh.Rule
return {
  id = "gnu-namesake",
  when = { output = { "timeout: invalid", "find: ", "sort: cannot read", "date: invalid", "like a tar archive" } },
  hint = function(call, shell)
    for _, namesake in ipairs(COMPLAINTS) do
      if call.errors:find(namesake[2]) then
        return HINT:format(namesake[1], namesake[1] == "timeout" and WAIT or SYSTEM32)
      end
    end
    local text = call.errors:find("does not look like a tar archive", 1, true) and (shell.text() .. " " .. call.output)
    if text and require("helpers.lists").has_any(text:lower(), { "%.zip%f[%W]", "%.bat%f[%W]", "%.cmd%f[%W]" }) then
      return HINT:format("tar", "Only Windows' reads a zip. " .. SYSTEM32)
    end
  end,
}
