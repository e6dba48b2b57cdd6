-- The copies of one call: made before its command runs, and afterwards kept only where the file has changed.
local async = require("pinsh.async")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local store = require("pinsh.shell.safety.rescue.store")
local uv = require("luv")

local copies = {}

local MAX_FILES, MAX_BYTES = 2000, 64 << 20
local LARGE_BYTES = 1 << 20 -- such files wait until the others are safe

-- Files that there was no room for are watched, so that a limit is mentioned only if it has cost something.
local MAX_WATCHED = 20000

local BREATH_NS = 20e6 -- the copying yields this often, so that other sessions can run
local OWNER_RUNS = tonumber("100", 8)
local NAMES_SHOWN, LONGEST_NAME = 3, 80

local OVER_LIMIT = "the limit for one call is 2,000 files and 64 MiB"
local OUT_OF_TIME = "the limit for one call is 2 s"

---@class pinsh.FileAtRisk
---@field path string
---@field name string relative to the base
---@field stat pinsh.Stat
---@field problem? string why it has no copy

---@class pinsh.Copies
---@field private base string the originals' common folder, whose layout the folder of copies repeats
---@field private files pinsh.FileAtRisk[]
---@field private folder? string
---@field private made table<string, true> the folders inside it
---@field private count integer
---@field private bytes integer
---@field private problem? string why some files at risk are not even known
local Copies = {}
Copies.__index = Copies

