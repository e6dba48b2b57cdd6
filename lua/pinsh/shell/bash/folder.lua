-- The private folder of a session. The session holds a lock in it, and each start sweeps those that nobody holds.
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local lock = require("pinsh.lock")
local path = require("pinsh.path")
local system = require("pinsh.core.system")
local uv = require("luv")

local folder = {}

local KEPT_SECONDS = 24 * 60 * 60
local LOCK_NAME = "lock"

---@class pinsh.Folder
---@field path string
---@field tmp string what commands get as their temp folder; our own files sit beside it, out of their way
---@field package children integer how many folders have been made in it
---@field package lock? string the file that is held while it is in use; only a session's own folder has one
---@field package unlock? pinsh.Stopper
local Folder = {}
Folder.__index = Folder

---@return string
local function temp_root()
  return path.resolve(assert(uv.os_tmpdir()))
end

---@generic T
---@param result T?
---@param problem? string
---@return T
local function checked(result, problem)
  return result or errors.raise("TEMP_UNAVAILABLE", "Cannot write in the temp folder %s (%s).", temp_root(), problem)
end

---@param name string
---@return table? stat only for a real folder of this user's
local function own_folder(name)
  local stat = fs.lstat(name)
  return stat and stat.type == "directory" and stat.uid == (uv.getuid and uv.getuid() or stat.uid) and stat or nil
end

---@param owner integer|"kept"
---@return pinsh.Folder
local function create(owner)
  local made = checked(fs.make_temp_folder(("%s/pinsh-%s-"):format(temp_root(), owner)))
  return setmetatable({ path = made, tmp = made .. "/tmp", children = 0 }, Folder)
end

---@return pinsh.Folder
function folder.new()
  local self = create(math.tointeger(uv.os_getpid()) or 0)
  self.lock = self.path .. "/" .. LOCK_NAME
  self:hold()
  return self
end

---A folder that outlives this process by a day.
---@return pinsh.Folder
function folder.kept()
  return create("kept")
end

---A pid cannot tell, as it may be in use again, or be of another PID namespace. It decides only for a folder without
---a lock file, which is being made, or was left half made.
---@param name string of a session's folder
---@param pid integer in that name
---@return boolean
local function is_abandoned(name, pid)
  local file = name .. "/" .. LOCK_NAME
  if fs.type(file) ~= "file" then
    return not system.process_exists(pid)
  end
  local unlock <close> = lock.take(file)
  return unlock ~= nil
end

---Removes the folders of sessions that are gone, and kept folders past their day.
function folder.sweep()
  local root = temp_root()
  for _, name in ipairs(fs.list(root)) do
    local owner, full = name:match("^pinsh%-(%w+)%-%w%w%w%w%w%w$"), root .. "/" .. name
    local stat = owner and own_folder(full)
    local pid = stat and owner:find("^%d+$") and math.tointeger(tonumber(owner))
    local expired = stat and owner == "kept" and os.time() - stat.mtime.sec > KEPT_SECONDS
    if expired or pid and is_abandoned(full, pid) then
      fs.remove(full)
    end
  end
end

---Takes the lock, unless it has it. Where files cannot be locked, no sweep can take the lock either.
---@package
function Folder:hold()
  if self.lock and not (self.unlock and fs.type(self.lock)) then
    self:let_go()
    self.unlock = lock.take(self.lock)
  end
end

---@private
function Folder:let_go()
  if self.unlock then
    self.unlock()
    self.unlock = nil
  end
end

---Makes the folder and its tmp/ again, if a command has removed them.
---@return boolean made something was missing
function Folder:repair()
  if fs.is_folder(self.tmp) then
    return false
  end
  checked(own_folder(self.path) or fs.make_folders(self.path))
  checked(own_folder(self.path), self.path .. " is not ours any more")
  self:hold()
  fs.remove(self.tmp)
  checked(fs.make_folders(self.tmp))
  return true
end

---@param prefix string
---@return string name that is new in this folder
function Folder:new_name(prefix)
  self.children = self.children + 1
  return ("%s/%s-%d"):format(self.path, prefix, self.children)
end

---A folder inside this one, for one bash.
---@return pinsh.Folder
function Folder:new_child()
  local made = self:new_name("bash")
  checked(fs.make_folders(made))
  return setmetatable({ path = made, tmp = made .. "/tmp", children = 0 }, Folder)
end

---@param name string
---@param content string
---@return string file
function Folder:write(name, content)
  local file = self.path .. "/" .. name
  fs.unlink(file) -- a process from an earlier call may still be reading it
  checked(fs.write(file, content))
  return file
end

function Folder:remove()
  self:let_go()
  fs.remove(self.path)
end

return folder
