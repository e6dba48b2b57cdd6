-- Why bash did not find a command, and how to run it.
local machine = require("pinsh.shell.rules.machine")
local programs = require("pinsh.shell.rules.programs")
local scope = require("pinsh.shell.rules.scope")
local strings = require("pinsh.strings")
local wording = require("pinsh.shell.rules.wording")

local missing = {}

local CMD_BUILTINS = strings.set("assoc cls copy del dir erase ftype md mklink move rd ren rename start ver vol")

-- Bash runs these when it is given the whole name.
local RUNNABLE = strings.set(".bat .cmd .com .exe")

---@param on pinsh.ShellMachine
---@param file string
---@param typed string the file's name as bash finds it
---@return string command that runs it
local function spelling(on, file, typed)
  local ending = file:lower():match("%.[^.\\/]*$")
  if ending == ".ps1" then
    return ("%s -NoProfile -File %s"):format(on:powershell(), wording.quote(file))
  elseif RUNNABLE[ending] then
    return wording.quote(typed)
  end
  return "cmd //c " .. wording.quote(file)
end

---@param file string a program of another MSYS installation
---@return string hint
function missing.other_msys(file)
  local hint = "%s belongs to another MSYS installation, and loses its root or its environment when this bash starts "
    .. "it. Run it as: cmd //c call %s ..."
  return hint:format(file:match("[^\\/]*$"), wording.quote(file))
end

-- Each gives a hint, or nothing to pass the question on.
---@type (fun(name: string, on: pinsh.ShellMachine): string?)[]
local CAUSES = {
  function(name, on)
    local install = on:find(name)[1]
    local installs = on:find(name, { install and install.folder })
    -- npm puts a .ps1 beside each .cmd, and the execution policy may refuse it.
    install = install and install.extension == ".ps1" and installs[2] or install
    if install then
      local command = spelling(on, install.path, name .. install.extension)
      return ("bash adds only .exe to a name. Run %s as: %s"):format(name, command)
    end
  end,
  function(name, on)
    for _, ending in ipairs({ ".exe", ".cmd", ".bat", ".ps1", "" }) do
      local file = name .. ending
      if (ending ~= "" or name:find("%.%w+$")) and on:locate(file) then
        local command = file:lower():find("%.ps1$") and spelling(on, "./" .. file, file) or wording.quote("./" .. file)
        return "bash does not look for commands in the current folder. Run it as: " .. command
      end
    end
  end,
  function(name)
    return CMD_BUILTINS[name:lower()] and ("%s is built into cmd. Run it as: cmd //c %s ..."):format(name, name) or nil
  end,
  function(name, on)
    if name:find("^%u%l+%a*%-%u%w+$") then
      return ("%s is a PowerShell cmdlet. Run it as: %s -NoProfile -Command '%s ...'"):format(
        name,
        on:powershell(),
        name
      )
    end
  end,
  function(name, on)
    local plain = name:match("^(python)3$") or name:match("^(pip)3$")
    return plain and on:resolve(plain) and ("On Windows, %s is called %s"):format(name, plain) or nil
  end,
}

---@param name string
---@param on pinsh.ShellMachine
---@return string? hint
local function off_path(name, on)
  local foreign
  for _, install in ipairs(on:find(name, on:other_folders())) do
    if not on:is_other_msys(install.path) then
      local hint = '%s is in %s, which this shell\'s PATH lacks. Add it: export PATH="$PATH":%s'
      return hint:format(
        install.path:match("[^\\]*$"),
        install.folder,
        wording.quote(machine.bash_path(install.folder))
      )
    end
    foreign = foreign or install.path
  end
  return foreign and missing.other_msys(foreign)
end

---@param facts pinsh.HintFacts
---@param name string
---@return boolean explained the name was not looked up by this shell, or another hint says how it came about
local function is_explained(facts, name)
  for _, command in ipairs(facts.commands) do
    if
      programs.runs_elsewhere(command) or command.program and command.program.lost and command.program.text == name
    then
      return true
    end
  end
  return false
end

---@param facts pinsh.HintFacts
---@return string? hint
function missing.hint(facts)
  local name = facts.match(": command not found", ": ([%w_.+\128-\255-]+): command not found")
  -- Another program looked: env for a script's interpreter, or cmd for an npm script.
  local wanted = name
    or facts.match("env: ", "env: ['\u{2018}]+([%w_.+-]+)['\u{2019}]+: No such file")
    or facts.match("is not recognized", "'([%w_.+-]+)' is not recognized as an internal")
  if not wanted or is_explained(facts, wanted) then
    return nil
  end
  local state = scope.new(facts.machine)
  for _, command in ipairs(facts.commands) do
    state:follow(command)
  end
  local on = state.machine
  if on:resolve(wanted) then
    return nil
  end
  for _, cause in ipairs(name and CAUSES or {}) do
    local hint = cause(wanted, on)
    if hint then
      return hint
    end
  end
  local absent =
    "%s is neither in the pinned bash nor on PATH. dsh_env_doctor's check E.2 lists the tools that are missing"
  return off_path(wanted, on) or name and absent:format(name)
end

return missing
