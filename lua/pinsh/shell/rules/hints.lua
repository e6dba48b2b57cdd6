-- The traps of bash on Windows, and the line that gets an agent out of each. An ordinary command gets none, and the
-- machine is asked only once the text of a call points to a trap.
local conversion = require("pinsh.shell.rules.conversion")
local machine = require("pinsh.shell.rules.machine")
local missing = require("pinsh.shell.rules.missing")
local strings = require("pinsh.strings")
local syntax = require("pinsh.shell.syntax")
local wording = require("pinsh.shell.rules.wording")

local hints = {}

---@class pinsh.HintCall
---@field command string as it was given
---@field commands pinsh.SimpleCommand[]
---@field stdout string its end
---@field stderr string its end
---@field exit_code integer
---@field machine pinsh.ShellMachine

---@class pinsh.HintFacts: pinsh.HintCall
---@field output string both streams
---@field words pinsh.Word[] of all commands
---@field match fun(mark: string, pattern?: string): string? searches the error messages, if they hold the plain `mark`

---@alias pinsh.Trap fun(facts: pinsh.HintFacts): string?

---@type pinsh.Trap
local function lost_backslash(facts)
  for _, command in ipairs(facts.commands) do
    local prints = command.name == "echo" or command.name == "printf"
    for _, word in ipairs(facts.command:find("\\", 1, true) and syntax.words(command) or {}) do
      local is_path = word.raw:find("^[^'\"]-%f[%w]%a:\\[^\\]") or word.raw:find("^%a:\\$")
      -- `a\.b` is as likely a pattern that works.
      local is_slip = word.lost == "." and facts.match(word.text) or word.lost and word.lost ~= "." and not prints
      if is_path or is_slip and not word.raw:find('^"%a:\\') then
        local hint = "bash drops unquoted backslashes, so %s lost them. Write a path with /, or put it in single quotes"
        return hint:format(wording.excerpt(word.raw))
      end
    end
  end
end

---@type pinsh.Trap
local function quoted_backslash(facts)
  for _, word in ipairs(facts.command:find("\\", 1, true) and facts.words or {}) do
    local raw = word.raw:sub(1, 512) .. " "
    local escaped = raw:match('^"%a:[^"]-%f[\\]\\(")[%s;]') or raw:match('^"%a:[^"]-%f[\\]\\(%$)')
    if not escaped and facts.match("unexpected EOF while looking") then
      escaped = raw:match('^"[^" ]*[%w.]\\(")[%s;]')
    end
    if escaped or raw:find('^"\\\\[%w.-]+\\[%w$]') then
      local hint = "Inside double quotes, bash reads \\%s as %s. Write a path with /, or put it in single quotes"
      return hint:format(escaped or "\\", escaped or "\\")
    end
  end
end

---@type pinsh.Trap
local function drive_in_path(facts)
  for _, word in ipairs(facts.words) do
    local folder = word.text:find("^PATH%+?=") and word.text:match("[=:;](%a:[/\\][^:;\0]*)")
    if folder then
      local hint = "bash splits PATH at each colon, a drive's too. Write %s"
      return hint:format(wording.quote(machine.bash_path(wording.head(folder))))
    end
  end
end

---@type pinsh.Trap
local function carriage_return(facts)
  if facts.command:find("\r", 1, true) then
    return "This bash drops carriage returns from a command, even in quotes and here-documents. Write $'\\r' for one"
  end
end

---@type pinsh.Trap
local function unknown_tmp(facts)
  local missed = facts.match("tmp\\", "%a:\\+tmp\\")
    or facts.match("Errno 2]", "Errno 2%][^\n]*'/tmp/")
    or facts.match("system cannot find", "/tmp/[^\n]*system cannot find")
  if missed and facts.exit_code ~= 0 and facts.command:find("/tmp/", 1, true) then
    return 'Windows programs do not know bash\'s /tmp. Use "$TMPDIR", which both accept'
  end
end

---@type pinsh.Trap
local function stream_by_name(facts)
  local name = facts.match("/dev/stderr", "(/dev/stderr)'?: No such file")
    or facts.match("/dev/stdout", "(/dev/stdout)'?: No such file")
  return name
    and ("Here a script can open %s only inside a pipeline. Use >&2, or run it as: SCRIPT 2>&1 | cat"):format(name)
end

-- Bash has no variables of these names, or means something else by them.
local POWERSHELL_VARIABLES =
  strings.set("_ args env error false lastexitcode matches null pid profile psitem psversiontable true")

