-- The files that a client's rules were read from: it tells when one has changed, and collects what could not be read.
local document = require("pinsh.document")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local jsonc = require("pinsh.formats.jsonc")
local path = require("pinsh.path")
local system = require("pinsh.core.system")

local LARGEST = 4 << 20
-- A file system's clock is coarse, so a file this new may change again without a sign in its stat.
local UNSETTLED_SECONDS = 2

---@class pinsh.RuleSources
---@field workspace string
---@field unread { file: string, what: string, why: string }[]
---@field private versions table<string, string> by file or folder, those that are absent too
---@field private parsed table<string, any> by file
---@field private earlier table<string, any> what the last reading parsed
---@field private unsettled? boolean
local Sources = {}
Sources.__index = Sources

---@param workspace string
---@param previous? pinsh.RuleSources
---@return pinsh.RuleSources
function Sources.new(workspace, previous)
  local earlier = previous and previous.parsed or {}
  return setmetatable({ workspace = workspace, unread = {}, versions = {}, parsed = {}, earlier = earlier }, Sources)
end

---@return boolean
function Sources:have_changed()
  for name, version in pairs(self.versions) do
    if fs.version(fs.stat(name)) ~= version then
      return true
    end
  end
  return self.unsettled == true
end

---@private
---@param name string
---@return string? type
function Sources:watch(name)
  local stat = fs.stat(name)
  self.versions[name] = fs.version(stat)
  self.unsettled = self.unsettled or stat and math.abs(os.time() - stat.mtime.sec) <= UNSETTLED_SECONDS
  return stat and stat.type
end

---Notes a rule that does not bind win_bash.
---@param file string
---@param what string
---@param why string
function Sources:skip(file, what, why)
  table.insert(self.unread, { file = file, what = what, why = why })
end

---Runs an action that reads one rule. If it raises BAD_SYNTAX, the rule is noted and left out.
---@param file string
---@param what string
---@param action fun(): any
---@return any result
function Sources:try(file, what, action)
  local ok, result = errors.try(action)
  if ok then
    return result
  elseif result.code ~= "BAD_SYNTAX" then
    error(result)
  end
  self:skip(file, what, result.message)
end

---A file that breaks keeps the rules that it had, so that a slip in an edit does not lift them.
---@param file string
---@param parse fun(text: string): any raises BAD_SYNTAX
---@return any parsed nil when there is no such file
function Sources:read(file, parse)
  if self:watch(file) ~= "file" then
    return nil
  end
  self.parsed[file] = self:try(file, self.earlier[file] and "the last edit" or "the rules", function()
    local text, problem = document.text(file, LARGEST)
    return parse(text or errors.raise("BAD_SYNTAX", "%s", problem)) or {}
  end) or self.earlier[file]
  return self.parsed[file]
end

---@param file string
---@return any value
function Sources:json(file)
  return self:read(file, function(text)
    return jsonc.decode(text, jsonc.parse(text))
  end)
end

---@param file string
---@return table? value
function Sources:toml(file)
  return self:read(file, function(text)
    local toml = require("pinsh.formats.toml")
    return toml.decode(toml.parse(text))
  end)
end

---@param name string a folder, or one file
---@param suffix string
---@return string[] files those in it whose names end so, in order
function Sources:list(name, suffix)
  local kind, files = self:watch(name), {}
  if kind ~= "directory" then
    return { kind and name }
  end
  for _, child in ipairs(fs.list(name)) do
    if child:sub(-#suffix) == suffix then
      table.insert(files, name .. "/" .. child)
    end
  end
  return files
end

---@param start string
---@return string[] folders from the root of its repository, or else of the file system, down to it
---@return boolean in_repository
function Sources.ancestors(start)
  local folders = { start }
  while not fs.type(folders[1] .. "/.git") do
    if path.parent(folders[1]) == folders[1] then
      return folders, false
    end
    table.insert(folders, 1, path.parent(folders[1]))
  end
  return folders, true
end

---@param start string
---@return string[] folders from the root of its repository down to it, or else itself alone
function Sources.project_folders(start)
  local folders, in_repository = Sources.ancestors(start)
  return in_repository and folders or { start }
end

---@param name string
---@return string folder where an administrator keeps the settings of a program of this name
function Sources.system_folder(name)
  return (system.platform == "win32" and "C:/ProgramData/" or "/etc/") .. name
end

return Sources
