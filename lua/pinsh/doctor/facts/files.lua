-- Files, folders and disks.
local context = require("pinsh.doctor.context")
local document = require("pinsh.document")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local glob = require("pinsh.glob")
local home = require("pinsh.home")
local json = require("pinsh.json")
local path = require("pinsh.path")
local readable = require("pinsh.doctor.probe.readable")
local sddl = require("pinsh.core.sddl")
local security = require("pinsh.core.security")
local uv = require("luv")

---@type table<string, pinsh.Fact>
local members = {}

local LARGEST_FILE = 8 << 20
local LARGEST_QUICK_FILE = 512 << 10 -- redacting it holds the engine up, and no deadline can interrupt that
local DEEPEST_JSON = 12 -- an answer must fit the nesting of the sandbox's messages
local MOST_MATCHES, MOST_ENTRIES, ENTRIES_PER_TURN = 1000, 200000, 2000
local NOT_SEARCHED = { [".git"] = true, node_modules = true }

---@param machine pinsh.Machine
---@param name string as a check gives it: it may start with `~`, or be relative to the workspace
---@return string
local function absolute(machine, name)
  return path.resolve(home.expand(name), machine.workspace())
end

---As `absolute`, for a path that may lie anywhere. Raises E_OFFLINE if a look at it would be a forbidden connection.
---@param machine pinsh.Machine
---@param name string
---@return string
local function reach(machine, name)
  if readable.is_foreign_share(machine.context, name) then
    context.need_network(machine.context)
  end
  return absolute(machine, name)
end

members.exists = {
  params = { "string" },
  observe = function(machine, name)
    return name ~= "" and fs.type(reach(machine, name)) ~= nil
  end,
}

-- Windows' rights to read a file's data, and to write it or add a file to a folder; then their generic forms.
local READ_RIGHTS, WRITE_RIGHTS = 0x1 | 0x90000000, 0x2 | 0x50000000
local SYSTEM_ACCOUNTS = { ["S-1-5-18"] = true, ["S-1-5-32-544"] = true }

---@param file string
---@param info pinsh.FileInfo
local function add_windows_rights(file, info)
  local descriptor = sddl.parse(security.descriptor(file) or "") or {}
  local dacl = descriptor.dacl or { entries = {} }
  local granted = dacl.null and READ_RIGHTS | WRITE_RIGHTS or 0
  for _, entry in ipairs(dacl.entries) do
    if entry.type == "A" and not (entry.flags.IO or entry.sid == descriptor.owner or SYSTEM_ACCOUNTS[entry.sid]) then
      granted = granted | entry.mask
    end
  end
  info.writable = info.writable and (security.rights(file) or WRITE_RIGHTS) & WRITE_RIGHTS ~= 0
  info.othersRead, info.othersWrite = granted & READ_RIGHTS ~= 0, granted & WRITE_RIGHTS ~= 0
end

---What the file system says of a file, which is not opened.
members.stat = {
  params = { "string" },
  names = true,
  observe = function(machine, name)
    if readable.is_foreign_share(machine.context, name) then
      return nil, "EPERM"
    end
    local file = absolute(machine, name)
    local stat, _, code = fs.stat(file)
    if not stat then
      return nil, code == "ENOTDIR" and "ENOENT" or code
    end
    ---@type pinsh.FileInfo
    local info = {
      type = stat.type,
      path = context.native(fs.real_path(file) or file),
      writable = fs.access(file, "W"),
      othersRead = stat.mode & tonumber("044", 8) ~= 0,
      othersWrite = stat.mode & tonumber("022", 8) ~= 0,
    }
    if context.WINDOWS then
      add_windows_rights(file, info)
    else
      info.owned = stat.uid == uv.getuid()
    end
    return info
  end,
}

local OPEN_FOR_WRITING, SHARE_WITH_NOBODY = 0x2, 0x10000000 -- libuv's flags on Windows

---Whether a process has the file open or runs it, which on Windows keeps others from replacing it. The file is opened
---and closed at once, and nothing is read or written.
members.in_use = {
  params = { "string" },
  observe = function(machine, name)
    local file = context.WINDOWS and readable.locate(machine.context, name)
    if not (file and readable.file(machine.context, name)) then
      return false
    end
    local opened, _, code = fs.open(file, OPEN_FOR_WRITING | SHARE_WITH_NOBODY)
    if opened then
      fs.close(opened)
    end
    return code == "EBUSY"
  end,
}

members.project_folders = {
  names = true,
  observe = function(machine)
    local folders = readable.project_folders(machine.workspace())
    for index, folder in ipairs(folders) do
      folders[index] = context.native(folder)
    end
    return folders
  end,
}

members.workspace_holds = {
  params = { "string" },
  observe = function(machine, name)
    return readable.is_in_workspace(machine.context, name)
  end,
}