---@param name string
---@param facts pinsh.HintFacts
---@return boolean
local function is_bash_variable(name, facts)
  for _, word in ipairs(facts.words) do
    if word.raw == name or word.raw:sub(1, #name + 1) == name .. "=" then
      return true
    end
  end
  return name ~= "_" and facts.machine.variable(name) ~= nil
end

---@type pinsh.Trap
local function expanded_powershell(facts)
  for _, command in ipairs(facts.commands) do
    for _, word in ipairs((command.name == "pwsh" or command.name == "powershell") and command.arguments or {}) do
      for name, after in word.text:gmatch("\0([^\0]*)\0()") do
        local is_assigned = word.text:find("^ ?= ?[^=]", after) or word.text:find("^ in ", after)
        if name ~= "" and (POWERSHELL_VARIABLES[name:lower()] or is_assigned) and not is_bash_variable(name, facts) then
          return ("bash expanded $%s before PowerShell saw it. Put PowerShell's code in single quotes"):format(name)
        end
      end
    end
  end
end

-- How a GNU tool complains of the switches of its Windows namesake.
local NAMESAKES = {
  { "timeout", "invalid time interval", "timeout: invalid time interval [^/\n]?[^/\n]?[^/\n]?/%a" },
  { "find", ": No such file", "[Ff][Ii][Nn][Dd]: [^/\n]?[^/\n]?[^/\n]?/[IiVvNn][^%w/\n]+No such file" },
  { "sort", "sort: cannot read", "sort: cannot read: /[Rr]: " },
  { "date", "invalid date", "date: invalid date [^/\n]?[^/\n]?[^/\n]?/[Tt]%W" },
}

---@type pinsh.Trap
local function gnu_namesake(facts)
  local hint = "The pinned GNU %s ran in place of Windows' own. %s"
  local system32 = 'Put PATH="$(cygpath -S):$PATH" before the command'
  for _, namesake in ipairs(NAMESAKES) do
    local name = namesake[1]
    if facts.match(namesake[2], namesake[3]) then
      -- Windows' timeout refuses to run without a keyboard.
      return hint:format(name, name == "timeout" and "Wait with `sleep 5`, or in cmd `ping -n 6 127.0.0.1`" or system32)
    end
  end
  local text = facts.match("does not look like a tar archive") and (facts.command .. " " .. facts.output):lower()
  if text and (text:find("%.zip%f[%W]") or text:find("%.bat%f[%W]") or text:find("%.cmd%f[%W]")) then
    return hint:format("tar", "Only Windows' reads a zip. " .. system32)
  end
end

local KILLERS = strings.set("cmd killall pkill powershell pwsh taskkill")
local HOST_PROGRAMS = strings.set("bash claude codex node pinsh")

---@param command pinsh.SimpleCommand
---@return string? name of the processes that it ends
local function killed_by_name(command)
  if not KILLERS[command.name] then
    return nil
  end
  local texts = {}
  for index, word in ipairs(command.arguments) do
    texts[index] = word.text:lower()
  end
  local text = " " .. table.concat(texts, " "):sub(1, 256) .. " "
  if command.name == "pkill" or command.name == "killall" then
    return text:match(" (%a+) $")
  end
  return (command.name == "taskkill" or text:find("taskkill")) and text:match('[/-]im "?(%a+)[.*" ]')
    or text:match("stop%-process [^;|]-%-name [\"']?(%a+)%f[^%w-]")
    or text:match("get%-process [^;|]-[\"']?%f[%w-](%a+)[\"']? [^;|]-|%s*stop%-process")
end

---@type pinsh.Trap
local function kills_host(facts)
  for _, command in ipairs(facts.commands) do
    local name = killed_by_name(command)
    if HOST_PROGRAMS[name] then
      local hint = "Ending every %s by name can end the agent's own host, and the user's other programs. "
        .. "Stop a job with job_kill, and another process by its id"
      return hint:format(name)
    end
  end
end

---@type pinsh.Trap
local function other_msys(facts)
  for _, command in ipairs(facts.commands) do
    local program = command.program and command.program.text or ""
    local file = program:find(".[/\\]usr[/\\]bin[/\\]") and facts.machine:resolve(program)
    if file and facts.machine:is_other_msys(file) then
      return missing.other_msys((file:gsub("/", "\\")))
    end
  end
end

---@type pinsh.Trap
local function store_python(facts)
  -- The stub exits with 9009, of which bash keeps the low byte. Its message is localised, or absent.
  for _, command in ipairs(facts.exit_code == 9009 % 256 and facts.commands or {}) do
    if command.name:find("^python3?$") then
      return "this python is the Microsoft Store's stub. Try py, or run dsh_env_doctor's check E.5"
    end
  end
end

---@type pinsh.Trap
local function failed_fork(facts)
  for _, mark in ipairs({ ": fork: ", "child_info_fork::abort", "dofork: child", "cygheap base mismatch" }) do
    if facts.match(mark) then
      return "bash could not fork. dsh_env_doctor's check B.1 looks for the cause; until then, use the host's own shell"
    end
  end
end

---@type pinsh.Trap[]
local TRAPS = {
  kills_host,
  conversion.hint,
  lost_backslash,
  quoted_backslash,
  drive_in_path,
  carriage_return,
  expanded_powershell,
  unknown_tmp,
  stream_by_name,
  gnu_namesake,
  missing.hint,
  other_msys,
  store_python,
  failed_fork,
}

---@param call pinsh.HintCall
---@return pinsh.HintFacts
local function facts_of(call)
  local facts = setmetatable({ output = call.stderr .. "\n" .. call.stdout, words = {} }, { __index = call })
  for _, command in ipairs(call.commands) do
    local words = syntax.words(command)
    table.move(words, 1, #words, #facts.words + 1, facts.words)
  end
  -- An error message on the stdout of a command that went well is most likely a log that it showed.
  local is_merged = call.exit_code ~= 0 or call.command:find("2>&1", 1, true) or call.command:find("|&", 1, true)
  local messages = is_merged and facts.output or call.stderr
  function facts.match(mark, pattern)
    return messages:find(mark, 1, true) and (not pattern and mark or messages:match(pattern)) or nil
  end
  return facts --[[@as pinsh.HintFacts]]
end

---@param call pinsh.HintCall
---@return string[]
function hints.find(call)
  local facts, found = facts_of(call), {}
  for _, trap in ipairs(TRAPS) do
    local hint = trap(facts)
    if hint then
      table.insert(found, hint)
    end
  end
  return found
end

return hints
