-- The names by which a command ends processes, and whether the agent's host may have one of them.
local lists = require("helpers.lists")

local kills = {}

local HOSTS = lists.set("bash bun claude code codex copilot cursor dsh gemini node opencode pinsh qwen")

local REASON = "Ending every %s by name can end the agent's own host, and the user's other programs. "
  .. "Stop a job with job_kill, and another process by its id."

-- The options with which pkill and pgrep reach only some processes of a name, or only test for them.
local NARROWING = { "^%-[0FPgnost]%d*$", "^%-%-parent", "^%-%-newest", "^%-%-oldest", "^%-%-pidfile" }

local LISTERS = lists.set("get-process gps pgrep pidof ps")
local MAX_DISTANCE = 8 -- in commands, from the one that lists to the one that kills
local FILTERS = lists.set("? select-object where where-object")

---@param name string an image's name, or a pattern for one
---@return string? host
local function host_named(name)
  local plain = name:lower():gsub("^[%^*]", ""):gsub("%$$", ""):gsub("\\?%.exe$", ""):gsub("%.?%*$", "")
  return HOSTS[plain] and plain or name == "*" and "process" or nil
end

---@param command pinsh.RuleCommand whose operands are names
---@return string? host
local function among_operands(command)
  local host
  for _, word in ipairs(command.words) do
    if not command.dialect and lists.has_any(word, NARROWING) then
      return nil
    end
    for name in word:gmatch("[^|()]+") do
      host = host or host_named(name)
    end
  end
  return host
end

---@param command pinsh.RuleCommand
---@return string? host
local function taskkill(command)
  local host, previous = nil, ""
  for _, word in ipairs(command.words) do
    local image = word:lower():match("^imagename eq (%S+)$")
    if previous:find("^[/-]+fi$") and not image then
      return nil
    end
    host, previous = host or (image or previous:find("^[/-]+im$")) and host_named(image or word), word:lower()
  end
  return host
end

---@param command pinsh.RuleCommand
---@return string? host
local function wmic(command)
  local text = table.concat(command.words, " "):lower():sub(1, 512)
  local ends = (text:find(" delete") or text:find(" terminate")) and not text:find(" and ")
  return ends and host_named(text:match("^process .-name ?= ?['\"]*([%w.]+)") or "") or nil
end

---For `kill $(pgrep node)` and `Get-Process node | Stop-Process`.
---@param command pinsh.RuleCommand
---@param shell pinsh.RuleShell
---@return string? host
local function listed_before(command, shell)
  local takes_list = command.open or command.dialect and not table.concat(command.words, " "):find("%d")
  for _, argument in ipairs(command.arguments) do
    takes_list = takes_list or argument.text:find("\0", 1, true) and argument.raw ~= "$!"
  end
  if not takes_list then
    return nil
  end
  local commands = shell.commands()
  for index = command.index - 1, math.max(command.index - MAX_DISTANCE, 1), -1 do
    local other = commands[index]
    if LISTERS[other.program] and (other.dialect or other.program ~= "ps") then
      return among_operands(other)
    elseif FILTERS[other.program] or not (other.wrapper or other.dialect) then
      return nil
    end
  end
end

---@type pinsh.RuleFunction
function kills.disaster(call, shell)
  local command = call.command
  local host
  if command.program == "taskkill" then
    host = taskkill(command)
  elseif command.program == "wmic" then
    host = wmic(command)
  elseif command.program == "kill" and not command.dialect then
    host = command.words[1] ~= "-0" and listed_before(command, shell)
  else
    host = among_operands(command) or listed_before(command, shell)
  end
  return host and REASON:format(host) or nil
end

return kills
