-- The private record of each applied fix: a folder with `journal.json`, and the old bytes of each store beside it.
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local home = require("pinsh.home")
local json = require("pinsh.json")
local lock = require("pinsh.lock")
local schema = require("pinsh.schema")
local sha256 = require("pinsh.core.sha256")
local stores = require("pinsh.doctor.fix.stores")

local VERSION = 1
local LOCK_WAIT_MS = 120000

---@class pinsh.Journal
---@field version integer
---@field id string
---@field digest string the plan's
---@field at string
---@field sequence integer orders the journals of one id
---@field changes pinsh.Change[]

---@class pinsh.Change
---@field store pinsh.Store
---@field before string a fingerprint
---@field after? string a fingerprint; absent while a program may be writing the store
---@field saved? { sha256: string, type: integer? } absent if the file or value did not exist

local TEXT = { type = "string" }
local SHAPE = {
  type = "object",
  required = { "id", "digest", "at", "sequence", "changes" },
  properties = {
    id = TEXT,
    digest = TEXT,
    at = TEXT,
    sequence = { type = "integer" },
    changes = {
      type = "array",
      items = {
        type = "object",
        required = { "store", "before" },
        properties = {
          store = { type = "object", properties = { kind = TEXT, path = TEXT, key = TEXT, name = TEXT } },
          saved = { type = "object", required = { "sha256" } },
        },
      },
    },
  },
}

local journal = {}

---@return string
function journal.folder()
  return home.folder() .. "/doctor/journal"
end

---Named after the plan, so that the undo line can be shown before the fix is applied.
---@param owner { id: string, digest: string } a plan or its journal
---@return string
local function folder_of(owner)
  return ("%s/%s-%s"):format(journal.folder(), owner.id, owner.digest:sub(1, 16))
end

---@param owner { id: string, digest: string }
---@param index integer which of its stores
---@return string
function journal.saved_file(owner, index)
  return ("%s/before-%d"):format(folder_of(owner), index)
end

---@param problem? string
function journal.refuse_unwritable(problem)
  errors.raise("E_FIX_UNAVAILABLE", "Nothing was changed, because the journal cannot be written: %s", problem)
end

---Lets one fix or undo run at a time, across sessions and processes.
---@async
---@param cancel? pinsh.Event
---@return pinsh.Stopper? release nil if cancelled first
function journal.lock(cancel)
  local release, problem, code = lock.take(journal.folder() .. "/lock", { wait_ms = LOCK_WAIT_MS, cancel = cancel })
  if code == "EBUSY" then
    errors.raise("E_FIX_UNAVAILABLE", "Nothing was changed, because another fix is still running.")
  elseif not release and code ~= "ECANCELED" then
    journal.refuse_unwritable(problem)
  end
  return release
end

---@param file string
---@param bytes string
local function write(file, bytes)
  stores.write({ kind = "file", path = file }, { bytes = bytes })
end

---@param folder string
---@return pinsh.Journal? record nil if the fix was stopped before it changed anything
---@return string? problem
local function load(folder)
  local file = folder .. "/journal.json"
  local source, problem, code = fs.read(file, 1 << 20)
  if not source then
    return nil, code ~= "ENOENT" and problem or nil
  end
  local record = json.decode(source)
  if type(record) == "table" and type(record.version) == "number" and record.version > VERSION then
    return nil, file .. " was written by a newer pinsh"
  elseif not record or not schema.check(SHAPE, record, file) or folder_of(record) ~= folder then
    return nil, file .. " is damaged"
  end
  for _, change in ipairs(record.changes) do
    if not stores.is_complete(change.store) then
      return nil, file .. " is damaged"
    end
  end
  return record
end

---@param id string
---@return pinsh.Journal[] records the newest first
---@return string? problem with one that is left out
function journal.list(id)
  local records, problem = {}, nil
  for _, name in ipairs(fs.list(journal.folder())) do
    if name:sub(1, #id + 1) == id .. "-" then
      local record, unreadable = load(journal.folder() .. "/" .. name)
      if record then
        table.insert(records, record)
      end
      problem = problem or unreadable
    end
  end
  table.sort(records, function(a, b)
    return a.sequence > b.sequence
  end)
  return records, problem
end

---@param record pinsh.Journal
function journal.save(record)
  write(folder_of(record) .. "/journal.json", json.encode(record, true) .. "\n")
end

---Puts the old values on the disk. Nothing may be changed before this returns.
---@param plan pinsh.Plan
---@return pinsh.Journal
function journal.begin(plan)
  local changes, runs_programs = {}, false
  for _, step in ipairs(plan.steps) do
    runs_programs = runs_programs or step.argv ~= nil
  end
  for index, store in ipairs(plan.stores) do
    local old = plan.old[index]
    changes[index] = { store = store, before = stores.fingerprint(old) }
    if old then
      write(journal.saved_file(plan, index), old.bytes)
      changes[index].saved = { sha256 = sha256.text(old.bytes), type = old.type }
    end
    for _, step in ipairs(plan.steps) do
      if step.store == store and not runs_programs then
        changes[index].after = stores.fingerprint(step.content)
      end
    end
  end
  local newest = journal.list(plan.id)[1]
  local record = {
    version = VERSION,
    id = plan.id,
    digest = plan.digest,
    at = os.date("!%Y-%m-%dT%H:%M:%SZ"),
    sequence = newest and newest.sequence + 1 or 1,
    changes = changes,
  }
  journal.save(record)
  return record
end

---@param record pinsh.Journal
---@param index integer
---@return pinsh.Content? old
function journal.old_content(record, index)
  local saved, file = record.changes[index].saved, journal.saved_file(record, index)
  local bytes = saved and fs.read(file)
  if saved and (not bytes or sha256.text(bytes) ~= saved.sha256) then
    errors.raise("E_FIX_PRECONDITION", "Nothing was changed, because %s is missing or damaged.", file)
  end
  return saved and { bytes = bytes, type = saved.type }
end

---@param owner { id: string, digest: string }
function journal.discard(owner)
  -- The record goes first: without it, what is left is ignored.
  fs.remove(folder_of(owner) .. "/journal.json")
  fs.remove(folder_of(owner))
end

return journal
