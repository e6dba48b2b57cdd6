-- Finds the check files, the id and the options of each, and their helpers, without running any of them.
local document = require("pinsh.document")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local home = require("pinsh.home")
local path = require("pinsh.path")
local report = require("pinsh.doctor.report")

local catalog = {}

local LARGEST_FILE = 256 << 10
local HELPERS = "helpers"
local MOST_SUBFOLDERS = 200 -- that are searched for misplaced checks

---@class pinsh.CatalogEntry
---@field id string the file's name, if it cannot have the id that it shows
---@field group string
---@field file string the file's name, without its catalog's folder
---@field source? string
---@field problem? string why it cannot run
---@field misplaced? string the id of a check that lies in a subfolder
---@field folders? string[] the catalogs whose helpers it may use, its own first
---@field options? table from `doctor.options`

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

---The first id outside a comment.
---@param source string
---@return string?
local function declared_id(source)
  local from = 1 ---@type integer?
  while from do
    local comment, inside = source:match("()%-%-()", from)
    local id = source:sub(from, (comment or 0) - 1):match("%f[%w_.]id%s*=%s*[\"'](%a%.%d+)[\"']")
    if id or not comment then
      return id
    end
    local level = source:match("^%[(=*)%[", inside)
    from = source:find(level and "]" .. level .. "]" or "[\r\n]", inside, level ~= nil)
  end
end

---@param folder string
---@param file string
---@return pinsh.CatalogEntry
local function read_entry(folder, file)
  local source, problem = document.text(folder .. "/" .. file, LARGEST_FILE)
  local id = (source and declared_id(source) or file:match("^%a%.%d+") or ""):upper()
  if not id:find("^[A-F]") then
    -- The report's schema has no group for it, so it goes into the last.
    problem = problem or 'it needs an id such as `id = "E.90"`, with a letter from A to F'
    return { id = file, group = "F", file = file, problem = problem }
  end
  return { id = id, group = id:sub(1, 1), file = file, source = source, problem = problem }
end

---@param folder string
---@return string[] files of Lua
---@return string[] subfolders
local function list(folder)
  local files, subfolders = {}, {}
  for _, name in ipairs(fs.list(folder)) do
    local kind = name:sub(1, 1) ~= "." and fs.type(folder .. "/" .. name)
    if kind == "file" and name:lower():find("%.lua$") then
      table.insert(files, name)
    elseif kind == "directory" then
      table.insert(subfolders, name)
    end
  end
  return files, subfolders
end

---The checks below a catalog's own folder. None is run, as a folder such as `old` is no place to run one from, but
---each is named, so that nobody takes it for running.
---@param folder string
---@param waiting string[] its subfolders
---@return pinsh.CatalogEntry[]
local function misplaced_checks(folder, waiting)
  local found = {}
  for index, subfolder in ipairs(waiting) do
    if index > MOST_SUBFOLDERS then
      break
    elseif subfolder:lower() ~= HELPERS then
      local files, deeper = list(folder .. "/" .. subfolder)
      for _, name in ipairs(files) do
        local entry = read_entry(folder, subfolder .. "/" .. name)
        if entry.source and entry.source:find("%f[%w_]run%s*=") and not name:lower():find("_spec%.lua$") then
          entry.misplaced, entry.id = entry.id, entry.file
          entry.problem = "a check in a subfolder is not run. Move it up, or add the folder to doctor.catalogs"
          table.insert(found, entry)
        end
      end
      for _, name in ipairs(deeper) do
        table.insert(waiting, subfolder .. "/" .. name)
      end
    end
  end
  return found
end

---@param folder string
---@param is_catalog table<string, true> every catalog's folder
---@return table<string, pinsh.CatalogEntry>
local function read_folder(folder, is_catalog)
  if fs.type(folder) ~= "directory" then
    errors.raise("INVALID_CONFIG", "The catalog %s is not a folder.", folder)
  end
  local entries, files, subfolders = {}, list(folder)
  for _, file in ipairs(files) do
    local entry = read_entry(folder, file)
    local twin = entries[entry.id]
    if twin then
      entry.problem = ("%s has the same id"):format(twin.file)
    end
    entries[entry.id] = entry
  end
  for _, entry in ipairs(misplaced_checks(folder, subfolders)) do
    if not is_catalog[folder .. "/" .. entry.file:match("^(.*)/")] then
      entries[entry.id] = entry
    end
  end
  return entries
end

---@param folders string[] a later folder replaces an earlier one's checks by id
---@return pinsh.CatalogEntry[] entries in the order of their ids
local function read_all(folders)
  local by_id, entries, is_catalog, reachable = {}, {}, {}, {}
  for _, folder in ipairs(folders) do
    is_catalog[folder] = true
  end
  for _, folder in ipairs(folders) do
    reachable = { folder, table.unpack(reachable) }
    for id, entry in pairs(read_folder(folder, is_catalog)) do
      entry.folders, by_id[id] = reachable, entry
    end
  end
  for _, entry in pairs(by_id) do
    table.insert(entries, entry)
  end
  table.sort(entries, function(a, b)
    return report.id_before(a.id, b.id)
  end)
  return entries
end

---@param entries pinsh.CatalogEntry[]
---@param word string an id or a group letter in either case, or "all"
---@return pinsh.CatalogEntry[]
local function named(entries, word)
  local found, wanted = {}, word:upper()
  for _, entry in ipairs(entries) do
    if wanted == "ALL" or wanted == entry.group or wanted == entry.id:upper() or wanted == entry.misplaced then
      table.insert(found, entry)
    end
  end
  return found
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
  local disabled = {}
  for _, word in ipairs(config.disable) do
    local found = named(entries, word)
    if #found == 0 then
      errors.raise("INVALID_CONFIG", "doctor.disable names %q, which is no check or group.", word:sub(1, 40))
    end
    for _, entry in ipairs(found) do
      disabled[entry] = true
    end
  end
  return only(entries, function(entry)
    return not disabled[entry]
  end)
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
    if named({ { id = id, group = id:sub(1, 1), file = "" } }, word)[1] then
      return true
    end
  end
  return false
end

---The file behind a check's `require("helpers.NAME")`: in its own catalog, or else in an earlier one.
---@param entry pinsh.CatalogEntry
---@param module any as the check gave it
---@return { source: string?, file: string?, problem: string? }
function catalog.helper(entry, module)
  local name = type(module) == "string" and #module < 100 and module:match("^" .. HELPERS .. "%.([%w_-]+)$")
  if not name then
    return {
      problem = ('a check can require only "%s.NAME", a file in its catalog\'s folder %s'):format(HELPERS, HELPERS),
    }
  end
  local file = ("%s/%s.lua"):format(HELPERS, name)
  for _, folder in ipairs(entry.folders) do
    if fs.type(folder .. "/" .. file) == "file" then
      local source, problem = document.text(folder .. "/" .. file, LARGEST_FILE)
      return { source = source, file = file, problem = problem and ("%s: %s"):format(file, problem) }
    end
  end
  return { problem = ("its catalog has no %s"):format(file) }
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
