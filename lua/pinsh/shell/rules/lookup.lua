-- The machine as one command sees it: its files, its PATH and its programs.
local commands = require("pinsh.shell.rules.commands")
local env = require("pinsh.env")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local platform = require("pinsh.shell.platform")
local search_path = require("pinsh.search_path")
local system = require("pinsh.core.system")

local lookup = {}

local WINDOWS = system.platform == "win32"
local MAX_LAUNCHER_BYTES = 16 * 1024
local WINDOWS_PROGRAMS = { exe = true, com = true, bat = true, cmd = true }

---@class pinsh.Lookup
---@field private root string the payload's, which on Windows is bash's /
---@field private cwd? string
---@field variable fun(name: string): string? an exported one
local Lookup = {}
Lookup.__index = Lookup

---@param root string
---@param cwd? string
---@param exported fun(name: string): string?
---@return pinsh.Lookup
function lookup.new(root, cwd, exported)
  local function variable(name)
    local value = exported(name)
    -- Before its first call, a shell's PATH is known only as Windows writes it.
    if WINDOWS and name == "PATH" and value and value:find("^%a:[/\\]") then
      return (value:gsub("[^;]+", commands.bash_path):gsub(";", ":"))
    end
    return value
  end
  return setmetatable({ root = root, cwd = cwd, variable = variable }, Lookup)
end

---@private
---@param name string a path as bash would write it
---@return string? file absolute and in the system's form, unless that cannot be told
function Lookup:absolute(name)
  name = platform.folder(name)
  if WINDOWS and name:find("^/%f[^/]") or WINDOWS and name == "/" then
    name = self.root .. name:gsub("^/bin%f[/\0]", "/usr/bin")
  end
  if name == "" or name:find("\0", 1, true) or not (self.cwd or path.is_absolute(name)) then
    return nil
  end
  return path.resolve(name, self.cwd)
end

---@param file? string
---@return boolean
local function is_near(file)
  return file ~= nil and not file:find("^//") -- asking another computer can take many seconds
end

---@param name string a path as bash would write it
---@return pinsh.RuleFile?
function Lookup:file(name)
  local file = self:absolute(name)
  if not (file and is_near(file)) then
    return file and { path = file, real = file } or nil
  end
  local link = fs.lstat(file)
  return {
    path = file,
    real = fs.real_path(file) or file,
    type = fs.type(file),
    link = link and link.type == "link" or nil,
    executable = search_path.is_program(file),
  }
end

---@private
---@return string[] folders of the shell's PATH, as the system writes them
function Lookup:path()
  local folders = {}
  for entry in (self.variable("PATH") or ""):gmatch("[^:]+") do
    local folder = self:absolute(entry)
    if folder and is_near(folder) then
      table.insert(folders, WINDOWS and folder:gsub("/", "\\") or folder)
    end
  end
  return folders
end

---@param file string
---@return string? root of the MSYS installation that the file is a program of
local function msys_root(file)
  return WINDOWS and require("pinsh.shell.platform.windows.inherited").msys_root(path.parent(path.slashed(file))) or nil
end

---@private
---@param file string
---@return boolean
function Lookup:is_other_msys(file)
  return not fs.same_place(msys_root(file) or self.root, self.root)
end

---Whether a program's arguments reach a Windows program: itself, or through a launcher such as npm's.
---@param file string
---@return boolean
local function is_native(file)
  if not WINDOWS or msys_root(file) then
    return false
  elseif WINDOWS_PROGRAMS[file:lower():match("%.(%a+)$")] then
    return true
  end
  local script = fs.read(file, MAX_LAUNCHER_BYTES) or ""
  local reach = script:find('"$@"', 1, true) and script or script:match("^#![^\n]*") or ""
  return (reach:find("%f[%w]node%f[%W]") or reach:find("python") or reach:find("java") or reach:find("%.exe")) ~= nil
end

---@param name string a command's first word
---@return pinsh.RuleProgram?
function Lookup:program(name)
  local places = name:find("[/\\]") and { "" } or self:path()
  for _, folder in ipairs(places) do
    local file = folder == "" and self:absolute(name) or path.slashed(folder) .. "/" .. name
    for _, ending in ipairs(WINDOWS and { ".exe", "" } or { "" }) do
      if is_near(file) and search_path.is_program(file .. ending) then
        file = file .. ending
        return { path = file, native = is_native(file), foreign = self:is_other_msys(file) }
      end
    end
  end
end

---@param name string
---@return pinsh.RuleInstall[] installs on the shell's PATH, and then on the user's saved PATH and the host's
function Lookup:installs(name)
  local own, saved = self:path(), WINDOWS and require("pinsh.saved_env").read().PATH or ""
  local others = search_path.folders(saved .. path.list_separator .. (env.get("PATH") or ""))
  local all, installs = table.move(others, 1, #others, #own + 1, { table.unpack(own) }), {}
  local found = search_path.find(name, all, env.get("PATHEXT"))
  -- Windows would not run a script that has no ending, but bash does.
  if WINDOWS and not found[1] and not name:find("[/\\:]") then
    for _, folder in ipairs(all) do
      local script = folder .. "\\" .. name
      if fs.type(script) == "file" then
        table.insert(found, { path = script, folder = folder, extension = "" })
      end
    end
  end
  for index, install in ipairs(found) do
    installs[index] = { path = install.path, folder = install.folder, extension = install.extension }
    installs[index].onPath = search_path.holds(own, install.folder)
    installs[index].foreign = self:is_other_msys(install.path)
  end
  return installs
end

return lookup
