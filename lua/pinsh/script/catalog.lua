-- Finds the Lua scripts in a list of folders, and their helpers, without running any of them.
local document = require("pinsh.document")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")

local catalog = {}

local LARGEST_FILE = 256 << 10
local HELPERS = "helpers"
local MOST_SUBFOLDERS = 200 -- that are searched for misplaced scripts

---What tells one kind of script from another.
---@class pinsh.ScriptKind
---@field noun string such as "check"
---@field setting string the config key that lists more folders
---@field identify fun(source: string?, file: string): string?, string? gives the id, or why it has none
---@field resembles fun(source: string): any whether a file in a subfolder is one of this kind

---@class pinsh.ScriptFile
---@field id string the file's name, if it has no id or lies in a subfolder
---@field file string the file's name, without its catalog's folder
---@field source? string
---@field problem? string why it cannot run
---@field misplaced? string the id of a script that lies in a subfolder
---@field folders? string[] the catalogs whose helpers it may use, its own first

---The first `id = "..."` outside a comment whose value matches `pattern`.
---@param source string
---@param pattern string a Lua pattern without captures
---@return string?
function catalog.declared_id(source, pattern)
  local from = 1 ---@type integer?
  while from do
    local comment, inside = source:match("()%-%-()", from)
    local id = source:sub(from, (comment or 0) - 1):match("%f[%w_.]id%s*=%s*[\"'](" .. pattern .. ")[\"']")
    if id or not comment then
      return id
    end
    local level = source:match("^%[(=*)%[", inside)
    from = source:find(level and "]" .. level .. "]" or "[\r\n]", inside, level ~= nil)
  end
end

---@param kind pinsh.ScriptKind
---@param folder string
---@param file string
---@return pinsh.ScriptFile
local function read_script(kind, folder, file)
  local source, unreadable = document.text(folder .. "/" .. file, LARGEST_FILE)
  local id, nameless = kind.identify(source, file)
  return { id = id or file, file = file, source = id and source, problem = unreadable or nameless }
end

---@param folder string
---@return string[] files of Lua
---@return string[] subfolders
local function list(folder)
  local files, subfolders = {}, {}
  for _, name in ipairs(fs.list(folder)) do
    local type = name:sub(1, 1) ~= "." and fs.type(folder .. "/" .. name)
    if type == "file" and name:lower():find("%.lua$") then
      table.insert(files, name)
    elseif type == "directory" then
      table.insert(subfolders, name)
    end
  end
  return files, subfolders
end

---The scripts below a catalog's own folder. None is run, as a folder such as `old` is no place to run one from, but
---each is named, so that nobody takes it for running.
---@param kind pinsh.ScriptKind
---@param folder string
---@param waiting string[] its subfolders
---@param is_known table<string, true> folders that are not searched
---@return pinsh.ScriptFile[]
local function misplaced_scripts(kind, folder, waiting, is_known)
  local found = {}
  local advice = ("a %s in a subfolder is not run. Move it up, or add the folder to %s"):format(kind.noun, kind.setting)
  for index, subfolder in ipairs(waiting) do
    if index > MOST_SUBFOLDERS then
      break
    elseif subfolder:lower() ~= HELPERS and not is_known[folder .. "/" .. subfolder] then
      local files, deeper = list(folder .. "/" .. subfolder)
      for _, name in ipairs(files) do
        local script = read_script(kind, folder, subfolder .. "/" .. name)
        if script.source and kind.resembles(script.source) and not name:lower():find("_spec%.lua$") then
          script.misplaced, script.id, script.problem = script.id, script.file, advice
          table.insert(found, script)
        end
      end
      for _, name in ipairs(deeper) do
        table.insert(waiting, subfolder .. "/" .. name)
      end
    end
  end
  return found
end

---@param kind pinsh.ScriptKind
---@param folder string
---@param is_known table<string, true>
---@return table<string, pinsh.ScriptFile> by_id
local function read_folder(kind, folder, is_known)
  if fs.type(folder) ~= "directory" then
    errors.raise("INVALID_CONFIG", "The catalog %s is not a folder.", folder)
  end
  local scripts, files, subfolders = {}, list(folder)
  for _, file in ipairs(files) do
    local script = read_script(kind, folder, file)
    local twin = scripts[script.id]
    if twin then
      script.problem = ("%s has the same id"):format(twin.file)
    end
    scripts[script.id] = script
  end
  for _, script in ipairs(misplaced_scripts(kind, folder, subfolders, is_known)) do
    scripts[script.id] = script
  end
  return scripts
end

---Every script in `folders`, in the order of their ids. Raises INVALID_CONFIG if a folder is missing.
---@param kind pinsh.ScriptKind
---@param folders string[] a later folder replaces an earlier one's scripts by id
---@param ignored? string[] subfolders, by their full paths, that hold something else
---@return pinsh.ScriptFile[]
function catalog.read(kind, folders, ignored)
  local by_id, scripts, is_known, reachable = {}, {}, {}, {}
  for _, group in ipairs({ folders, ignored }) do
    for _, folder in ipairs(group) do
      is_known[folder] = true
    end
  end
  for _, folder in ipairs(folders) do
    reachable = { folder, table.unpack(reachable) }
    for id, script in pairs(read_folder(kind, folder, is_known)) do
      script.folders, by_id[id] = reachable, script
    end
  end
  for _, script in pairs(by_id) do
    table.insert(scripts, script)
  end
  table.sort(scripts, function(a, b)
    return a.id < b.id
  end)
  return scripts
end

---@param script pinsh.ScriptFile
---@param word string
---@return boolean
local function has_id(script, word)
  word = word:lower()
  return word == script.id:lower() or word == (script.misplaced or script.id):lower()
end

---The scripts that none of `words` names.
---@generic S: pinsh.ScriptFile
---@param scripts S[]
---@param words string[]
---@param names? fun(script: S, word: string): boolean by default, a word is an id in either letter case
---@return S[] kept
---@return string? unknown a word that names no script, and so is probably misspelt
function catalog.without(scripts, words, names)
  local kept, is_used = {}, {}
  for _, script in ipairs(scripts) do
    local is_named = false
    for _, word in ipairs(words) do
      if (names or has_id)(script, word) then
        is_named, is_used[word] = true, true
      end
    end
    if not is_named then
      table.insert(kept, script)
    end
  end
  for _, word in ipairs(words) do
    if not is_used[word] then
      return kept, word
    end
  end
  return kept
end

---The file behind a script's `require("helpers.NAME")`: in its own catalog, or else in an earlier one.
---@param script pinsh.ScriptFile
---@param module any as the script gave it
---@return { source: string?, file: string?, problem: string? }
function catalog.helper(script, module)
  local name = type(module) == "string" and #module < 100 and module:match("^" .. HELPERS .. "%.([%w_-]+)$")
  if not name then
    return { problem = ('it can require only "%s.NAME", a file in its catalog\'s folder %s'):format(HELPERS, HELPERS) }
  end
  local file = ("%s/%s.lua"):format(HELPERS, name)
  for _, folder in ipairs(script.folders) do
    if fs.type(folder .. "/" .. file) == "file" then
      local source, problem = document.text(folder .. "/" .. file, LARGEST_FILE)
      return { source = source, file = file, problem = problem and ("%s: %s"):format(file, problem) }
    end
  end
  return { problem = ("its catalog has no %s"):format(file) }
end

return catalog
