-- What hints ask of the machine, as the shell sees it: its paths, its PATH and its programs.
local env = require("pinsh.env")
local fs = require("pinsh.fs")
local inherited = require("pinsh.shell.platform.windows.inherited")
local path = require("pinsh.path")
local saved_env = require("pinsh.saved_env")
local search_path = require("pinsh.search_path")
local uv = require("luv")

local machine = {}

local MAX_LAUNCHER_BYTES = 16 * 1024
local WINDOWS_PROGRAMS = { exe = true, com = true, bat = true, cmd = true }

---@param name string a path as bash would write it
---@return string name in Windows' form, if it is on a drive or in /tmp
function machine.windows_path(name)
  local drive, rest = (name .. "/"):match("^/(%a)(/.*)$")
  if not drive then
    drive, rest = name:match("^(%a):([/\\].*)$")
  end
  local in_tmp = (name .. "/"):match("^/tmp(/.*)$")
  return drive and drive:upper() .. ":" .. rest or in_tmp and uv.os_tmpdir() .. in_tmp or name
end

---@param name string
---@return string name with /c/ for C:\, which is the only form that bash's PATH can hold
function machine.bash_path(name)
  return (name:gsub("\\", "/"):gsub("^(%a):", function(drive)
    return "/" .. drive:lower()
  end))
end

---@class pinsh.ShellMachine
---@field root string the payload's, which is bash's /
---@field cwd string where the command started
---@field variable fun(name: string): string? an exported one, from before the command
---@field end_cwd string
local Machine = {}
Machine.__index = Machine

---@param view { root: string, cwd: string, end_cwd: string, variable: fun(name: string): string? }
---@return pinsh.ShellMachine
function machine.new(view)
  local given = view.variable
  function view.variable(name)
    local value = given(name)
    -- Before its first call, a shell's PATH is known only as Windows writes it.
    if name == "PATH" and value and value:find("^%a:[/\\]") then
      return (value:gsub("[^;]+", machine.bash_path):gsub(";", ":"))
    end
    return value
  end
  return setmetatable(view, Machine) --[[@as pinsh.ShellMachine]]
end

---@param name string a path as bash would write it
---@return string? file in Windows' form, if something is there
function Machine:locate(name)
  name = machine.windows_path(name)
  if name:find("^//") then
    return nil -- asking another computer can take many seconds
  elseif name:find("^/") then
    name = self.root .. name:gsub("^/bin%f[/\0]", "/usr/bin")
  end
  -- The command may have changed folder on its way.
  for _, folder in ipairs({ self.cwd, self.end_cwd }) do
    local file = path.resolve(name, folder)
    if fs.type(file) then
      return file
    end
  end
end

---@return string[] folders of the shell's PATH, in Windows' form
function Machine:path()
  local folders = {}
  for entry in (self.variable("PATH") or ""):gmatch("[^:]+") do
    local folder = self:locate(entry)
    if folder then
      table.insert(folders, (folder:gsub("/", "\\")))
    end
  end
  return folders
end

---@param name string
---@param folders? string[] by default the shell's PATH
---@return pinsh.Install[] installs of the command, with any ending that Windows would try
function Machine:find(name, folders)
  return search_path.find(name, folders or self:path(), env.get("PATHEXT"))
end

---@return string[] folders of the saved PATH and the host's that the shell's PATH lacks
function Machine:other_folders()
  local own, others = self:path(), {}
  for _, folder in ipairs(search_path.folders((saved_env.read().PATH or "") .. ";" .. (env.get("PATH") or ""))) do
    if not search_path.holds(own, folder) then
      table.insert(others, folder)
    end
  end
  return others
end

---@param program string a command's first word
---@return string? file that bash runs for it
function Machine:resolve(program)
  if program:find("[/\\]") then
    return self:locate(program .. ".exe") or self:locate(program)
  end
  for _, folder in ipairs(self:path()) do
    for _, file in ipairs({ folder .. "\\" .. program .. ".exe", folder .. "\\" .. program }) do
      if search_path.is_program(file) then
        return file
      end
    end
  end
end

---@param program string a command's first word
---@return boolean
function Machine:is_pinned(program)
  return fs.type(("%s/usr/bin/%s.exe"):format(self.root, program)) ~= nil
end

---@param file string
---@return boolean
function Machine:is_other_msys(file)
  local root = inherited.msys_root(path.parent(path.slashed(file)))
  return root ~= nil and root:lower() ~= self.root:lower()
end

---Whether a command's arguments reach a Windows program: itself, or through a launcher such as npm's.
---@param program string a command's first word
---@return boolean
function Machine:is_native(program)
  local file = self:resolve(program)
  if not file or inherited.msys_root(path.parent(path.slashed(file))) then
    return false
  elseif WINDOWS_PROGRAMS[file:lower():match("%.(%a+)$")] then
    return true
  end
  local script = fs.read(file, MAX_LAUNCHER_BYTES) or ""
  local reach = script:find('"$@"', 1, true) and script or script:match("^#![^\n]*") or ""
  return (reach:find("%f[%w]node%f[%W]") or reach:find("python") or reach:find("java") or reach:find("%.exe")) ~= nil
end

---@return string program Windows PowerShell is part of Windows, and pwsh is not
function Machine:powershell()
  return self:resolve("pwsh") and "pwsh" or "powershell"
end

return machine
