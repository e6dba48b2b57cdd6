-- Finds the check files and the id of each, without running any of them.
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local report = require("pinsh.doctor.report")

local catalog = {}

local LARGEST_FILE = 256 << 10

---@class pinsh.CatalogEntry
---@field id string the file's name, if it shows no id
---@field group string
---@field file string the file's name, without its folder
---@field source? string
---@field problem? string why it cannot run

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
  local source, problem = fs.read(folder .. "/" .. file, LARGEST_FILE)
  if source and not utf8.len(source) then
    source, problem = nil, "it is not saved as UTF-8"
  end
  source = source and source:gsub("^\u{FEFF}", "")
  local id = (source and declared_id(source) or file:match("^%a%.%d+") or ""):upper()
  if not id:find("^[A-F]") then
    -- The report's schema has no group for it, so it goes into the last.
    problem = problem or 'it needs an id such as `id = "E.90"`, with a letter from A to F'
    return { id = file, group = "F", file = file, problem = problem }
  end
  return { id = id, group = id:sub(1, 1), file = file, source = source, problem = problem }
end

---@param folder string
---@return table<string, pinsh.CatalogEntry>
local function read_folder(folder)
  if fs.type(folder) ~= "directory" then
    errors.raise("INVALID_CONFIG", "The catalog %s is not a folder.", folder)
  end
  local entries = {}
  for _, file in ipairs(fs.list(folder)) do
    if file:lower():find("^[^.].*%.lua$") and fs.type(folder .. "/" .. file) == "file" then
      local entry = read_entry(folder, file)
      local twin = entries[entry.id]
      entry.problem = twin and ("%s has the same id"):format(twin.file) or entry.problem
      entries[entry.id] = entry
    end
  end
  return entries
end

---The entries that `wanted` names, in the order of their ids. Raises E_UNKNOWN_CHECK for a word that names none.
---@param folders string[] a later folder replaces an earlier one's checks by id
---@param wanted? string[] ids and group letters in either case, or "all"; by default all
---@return pinsh.CatalogEntry[]
function catalog.select(folders, wanted)
  local entries, ids = {}, {}
  for _, folder in ipairs(folders) do
    for id, entry in pairs(read_folder(folder)) do
      ids[#ids + 1] = not entries[id] and id or nil
      entries[id] = entry
    end
  end
  table.sort(ids, report.id_before)

  local words, matched, selected = {}, {}, {}
  wanted = wanted and wanted[1] and wanted or { "all" }
  for _, word in ipairs(wanted) do
    words[word:upper()] = true
  end
  for _, id in ipairs(ids) do
    local entry = entries[id]
    matched.ALL, matched[id:upper()], matched[entry.group] = true, true, true
    selected[#selected + 1] = (words.ALL or words[id:upper()] or words[entry.group]) and entry or nil
  end
  for _, word in ipairs(wanted) do
    if not matched[word:upper()] then
      local known = table.concat(ids, ", ")
      errors.raise("E_UNKNOWN_CHECK", "There is no check or group %q. The checks are: %s.", word:sub(1, 40), known)
    end
  end
  return selected
end

---The words of a list such as "A, c.4".
---@param list? string
---@return string[]
function catalog.words(list)
  local words = {}
  for word in (list or ""):gsub("，", ","):gmatch("[^,%s]+") do
    words[#words + 1] = word
  end
  return words
end

return catalog
