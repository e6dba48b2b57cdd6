-- The command that a call did not find, or could not run.
local folders = require("helpers.folders")
local wording = require("helpers.wording")

local missing = {}

local REMOTE_RUNNERS = require("helpers.lists").set("adb docker docker-compose kubectl nerdctl oc plink podman ssh wsl")

---@param command pinsh.RuleCommand
---@return boolean elsewhere its program runs commands on another system
function missing.runs_elsewhere(command)
  return REMOTE_RUNNERS[command.program] == true
end

---@param shell pinsh.RuleShell
---@param name string
---@return boolean explained this machine did not look the name up, or it is what is left of a path with backslashes
local function is_explained(shell, name)
  for _, command in ipairs(shell.commands()) do
    if missing.runs_elsewhere(command) then
      return true
    end
  end
  for _, word in ipairs(shell.words()) do
    if word.lost and word.text == name then
      return true
    end
  end
  return false
end

---@param call pinsh.RuleCall
---@param shell pinsh.RuleShell
---@return string? name that is still not on the shell's PATH
---@return boolean? by_bash otherwise env looked for a script's interpreter, or cmd for a command of an npm script
function missing.name(call, shell)
  local own = call.errors:match(": ([%w_.+\128-\255-]+): command not found")
  local name = own
    or call.errors:match("env: ['\u{2018}]+([%w_.+-]+)['\u{2019}]+: No such file")
    or call.errors:match("'([%w_.+-]+)' is not recognized as an internal")
  if name and not is_explained(shell, name) and not shell.program(name) then
    return name, own ~= nil
  end
end

---@type pinsh.RuleFunction
function missing.project_tool_hint(call, shell)
  local name, by_bash = missing.name(call, shell)
  if not by_bash then
    return nil
  end
  for _, command in ipairs(shell.commands()) do
    local folder = command.file == name and folders.nearest_with("node_modules/.bin/" .. name, command.cwd, shell)
    if folder then
      return ("%s is in %s/node_modules/.bin, which is not on PATH. Run it as: npx %s ..."):format(name, folder, name)
    end
  end
end

---@type pinsh.RuleFunction
function missing.not_executable_hint(call, shell)
  for _, command in ipairs(shell.commands()) do
    local name = command.file
    local is_refused = name:find("/", 1, true) and call.errors:find(name .. ": Permission denied", 1, true)
    local file = is_refused and shell.file(name, command)
    if file and file.type == "file" and not file.executable then
      local word = wording.quote(name)
      local other = name:find("%.b?a?sh$") and ", or run it as: bash " .. word or "."
      return ("%s is not executable. Allow it with `chmod +x %s`%s"):format(wording.excerpt(name), word, other)
    end
  end
end

return missing
