-- Which checks there are, with the options of each. None of them is run.
local errors = require("pinsh.errors")
local home = require("pinsh.home")
local path = require("pinsh.path")
local report = require("pinsh.doctor.report")
local scripts = require("pinsh.script.catalog")

local catalog = {}

---@class pinsh.CatalogEntry: pinsh.ScriptFile
---@field group string
---@field options? table from `doctor.options`

---@type pinsh.ScriptKind
local CHECK = {
  noun = "check",
  setting = "doctor.catalogs",
  identify = function(source, file)
    local id = (source and scripts.declared_id(source, "%a%.%d+") or file:match("^%a%.%d+") or ""):upper()
    if id:find("^[A-F]") then
      return id
    end
    return nil, 'it needs an id such as `id = "E.90"`, with a letter from A to F'
  end,
  resembles = function(source)
    return source:find("%f[%w_]run%s*=")
  end,
}

---The shipped catalog, and then the config's.
---@param engine pinsh.EngineOptions
---@return string[]
function catalog.folders(engine)
  local config = engine.config.doctor
  local folders = { engine.root .. "/share/pinsh/checks", config.catalog }
  table.move(config.catalogs, 1, #config.catalogs, #folders + 1, folders)
  for index, folder in ipairs(folders) do
    folders[index] = path.resolve(home.expand(folder))
  end
  return folders
end

---@param folders string[]
---@return pinsh.CatalogEntry[] entries in the order of their ids
local function read_all(folders)
  local entries = scripts.read(CHECK, folders, { folders[1] .. "/shell" }) --[[@as pinsh.CatalogEntry[] ]]
  for _, entry in ipairs(entries) do
    -- The report's schema has no group for a file without an id, so that goes into the last.
    entry.group = (entry.misplaced or entry.id):match("^([A-F])%.%d+$") or "F"
  end
  table.sort(entries, function(a, b)
    return report.id_before(a.id, b.id)
  end)
  return entries
end

---@param entry pinsh.CatalogEntry
---@param word string an id or a group letter in either case, or "all"
---@return boolean
local function is_named(entry, word)
  word = word:upper()
  return word == "ALL" or word == entry.group or word == entry.id:upper() or word == entry.misplaced
end

---@param entries pinsh.CatalogEntry[]
---@param keep fun(entry: pinsh.CatalogEntry): any
---@return pinsh.CatalogEntry[]
local function only(entries, keep)
  local kept = {}
  for _, entry in ipairs(entries) do
    if keep(entry) then
      table.insert(kept, entry)
    end
  end
  return kept
end

---@param entries pinsh.CatalogEntry[]
---@param word string
---@return pinsh.CatalogEntry[]
local function named(entries, word)
  return only(entries, function(entry)
    return is_named(entry, word)
  end)
end

---Gives each entry its options, and leaves out those that are turned off. A misspelt id is an error, not a no-op.
---@param entries pinsh.CatalogEntry[]
---@param config pinsh.DoctorConfig
---@return pinsh.CatalogEntry[]
local function configured(entries, config)
  for id, options in pairs(config.options) do
    local entry = id:find("%.") and named(entries, id)[1]
      or errors.raise("INVALID_CONFIG", "doctor.options names %q, which is the id of no check.", id:sub(1, 40))
    if entry.options then
      errors.raise("INVALID_CONFIG", "doctor.options names %s twice.", entry.id)
    end
    entry.options = options
  end
  local enabled, unknown = scripts.without(entries, config.disable, is_named)
  if unknown then
    errors.raise("INVALID_CONFIG", "doctor.disable names %q, which is no check or group.", unknown:sub(1, 40))
  end
  return enabled
end

---The entries that `wanted` names, in the order of their ids. Raises E_UNKNOWN_CHECK for a word that names none.
---@param context pinsh.DoctorContext
---@param wanted? string[] ids and group letters in either case, or "all"; by default all
---@return pinsh.CatalogEntry[]
function catalog.select(context, wanted)
  local all = read_all(context.catalogs)
  local enabled, chosen = configured(all, context.config), {}
  if not (wanted and wanted[1]) then
    return enabled
  end
  for _, word in ipairs(wanted) do
    local found = named(enabled, word)
    if #found == 0 and named(all, word)[1] then
      errors.raise("E_UNKNOWN_CHECK", "%s is turned off by doctor.disable.", word:upper())
    elseif #found == 0 then
      local known = table.concat(report.ids(enabled), ", ")
      errors.raise("E_UNKNOWN_CHECK", "There is no check or group %q. The checks are: %s.", word:sub(1, 40), known)
    end
    for _, entry in ipairs(found) do
      chosen[entry] = true
    end
  end
  return only(enabled, function(entry)
    return chosen[entry]
  end)
end

---@param context pinsh.DoctorContext
---@param id string
---@return boolean
function catalog.is_disabled(context, id)
  for _, word in ipairs(context.config.disable) do
    if is_named({ id = id, group = id:sub(1, 1), file = "" }, word) then
      return true
    end
  end
  return false
end

---The words of a list such as "A, c.4".
---@param typed? string
---@return string[]
function catalog.words(typed)
  local words = {}
  for word in (typed or ""):gsub("，", ","):gmatch("[^,%s]+") do
    table.insert(words, word)
  end
  return words
end

return catalog
