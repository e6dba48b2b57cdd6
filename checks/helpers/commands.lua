-- Commands for the user to type.
local commands = {}

---One line that runs each of the commands once, in PowerShell and in sh alike.
---@param list string[]
---@return string
function commands.join(list)
  local distinct, listed = {}, {}
  for _, command in ipairs(list) do
    if not listed[command] then
      listed[command] = true
      table.insert(distinct, command)
    end
  end
  return table.concat(distinct, "; ")
end

---Sets a variable in this terminal, and on Windows in new ones too.
---@param probe pinsh.Probe
---@param name string
---@param value string an expression of the user's shell
---@return string
function commands.set_variable(probe, name, value)
  if probe.platform() == "windows" then
    return ("$env:%s = %s; setx %s $env:%s"):format(name, value, name, name)
  end
  return ("export %s=%s"):format(name, value)
end

---@param probe pinsh.Probe
---@param names string[] of variables
---@return string
function commands.unset(probe, names)
  return probe.platform() == "windows" and "Remove-Item Env:" .. table.concat(names, ", Env:")
    or "unset " .. table.concat(names, " ")
end

---@param probe pinsh.Probe
---@param file string
---@param line integer
---@return string
function commands.edit(probe, file, line)
  local editor = probe.platform() == "windows" and "notepad" or ("${EDITOR:-vi} +%d"):format(line)
  return editor .. " " .. probe.quote(file)
end

---@param probe pinsh.Probe
---@param old string
---@param new string
---@return string command of sh that replaces a plain text in the files that are put after it
function commands.sed(probe, old, new)
  return "sed -i " .. probe.quote(("s|%s|%s|g"):format(old:gsub("[][\\|.*^$]", "\\%0"), (new:gsub("[\\|&]", "\\%0"))))
end

---Replaces a plain text in a file.
---@param probe pinsh.Probe
---@param file string absolute
---@param old string
---@param new string
---@return string
function commands.replace(probe, file, old, new)
  if probe.platform() ~= "windows" then
    return commands.sed(probe, old, new) .. " " .. probe.quote(file)
  end
  local form = "[IO.File]::WriteAllText(%s, [IO.File]::ReadAllText(%s).Replace(%s, %s))"
  return form:format(probe.quote(file), probe.quote(file), probe.quote(old), probe.quote(new))
end

---Installs a program with the system's package manager.
---@param probe pinsh.Probe
---@param package { name: string, winget: string?, apt: string?, dnf: string? } `dnf` only where it differs from `apt`
---@return string
function commands.install(probe, package)
  if probe.platform() == "windows" then
    return package.winget and "winget install --exact --id " .. package.winget
      or "winget search " .. probe.quote(package.name)
  end
  local name = package.apt or probe.quote(package.name)
  return probe.which("dnf") and "sudo dnf install " .. (package.dnf or name) or "sudo apt-get install " .. name
end

return commands