---@param folders string[]
---@return string base the deepest folder that has them all, with a slash at its end; empty if they are on two drives
local function common_folder(folders)
  local base = (folders[1] or ""):gsub("/?$", "/", 1)
  for _, folder in ipairs(folders) do
    while (folder .. "/"):sub(1, #base) ~= base do
      base = base:gsub("[^/]*/$", "")
    end
  end
  return base
end

---@param at_risk pinsh.AtRisk
---@return string[] files the modified ones, and then the untracked from the top down: dependencies lie deep
local function by_worth(at_risk)
  local files, levels, deepest = table.move(at_risk.modified, 1, #at_risk.modified, 1, {}), {}, 0
  for _, file in ipairs(at_risk.untracked) do
    local _, depth = file:gsub("/", "/")
    levels[depth], deepest = levels[depth] or {}, math.max(deepest, depth)
    table.insert(levels[depth], file)
  end
  for depth = 1, deepest do
    table.move(levels[depth] or {}, 1, #(levels[depth] or {}), #files + 1, files)
  end
  return files
end

---@private
---@param file pinsh.FileAtRisk
---@return string? problem
function Copies:copy(file)
  if self.count >= MAX_FILES or self.bytes + file.stat.size > MAX_BYTES then
    return OVER_LIMIT
  end
  local ok, problem
  if not self.folder then
    self.folder, problem = store.new_folder()
    if not self.folder then
      return problem
    end
  end
  local copy = self.folder .. "/" .. file.name
  if not self.made[path.parent(copy)] then
    self.made[path.parent(copy)] = fs.make_folders(path.parent(copy))
  end
  ok, problem = fs.copy(file.path, copy, fs.PRIVATE_FILE | file.stat.mode & OWNER_RUNS)
  if not ok then
    fs.unlink(copy)
    return problem
  end
  self.count, self.bytes = self.count + 1, self.bytes + file.stat.size
end

---@async
---@param at_risk pinsh.AtRisk
---@param has_time fun(): boolean
---@return pinsh.Copies
function copies.make(at_risk, has_time)
  local self = { base = common_folder(at_risk.roots), files = {}, made = {}, count = 0, bytes = 0 }
  setmetatable(self, Copies)
  local own, seen, large, breathed = (fs.real_path(store.root()) or store.root()) .. "/", {}, {}, uv.hrtime()
  for _, name in ipairs(by_worth(at_risk)) do
    if #self.files >= MAX_WATCHED or not has_time() then
      self.problem = has_time() and OVER_LIMIT or nil
      break
    end
    local stat = not seen[name] and name:sub(1, #own) ~= own and fs.lstat(name)
    if stat and stat.type == "file" then
      local file = { path = name, name = name:sub(#self.base + 1):gsub("^(%a):/", "%1/"):gsub("^/+", ""), stat = stat }
      seen[name] = true
      table.insert(self.files, file)
      if stat.size > LARGE_BYTES then
        table.insert(large, file)
      else
        file.problem = self:copy(file)
      end
    end
    if uv.hrtime() - breathed > BREATH_NS then
      async.sleep(1)
      breathed = uv.hrtime()
    end
  end
  self.problem = at_risk.problem or self.problem or not has_time() and OUT_OF_TIME or nil
  for _, file in ipairs(large) do
    file.problem = not has_time() and OUT_OF_TIME or self:copy(file)
    async.sleep(1)
  end
  return self
end

---@param file pinsh.FileAtRisk
---@return boolean
local function looks_untouched(file)
  local now, before = fs.lstat(file.path), file.stat
  return now ~= nil
    and now.size == before.size
    and now.mtime.sec == before.mtime.sec
    and now.mtime.nsec == before.mtime.nsec
end

---Removes the copies of the files that are as they were.
---@private
---@return pinsh.FileAtRisk[] rescued
---@return pinsh.FileAtRisk[] lost
function Copies:sort_out()
  local rescued, lost = {}, {}
  for _, file in ipairs(self.files) do
    local copy = ("%s/%s"):format(self.folder, file.name)
    if not (file.problem or fs.lstat(copy)) then
      file.problem = "the copies were removed meanwhile"
    end
    if file.problem then
      lost[#lost + 1] = not looks_untouched(file) and file or nil
    elseif fs.type(file.path) == "file" and fs.same(file.path, copy) then
      fs.unlink(copy)
    else
      table.insert(rescued, file)
    end
  end
  return rescued, lost
end

---@param folder string
---@return boolean removed it had no file at any depth
local function remove_empty_folders(folder)
  local is_empty = true
  for name, type in pairs(fs.entries(folder)) do
    local inner = folder .. "/" .. name
    is_empty = type ~= "file" and fs.type(inner) == "directory" and remove_empty_folders(inner) and is_empty
  end
  return is_empty and fs.remove(folder)
end

---@param files pinsh.FileAtRisk[]
---@return string words such as "2 uncommitted files (a.js, b.js)"
local function listed(files)
  local names = {}
  for index = 1, math.min(#files, NAMES_SHOWN) do
    local name = files[index].name:gsub("%c", "?")
    names[index] = #name <= LONGEST_NAME and name or ".../" .. path.name(name)
  end
  names[#names + 1] = #files > NAMES_SHOWN and "..." or nil
  return ("%d uncommitted file%s (%s)"):format(#files, files[2] and "s" or "", table.concat(names, ", "))
end

---Call it when the command has ended.
---@return string? notice one line on what was kept, and on what could not be
function Copies:finish()
  local rescued, lost = self:sort_out()
  local sentences = {}
  if self.folder and not remove_empty_folders(self.folder) then
    fs.touch(self.folder)
    store.prune()
  end
  if lost[1] then
    local sentence = "No copy could be kept of %s%s that this removed or changed: %s."
    table.insert(sentences, sentence:format(self.problem and "at least " or "", listed(lost), lost[1].problem))
  elseif self.problem then
    table.insert(sentences, ("Not every uncommitted file at risk could be copied first: %s."):format(self.problem))
  end
  -- Last, so that no full stop follows the folder's name.
  if rescued[1] then
    local copy = rescued[2] and "Copies are" or "A copy is"
    table.insert(sentences, ("This removed or changed %s. %s in %s"):format(listed(rescued), copy, self.folder))
  end
  return sentences[1] and table.concat(sentences, " ")
end

return copies
