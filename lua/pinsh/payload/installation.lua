-- Finds an installed Git for Windows or MSYS2, such as a payload is pinned from.
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local registry = require("pinsh.core.registry")
local rules = require("pinsh.payload.rules")
local search_path = require("pinsh.search_path")

local installation = {}

local WAY_ON = "Install it with `winget install Git.Git`, or name its folder: pinsh payload pin FOLDER"

local USUAL = {
  { "ProgramFiles", "/Git" },
  { "LOCALAPPDATA", "/Programs/Git" },
  { "SCOOP", "/apps/git/current" },
  { "USERPROFILE", "/scoop/apps/git/current" },
  { "SystemDrive", "/msys64" },
}

local DEEPEST = 3 -- usr/bin/bash.exe

---@param name string the top of an installation, or a program or its folder in one
---@return string? top
local function top_of(name)
  name = path.resolve(name)
  for _ = 0, DEEPEST do
    if fs.type(name .. "/" .. rules.RUNTIME) and rules.find_program(name, "bash") then
      return name
    end
    name = path.parent(name)
  end
end

---@return string[] tops those that Git's installer has noted in the registry
function installation.registered()
  local tops = {}
  for _, hive in ipairs({ "HKCU", "HKLM" }) do
    local installed = registry.get(hive, "Software\\GitForWindows", "InstallPath")
    if installed then
      table.insert(tops, tostring(installed.value))
    end
  end
  return tops
end

---@return string[] tops where installers put one when nothing points at it; they need not exist
function installation.usual()
  local tops = {}
  for _, usual in ipairs(USUAL) do
    local base = env.get(usual[1])
    if base then
      table.insert(tops, base:gsub("[/\\ ]+$", "") .. usual[2])
    end
  end
  return tops
end

---@return string[] places where one may be, in the order of preference
local function places()
  local list, usual = installation.registered(), installation.usual()
  for _, folder in ipairs(search_path.folders(env.get("PATH"))) do
    table.insert(list, folder .. "/git.exe")
  end
  return table.move(usual, 1, #usual, #list + 1, list)
end

---@param top string
---@return integer worth how many of the required programs it has; none count beside a bash that is too old
local function worth(top)
  local count = 0
  for _, program in ipairs(rules.INVENTORY.required) do
    count = count + (rules.find_program(top, program) and 1 or 0)
  end
  return rules.find_old_bash(top) and 0 or count
end

---The installation with the most of the required programs, so that an editor's MinGit on PATH hides no whole Git.
---@return string top
function installation.find()
  local best
  for _, place in ipairs(places()) do
    local top = path.is_absolute(place) and fs.type(place) and top_of(place)
    if top and (not best or worth(top) > worth(best)) then
      best = top
    end
  end
  return best or errors.raise("missing-binary", "Git for Windows was not found, so there is no bash to pin. %s", WAY_ON)
end

---@param given string as the user named it
---@return string top
function installation.at(given)
  local problem = "%s is not Git for Windows or MSYS2, which have bash and %s. %s"
  return fs.type(given) and top_of(given) or errors.raise("missing-binary", problem, given, rules.RUNTIME, WAY_ON)
end

return installation
