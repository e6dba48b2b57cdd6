-- Files, folders and disks.
local containment = require("pinsh.doctor.probe.containment")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local path = require("pinsh.path")

---@type table<string, pinsh.Fact>
local members = {}

members.exists = {
  params = { "string" },
  observe = function(machine, name)
    return name ~= "" and fs.type(path.resolve(name, machine.workspace())) ~= nil
  end,
}

members.workspace_holds = {
  params = { "string" },
  observe = function(machine, name)
    return containment.holds(machine.workspace(), name)
  end,
}

---On Windows 11 24H2 and later, libuv 1.50 gives every path the device 0. It has the right one for an open file.
---@param name string
---@return integer? device
local function device_of(name)
  local stat = fs.stat(name)
  local file = stat and stat.dev == 0 and fs.open(name, "r")
  if file then
    stat = fs.fstat(file)
    fs.close(file)
  end
  return stat and stat.dev
end

members.disk = {
  params = { "string" },
  observe = function(machine, name)
    local folder = path.resolve(name, machine.workspace())
    local volume, problem = fs.statfs(folder)
    local device = device_of(folder)
    if not (volume and device) then
      return errors.raise("E_PROBE_FAILED", "the free space of %s cannot be read: %s", name, problem)
    end
    return { device = device, free = volume.bavail * volume.bsize }
  end,
}

local PROBE_FILE = ".dsh-doctor-probe"

---The only writes that checking makes: an empty file in a folder, created exclusively and removed at once.
---@param id string the one check that may ask for it
---@param folder "workspace"|"home" the fact that names the folder
---@return pinsh.Fact
local function write_probe(id, folder)
  return {
    guard = function(_, asker)
      if asker ~= id then
        errors.raise("E_READONLY_VIOLATION", "only %s may try a write in the %s", id, folder)
      end
    end,
    observe = function(machine)
      local name = machine[folder]() .. (machine.platform() == "windows" and "\\" or "/") .. PROBE_FILE
      -- Nothing between here and the unlink waits, so no cancellation can fall between them.
      local file, reason, code = fs.open(name, "wx")
      if not file then
        return { path = name, wrote = false, code = fs.lstat(name) and "EEXIST" or code, reason = reason }
      end
      fs.close(file)
      local removed, problem = fs.unlink(name)
      if not removed then
        errors.raise("E_PROBE_FAILED", "the probe file could not be removed: %s", problem)
      end
      return { path = name, wrote = true }
    end,
  }
end

members.inside_workspace = write_probe("A.1", "workspace")
members.outside_workspace = write_probe("A.2", "home")

return { members = members }
