-- The shell on Linux. The interface is in ../init.lua.

---@param text string
---@return string
local function unchanged(text)
  return text
end

-- The stop sends the shell TERM and then VTALRM, whose trap this is. TERM alone ends a shell that has no trap on it.
-- One that has would go on after its trap, so this removes the trap and sends TERM again.
--
-- * A `wait` that VTALRM breaks, with the code 154, misses the first TERM.
-- * Printing a trap to a closed stream fails only if there is one. POSIX mode prints a `-` for none, so it forks.
-- * The user's aliases apply here, even to a reserved word. So it has no `if` and no `[[`.
local ON_STOP = [=[{ __pinsh_status=$?; \builtin set +ex; } 2>/dev/null
((__pinsh_status == 154)) && \builtin kill -TERM $$
{ \builtin trap -p TERM; } >&- 2>&- ||
  { \builtin test -o posix && \builtin test "$(\builtin trap -p TERM)" = "trap -- - TERM"; } ||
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
  idle_read_options = "",
  terminal = { lag_ms = 1, is_sure = true },
}
