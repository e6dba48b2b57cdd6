-- Makes a Windows payload from a folder. Only files are read, so the package builder can do this on Linux.
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local lock = require("pinsh.lock")
local manifest = require("pinsh.payload.manifest")
local path = require("pinsh.path")
local rules = require("pinsh.payload.rules")

local LOCK_WAIT_MS = 120000

---@generic T
---@param value T?
---@param problem? string
---@return T
local function need(value, problem)
  return value or errors.raise("PIN_FAILED", "The payload cannot be written: %s.", problem)
end

---Raises unless replacing the folder loses nothing but an earlier payload.
---@param folder string
---@param origins pinsh.Origins
local function check_replaceable(folder, origins)
  need(fs.type(folder) ~= "file", folder .. " is a file, so it was left alone")
  local earlier = manifest.read(folder)
  local listed = earlier and earlier.digests["usr/bin/bash.exe"] and earlier.digests or {}
  local has_manifest = fs.type(folder .. "/" .. manifest.FILE)
  for _, name in ipairs(fs.list_files(folder)) do
    local ours = name == manifest.FILE or listed[name] or origins[name] or rules.WRITTEN[name]
    need(has_manifest and ours, ("%s has %s, which was not pinned there, so it was left alone"):format(folder, name))
  end
end

---@param folder string
---@param origins pinsh.Origins
local function write_tree(folder, origins)
  local digests = {}
  local function write(name, content)
    local file = folder .. "/" .. name
    need(fs.make_folders(path.parent(file), fs.SHARED_PROGRAM))
    need(fs.write(file, content, { mode = name:find("^usr/[bl]i") and fs.SHARED_PROGRAM or fs.SHARED_FILE }))
    digests[name] = need(fs.digest(file))
  end
  for name, origin in pairs(origins) do
    write(name, need(fs.read(origin)))
  end
  for name, text in pairs(rules.WRITTEN) do
    write(name, text)
  end
  need(fs.write(folder .. "/" .. manifest.FILE, manifest.new(digests).text, { mode = fs.SHARED_FILE }))
end

---Swaps two folders' names, so that a failure leaves the earlier payload whole.
---@param folder string
---@param origins pinsh.Origins
---@param work string
local function replace(folder, origins, work)
  write_tree(work .. "/new", origins)
  if fs.type(folder) then
    need(fs.rename(folder, work .. "/earlier"))
  end
  local renamed, problem = fs.rename(work .. "/new", folder)
  if not renamed then
    fs.rename(work .. "/earlier", folder)
  end
  need(renamed, problem)
end

---@param top string of Git for Windows or MSYS2
---@param folder string becomes the payload
---@param inventory pinsh.Inventory
---@return pinsh.Inventory lacking
return function(top, folder, inventory)
  local origins, lacking = rules.choose(top, inventory)
  check_replaceable(folder, origins)
  need(fs.make_folders(path.parent(folder), fs.SHARED_PROGRAM))
  local _ <close> = need(lock.take(folder .. ".pinsh-lock", { wait_ms = LOCK_WAIT_MS }))
  local work = folder .. ".pinsh-draft"
  fs.remove(work)
  local ok, problem = errors.try(replace, folder, origins, work)
  fs.remove(work)
  return ok and lacking or error(problem)
end
