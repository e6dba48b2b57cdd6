-- What a session loses with a shell, in words. Only what was really there is named.
local checkpoint = require("pinsh.shell.checkpoint")

local losses = {}

local MOST_NAMES = 5

---@param singular string
---@param names string[]
---@return string?
local function listed(singular, names)
  if not names[1] then
    return nil
  end
  table.sort(names)
  local more = #names > MOST_NAMES and (" and %d more"):format(#names - MOST_NAMES) or ""
  local shown = table.concat(names, ", ", 1, math.min(#names, MOST_NAMES))
  return ("%s%s %s%s"):format(singular, names[2] and "s" or "", shown, more)
end

---@param before pinsh.Item[]
---@param after pinsh.Item[]
---@return string[]
local function differing_names(before, after)
  local texts, names = {}, {}
  for _, item in ipairs(before) do
    texts[item.name] = item.text
  end
  for _, item in ipairs(after) do
    if texts[item.name] ~= item.text and item.name ~= "OLDPWD" then
      table.insert(names, item.name)
    end
    texts[item.name] = nil
  end
  for name in pairs(texts) do
    table.insert(names, name)
  end
  return names
end

---@param options string
---@return string
local function lasting(options)
  return (options:gsub("errexit", ""):gsub("nounset", ""):gsub("xtrace", ""):gsub("verbose", ""):gsub(":", ""))
end

---@param list string[]
---@param entry? string|false
local function add(list, entry)
  if entry then
    table.insert(list, entry)
  end
end

---What a call had changed when it was stopped.
---@param before pinsh.Checkpoint
---@param after? pinsh.Checkpoint unknown if the shell had no chance to save it
---@return string?
function losses.changes(before, after)
  if not after then
    return "any change that this call made to the shell's state"
  end
  local changed = {}
  add(changed, before.cwd ~= after.cwd and "the directory")
  add(changed, listed("the variable", differing_names(checkpoint.variables(before), checkpoint.variables(after))))
  add(changed, listed("the function", differing_names(checkpoint.functions(before), checkpoint.functions(after))))
  add(changed, before.aliases ~= after.aliases and "aliases")
  local same_options = lasting(before.options) == lasting(after.options) and before.shopts == after.shopts
  add(changed, not (same_options and before.umask == after.umask) and "options")
  return changed[1] and "this call's changes to " .. table.concat(changed, ", ")
end

---@param saved pinsh.Checkpoint
---@return string[] signals but not EXIT, whose trap has had its turn
local function trapped_signals(saved)
  local signals = {}
  for signal in saved.traps:gmatch("[^']' (%u[%u%d+-]*)\n") do
    if signal ~= "EXIT" and signal ~= "SIGVTALRM" then
      table.insert(signals, (signal:gsub("^SIG", "")))
    end
  end
  return signals
end

---What the commands of a shell did, by their text.
---@class pinsh.UnsavedDeeds
---@field set_ulimit? boolean
---@field open_descriptor? boolean otherwise, one that is open belongs to a `$(...)` or a redirection that was cut short

---What no checkpoint holds.
---@param last? pinsh.Checkpoint the newest of the shell that has gone
---@param did pinsh.UnsavedDeeds
---@return string[]
function losses.unsaved(last, did)
  local lost, descriptors = {}, {}
  for descriptor in (did.open_descriptor and last and last.descriptors or ""):gmatch("%d") do
    table.insert(descriptors, descriptor)
  end
  add(lost, last and listed("the trap", trapped_signals(last)))
  add(lost, listed("the open descriptor", descriptors))
  add(lost, did.set_ulimit and "ulimit settings")
  return lost
end

return losses
