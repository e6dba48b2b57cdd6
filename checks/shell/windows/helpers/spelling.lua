-- How to run a command that bash did not find.
local lists = require("helpers.lists")
local wording = require("helpers.wording")

local spelling = {}

local CMD_BUILTINS = lists.set("assoc cls copy del dir erase ftype md mklink move rd ren rename start ver vol")

-- Bash runs these when it is given the whole name.
local RUNNABLE = lists.set(".bat .cmd .com .exe")

---@param shell pinsh.RuleShell
---@return string program Windows PowerShell is part of Windows, and pwsh is not
local function powershell(shell)
  return shell.program("pwsh") and "pwsh" or "powershell"
end

---@param shell pinsh.RuleShell
---@param file string
---@param typed string the file's name as bash finds it
---@return string command that runs it
local function command_for(shell, file, typed)
  local ending = file:lower():match("%.[^.\\/]*$")
  if ending == ".ps1" then
    return ("%s -NoProfile -File %s"):format(powershell(shell), wording.quote(file))
  elseif RUNNABLE[ending] then
    return wording.quote(typed)
  end
  return "cmd //c " .. wording.quote(file)
end

---@param file string a program of another MSYS installation
---@return string hint
function spelling.other_msys(file)
  local hint = "%s belongs to another MSYS installation, and loses its root or its environment when this bash starts "
    .. "it. Run it as: cmd //c call %s ..."
  return hint:format(file:match("[^\\/]*$"), wording.quote(file))
end

---@param name string
---@param installs pinsh.RuleInstall[]
---@param shell pinsh.RuleShell
---@return string? hint
local function other_ending(name, installs, shell)
  local install, second = installs[1], installs[2]
  if install and install.onPath then
    -- npm puts a .ps1 beside each .cmd, and the execution policy may refuse it.
    install = install.extension == ".ps1" and second and second.folder == install.folder and second or install
    local command = command_for(shell, install.path, name .. install.extension)
    return ("bash adds only .exe to a name. Run %s as: %s"):format(name, command)
  end
end

---@param name string
---@param shell pinsh.RuleShell
---@return string? hint
local function in_current_folder(name, shell)
  for _, ending in ipairs({ ".exe", ".cmd", ".bat", ".ps1", name:find("%.%w+$") and "" or nil }) do
    local file = "./" .. name .. ending
    if (shell.file(file) or {}).type then
      local command = file:lower():find("%.ps1$") and command_for(shell, file, file) or wording.quote(file)
      return "bash does not look for commands in the current folder. Run it as: " .. command
    end
  end
end

---@param name string
---@param shell pinsh.RuleShell
---@return string? hint
local function other_shell(name, shell)
  local plain = name:match("^(python)3$") or name:match("^(pip)3$")
  if CMD_BUILTINS[name:lower()] then
    return ("%s is built into cmd. Run it as: cmd //c %s ..."):format(name, name)
  elseif name:find("^%u%l+%a*%-%u%w+$") then
    return ("%s is a PowerShell cmdlet. Run it as: %s -NoProfile -Command '%s ...'"):format(
      name,
      powershell(shell),
      name
    )
  elseif plain and shell.program(plain) then
    return ("On Windows, %s is called %s"):format(name, plain)
  end
end

---@param installs pinsh.RuleInstall[]
---@return string? hint
local function off_path(installs)
  local foreign
  for _, install in ipairs(installs) do
    if not install.onPath and not install.foreign then
      local hint = '%s is in %s, which this shell\'s PATH lacks. Add it: export PATH="$PATH":%s'
      local folder = wording.quote(wording.bash_path(install.folder))
      return hint:format(install.path:match("[^\\]*$"), install.folder, folder)
    end
    foreign = foreign or not install.onPath and install.path or nil
  end
  return foreign and spelling.other_msys(foreign)
end

---@param name string
---@param by_bash? boolean bash itself looked for it
---@param shell pinsh.RuleShell
---@return string? hint
function spelling.advice(name, by_bash, shell)
  local installs = shell.installs(name)
  return by_bash and (other_ending(name, installs, shell) or in_current_folder(name, shell) or other_shell(name, shell))
    or off_path(installs)
end

return spelling
