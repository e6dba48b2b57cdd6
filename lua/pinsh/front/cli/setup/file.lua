-- One settings file of a client. The client may save it at any moment, and no change of the client's may be lost.
local async = require("pinsh.async")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local uv = require("luv")

local LARGEST = 64 << 20
local MOST_TRIES, PAUSE_MS = 100, 20
local SETTLE_MS = 100
local MOST_LINKS = 40
local PERMISSIONS = tonumber("777", 8)
local KEEPS_CHANGING = "another program keeps changing it"

---A file's text. An edit gives a new document, or raises SETUP_UNSURE if it might lose a setting or a comment.
---@class pinsh.SettingsDocument
---@field text string
---@field get fun(self: pinsh.SettingsDocument, keys: pinsh.KeyPath): any
---@field set fun(self: pinsh.SettingsDocument, keys: pinsh.KeyPath, value: any): pinsh.SettingsDocument
---@field remove fun(self: pinsh.SettingsDocument, keys: pinsh.KeyPath): pinsh.SettingsDocument keeps its comments

---@alias pinsh.SettingsEdit fun(document: pinsh.SettingsDocument): pinsh.SettingsDocument

---@class pinsh.SettingsFile
---@field name string
---@field private format { open: fun(text: string): pinsh.SettingsDocument }
---@field private last? pinsh.SettingsDocument
local File = {}
File.__index = File

---@param name string absolute
---@return pinsh.SettingsFile
function File.new(name)
  local format = name:find("%.toml$") and "toml" or "jsonc"
  return setmetatable({ name = name, format = require("pinsh.front.cli.setup." .. format) }, File)
end

---@private
---@return string text empty when there is no file
function File:read()
  local text, problem, code = fs.read(self.name, LARGEST)
  if code == "ENOENT" then
    return ""
  elseif not text then
    errors.raise("SETUP_UNSURE", "it cannot be read (%s)", problem)
  elseif text:find("\0", 1, true) then
    errors.raise("SETUP_UNSURE", "it is not saved as UTF-8")
  end
  return assert(text)
end

---An empty or broken file may be one that the client is just writing, so it is believed only if it stays that way.
---@return pinsh.SettingsDocument
function File:document()
  for _ = 1, MOST_TRIES do
    local text = self:read()
    if self.last and self.last.text == text and text ~= "" then
      return self.last
    end
    local ok, result = errors.try(self.format.open, text)
    local is_settled = ok and (text ~= "" or not fs.type(self.name))
    if not is_settled then
      local stamp = fs.stat(self.name)
      async.pause(SETTLE_MS)
      is_settled = self:read() == text and self:still_is(stamp)
    end
    if is_settled and ok then
      self.last = result
      return result
    elseif is_settled then
      error(result.code == "BAD_SYNTAX" and errors.new("SETUP_UNSURE", result.message) or result)
    end
  end
  return errors.raise("SETUP_UNSURE", KEEPS_CHANGING)
end

---@param edit pinsh.SettingsEdit
---@return string text what a file would hold that had nothing else
function File:block(edit)
  return edit(self.format.open("")).text
end

---This is the last thing to check, since it takes far less time than reading a large file.
---@private
---@param stat? pinsh.Stat
---@return boolean
function File:still_is(stat)
  return fs.version(fs.stat(self.name)) == fs.version(stat)
end

---Follows symbolic links, also to a file that is not there yet.
---@param name string
---@return string
local function link_target(name)
  for _ = 1, MOST_LINKS do
    local target = fs.read_link(name)
    if not target then
      break
    end
    name = path.resolve(target, fs.real_path(path.parent(name)))
  end
  return name
end

---Makes a folder and its missing parents for the owner of the folder above them, who need not be the one who runs this.
---@param folder string
---@return pinsh.Stat? stat
local function ensure_folder(folder)
  if not fs.type(folder) and path.parent(folder) ~= folder then
    local above = ensure_folder(path.parent(folder))
    if above and fs.make_folders(folder) then
      fs.chown(folder, above)
    end
  end
  return fs.stat(folder)
end

---@param ok any
---@param problem? string
local function must(ok, problem)
  if not ok then
    errors.raise("SETUP_UNSURE", "it cannot be written (%s)", problem)
  end
end

---Saves the new text, unless the file no longer holds the old one. The text goes into a draft, which then takes the
---file's place in one step. Where that would split a hard link, change the owner or undo a mount, the file itself is
---written, and the draft stays beside it until that has succeeded.
---@private
---@param old string
---@param new string
---@return boolean saved
---@return string? obstacle
function File:save(old, new)
  local name = link_target(self.name)
  local stat, folder = fs.stat(name), ensure_folder(path.parent(name))
  if stat and not fs.access(name, "W") then
    errors.raise("SETUP_UNSURE", "it is read-only")
  end
  local draft = ("%s.pinsh-draft-%d"):format(name, uv.os_getpid())
  local discard <close> = async.stopper(function()
    fs.remove(draft)
  end)
  discard()
  must(fs.write(draft, new, { exclusive = true, durable = true }))
  local has_owner = fs.chown(draft, stat or assert(folder))
  if stat then
    must(fs.chmod(draft, stat.mode & PERMISSIONS))
  end
  -- Linux can take milliseconds over the client's own rename, and shows the old file meanwhile. Any change to the
  -- folder waits for that rename to end, also one that does nothing.
  if not (self:read() == old and fs.rename(draft, draft, 0) and self:still_is(stat)) then
    return false, KEEPS_CHANGING
  end
  if not stat or has_owner and stat.nlink == 1 then
    local renamed, problem, code = fs.rename(draft, name, 0)
    if code == "EPERM" then -- on Windows, another program has it open
      return false, ("it cannot be replaced (%s)"):format(problem)
    elseif code ~= "EBUSY" then
      must(renamed, problem)
      return true
    end
  end
  local written, problem = fs.write(name, new, { durable = true })
  if not written then
    fs.rename(draft, name .. ".pinsh-saved")
    errors.raise("SETUP_FAILED", "%s was cut short (%s). Its whole text is in %s.pinsh-saved.", name, problem, name)
  end
  return true
end

---@param edit pinsh.SettingsEdit
---@return boolean
function File:would_change(edit)
  local document = self:document()
  return edit(document).text ~= document.text
end

---Makes an edit. If the client saves the file meanwhile, the edit is made again on what the client saved. A client that
---had just read the file may also save over the edit, so the file is looked at once more a moment later.
---@param edit pinsh.SettingsEdit
function File:change(edit)
  local saved, obstacle
  for _ = 1, MOST_TRIES do
    local document = self:document()
    local edited = edit(document)
    if edited.text == document.text then
      return
    end
    saved, obstacle = self:save(document.text, edited.text)
    self.last = saved and edited or document
    async.pause(saved and SETTLE_MS or math.random(PAUSE_MS))
  end
  errors.raise("SETUP_UNSURE", "%s", obstacle or KEEPS_CHANGING)
end

return File