members.read_file = {
  params = { "string" },
  vet = function(run, text, name)
    if text then
      readable.vet_written(run, name)
    end
    return text
  end,
  observe = function(machine, name)
    local file = readable.file(machine.context, name)
    if not file then
      return nil, "EPERM"
    end
    local stat, _, code = fs.stat(file)
    if not stat then
      return nil, code == "ENOTDIR" and "ENOENT" or code
    elseif stat.type ~= "file" then
      -- A pipe or a device could keep the read waiting for ever.
      return nil, stat.type == "directory" and "EISDIR" or "EINVAL"
    elseif machine.context.quick and stat.size > LARGEST_QUICK_FILE then
      errors.raise("E_TIMED_OUT", "%s is too large for a quick check", name)
    end
    local bytes, _, failure = fs.read(file, LARGEST_FILE)
    if not bytes then
      return nil, failure
    end
    local text = document.decode(bytes)
    if text:find("\0", 1, true) then
      return nil, "EILSEQ" -- binary, or in an encoding in which no secret would be recognised
    end
    return text
  end,
}

---@class pinsh.Search
---@field run pinsh.DoctorContext
---@field found string[]
---@field entries integer how many it has looked at
---@field cut? boolean it reached a limit

-- The first pause of a long search is longer, so that the other checks can start their programs.
local FIRST_PAUSE_MS = 80

---Adds the matches below a folder. It enters no link, and lets other probes go on now and then.
---@async
---@param search pinsh.Search
---@param folder string
---@param shown string the folder as the results spell it
---@param state pinsh.Glob
local function search_folder(search, folder, shown, state)
  for name, kind in pairs(fs.entries(folder)) do
    search.entries = search.entries + 1
    local pause_ms = search.entries == ENTRIES_PER_TURN and FIRST_PAUSE_MS or 1
    if search.entries % ENTRIES_PER_TURN == 0 and search.run.cancel:wait(pause_ms) then
      errors.raise("CANCELLED", "the search was given up")
    end
    search.cut = search.cut or search.entries > MOST_ENTRIES
    if search.cut then
      return
    end
    if glob.ends_with(state, name) and readable.locate(search.run, folder .. "/" .. name) then
      search.cut = #search.found == MOST_MATCHES
      if not search.cut then
        table.insert(search.found, shown .. name)
      end
    end
    local below = (kind == "directory" or kind == "unknown") and glob.advance(state, name, NOT_SEARCHED[name])
    if below and below.open and (fs.lstat(folder .. "/" .. name) or {}).type == "directory" then
      search_folder(search, folder .. "/" .. name, shown .. name .. "/", below)
    end
  end
end

members.glob = {
  params = { "string" },
  names = true,
  observe = function(machine, pattern)
    local top, rest = glob.split(path.slashed(pattern))
    local search = { run = machine.context, found = json.array(), entries = 0 }
    local folder = readable.folder(machine.context, top):gsub("/$", "/.") -- a root, to which names are added
    search_folder(search, folder, top, glob.start(rest))
    table.sort(search.found)
    return search.found, search.cut and "E2BIG" or nil
  end,
}

---Takes JSON's null out of a value: a field is left out, and an item of a list becomes false.
---@param value any
---@param depth integer
---@return boolean fits it is not nested too deeply
local function drop_nulls(value, depth)
  if type(value) ~= "table" then
    return true
  end
  for key, item in pairs(value) do
    if item == json.null and type(key) == "string" then
      value[key] = nil
    elseif item == json.null then
      value[key] = false
    elseif type(item) == "table" and (depth == DEEPEST_JSON or not drop_nulls(item, depth + 1)) then
      return false
    end
  end
  return true
end

members.json = {
  params = { "text" },
  pure = true,
  observe = function(_, source)
    if #source > LARGEST_FILE then
      return nil, ("it has over %d bytes"):format(LARGEST_FILE)
    end
    local value, problem = document.json(source)
    if problem or value == json.null then
      return nil, problem
    elseif not drop_nulls(value, 1) then
      return nil, ("nested over %d deep"):format(DEEPEST_JSON)
    end
    return value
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
    local folder = reach(machine, name)
    local volume, problem = fs.volume(folder)
    local device = device_of(folder)
    if not (volume and device) then
      return errors.raise("E_PROBE_FAILED", "the free space of %s cannot be read: %s", name, problem)
    end
    -- A file system that has no fixed number of inodes reports none.
    return {
      device = device,
      free = volume.bavail * volume.bsize,
      freeInodes = volume.files > 0 and volume.ffree or nil,
    }
  end,
}

local PROBE_FILE = ".dsh-doctor-probe"

---The only writes that checking makes: an empty file in a folder, created exclusively and removed at once.
---@param id string the one check that may ask for it
---@param folder "workspace"|"home" the fact that names the folder
---@return pinsh.Fact
local function write_probe(id, folder)
  return {
    guard = function(run, asker)
      if run.quick then
        errors.raise("E_READONLY_VIOLATION", "a quick check may try no write")
      elseif asker ~= id then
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
