-- Takes back the newest applied fix of an id, unless that would overwrite what someone has done since.
local errors = require("pinsh.errors")
local journal = require("pinsh.doctor.fix.journal")
local plan = require("pinsh.doctor.fix.plan")
local stores = require("pinsh.doctor.fix.stores")

---@class pinsh.Undo
---@field id string
---@field record pinsh.Journal
---@field restores { store: pinsh.Store, content: pinsh.Content? }[]
---@field touches string[]
---@field commands string[]
---@field digest string

local undo = {}

---Whether the fix alone accounts for `now`.
---@param id string
---@param change pinsh.Change
---@param old pinsh.Content?
---@param now pinsh.Content?
---@return boolean
local function left_by_fix(id, change, old, now)
  if change.after then
    return change.after == stores.fingerprint(now)
  end
  -- The engine was killed while a program was writing, so only what that program never touches can be compared.
  local untouched = plan.fix(id).untouched_part
  return untouched ~= nil and now ~= nil and untouched(old and old.bytes or "") == untouched(now.bytes)
end

---@param record pinsh.Journal
---@return pinsh.Undo? made nil if every store is as it was before the fix
local function undo_of(record)
  local made = { id = record.id, record = record, restores = {}, touches = {}, commands = {} }
  local bound = { "undo", record.digest }
  for index, change in ipairs(record.changes) do
    local now = stores.read(change.store)
    -- A store that the fix never changed is not ours to put back.
    if stores.fingerprint(now) ~= change.before and change.after ~= change.before then
      local old, name, saved =
        journal.old_content(record, index), stores.name(change.store), journal.saved_file(record, index)
      if not left_by_fix(record.id, change, old, now) then
        errors.raise(
          "E_FIX_PRECONDITION",
          "Nothing was undone, because %s has been edited since the fix of %s. Undo any later fix first.\n"
            .. "To put the old value back and lose those edits, run: %s",
          name,
          record.at,
          stores.restore_command(change.store, old, saved)
        )
      end
      table.insert(made.restores, { store = change.store, content = old })
      table.insert(made.touches, name)
      table.insert(made.commands, stores.restore_command(change.store, old, saved))
      table.move({ name, stores.fingerprint(now) }, 1, 2, #bound + 1, bound)
    end
  end
  made.digest = plan.digest(bound)
  return made.restores[1] and made or nil
end

---Reads, and writes nothing.
---@param id string one of the four
---@return pinsh.Undo
function undo.plan(id)
  local records, problem = journal.list(id)
  if problem then
    errors.raise("E_FIX_PRECONDITION", "Nothing was undone, because %s.", problem)
  end
  for _, record in ipairs(records) do
    local made = undo_of(record)
    if made then
      return made
    end
  end
  local message = "There is nothing to undo: %s lists no fix of %s that is in effect."
  error(errors.new("E_FIX_PRECONDITION", message:format(journal.folder(), id)))
end

---Does what `approved` showed, provided that it is still what would be shown.
---@async
---@param approved pinsh.Undo
---@return boolean done
function undo.apply(approved)
  local _ <close> = journal.lock()
  local current = undo.plan(approved.id)
  if current.digest ~= approved.digest then
    return false
  end
  for _, restore in ipairs(current.restores) do
    stores.keeping_identity(restore.store, function()
      stores.write(restore.store, restore.content)
    end, true)
  end
  journal.discard(current.record)
  return true
end

return undo
