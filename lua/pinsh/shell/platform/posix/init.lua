-- The shell on Linux. The interface is in ../init.lua.

---@param text string
---@return string
local function unchanged(text)
  return text
end

-- TERM alone ends the shell, unless that has a trap on it. And a `wait` that VTALRM breaks, with 154, misses the TERM.
-- Printing a trap to a closed stream fails only if there is one. POSIX mode prints a `-` for none, and so needs a fork.
local ON_STOP = [=[{ __pinsh_status=$?; \builtin set +ex; } 2>/dev/null
((__pinsh_status == 154)) && \builtin kill -TERM $$
if [[ -o posix ]]; then [[ $(\builtin trap -p TERM) == "trap -- - "* ]]; else { \builtin trap -p TERM; } >&- 2>&-; fi ||
  { \builtin trap - TERM && \builtin kill -TERM $$; }]=]

---@type pinsh.ShellPlatform
return {
  pwd = "pwd",
  advice = "",
  folder = unchanged,
  definitions = unchanged,
  setup = function(folder, cwd)
    local tmp = folder.tmp
    return { cwd = cwd, variables = { PWD = cwd, TMPDIR = tmp, TMP = tmp, TEMP = tmp }, lines = "" }
  end,
  relay = function() end,
  ask_to_end = require("pinsh.shell.platform.posix.stop"),
  on_stop = ON_STOP,
  no_time_limit = '${TMOUT:+"-t99999999"}',
  terminal = { lag_ms = 1, is_sure = true },
  review = function()
    return function() end
  end,
}
