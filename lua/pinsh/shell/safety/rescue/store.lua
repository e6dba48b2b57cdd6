-- Where rescued files lie: a folder for each call, named for its time, in the state folder.
local fs = require("pinsh.fs")
local home = require("pinsh.home")

local store = {}

local KEPT_DAYS, MAX_BYTES = 7, 256 << 20
local BLOCK_BYTES = 4096 -- what even an empty file is taken to cost

---The sizes that were worked out before, by the folder and the time of its last change.
---@type table<string, integer>
local known_sizes = {}

---@return string
function store.root()
  return home.folder() .. "/rescued"
end

---@return string? folder new and private
---@return string? problem
function store.new_folder()
  local made, problem = fs.make_folders(store.root())
  if not made then
    return nil, problem
  end
  return fs.make_temp_folder(store.root() .. os.date("!/%Y%m%d-%H%M%S-"))
end

---@return string[] folders those that pinsh has made, oldest first by the time in their names
local function folders()
  local root, found = store.root(), {}
  for _, name in ipairs(fs.list(root)) do
    found[#found + 1] = name:find("^%d+%-%d+%-%w+$") and root .. "/" .. name or nil
  end
  return found
end

---@param stat pinsh.Stat
---@return boolean
local function is_expired(stat)
  return os.time() - stat.mtime.sec > KEPT_DAYS * 24 * 60 * 60
end

---Removes the folders that are older than KEPT_DAYS. It is quick enough for every start.
function store.expire()
  for _, folder in ipairs(folders()) do
    local stat = fs.lstat(folder)
    if not (stat and is_expired(stat)) then
      return
    end
    fs.remove(folder)
  end
end

---@param folder string
---@return integer bytes
local function size_of(folder)
  local bytes = 0
  for _, name in ipairs(fs.list_files(folder)) do
    bytes = bytes + math.max((fs.lstat(folder .. "/" .. name) or { size = 0 }).size, BLOCK_BYTES)
  end
  return bytes
end

---Keeps the newest folders that fit into the store's size, and removes the rest.
function store.prune()
  local kept = {}
  for _, folder in ipairs(folders()) do
    local stat = fs.lstat(folder)
    if stat then
      table.insert(kept, { folder = folder, stat = stat, time = stat.mtime.sec * 1000000000 + stat.mtime.nsec })
    end
  end
  table.sort(kept, function(a, b)
    return a.time > b.time
  end)
  local total, sizes = 0, {}
  for _, each in ipairs(kept) do
    local key = each.folder .. each.time
    sizes[key] = known_sizes[key] or size_of(each.folder)
    total = total + sizes[key]
    if total > MAX_BYTES or is_expired(each.stat) then
      fs.remove(each.folder)
    end
  end
  known_sizes = sizes
end

return store
