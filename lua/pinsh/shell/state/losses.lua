-- What a session loses with a shell, in words. Only what was really there is named.
local checkpoint = require("pinsh.shell.state.checkpoint")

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

---@param saved pinsh.Checkpoint
---@return string shopts without those that POSIX mode turns on, which bash lists only after the next `shopt`
local function shopts_of(saved)
  if not saved.options:find("posix", 1, true) then
    return saved.shopts
  end
  return (saved.shopts:gsub(":?inherit_errexit", ""):gsub(":?shift_verbose", ""))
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
  local same_options = before.options == after.options and shopts_of(before) == shopts_of(after)
  add(changed, not (same_options and before.umask == after.umask) and "options")
  return changed[1] and "this call's changes to " .. table.concat(changed, ", ")
end

---@param traps string as bash lists them
---@return string[] signals but not those whose traps last one call
local function trapped_signals(traps)
  local signals, seen = {}, { EXIT = true, ERR = true, DEBUG = true, RETURN = true, VTALRM = true }
  for printed in traps:gmatch("[^']' (%u[%u%d+-]*)\n") do
    local signal = printed:gsub("^SIG", "")
    if not seen[signal] then
      seen[signal] = true
      table.insert(signals, signal)
    end
  end
  return signals
end

---Of the descriptors that commands have named, those that were open. Any other is bash's own, or belongs to a `$(...)`
---or a redirection that was cut short.
---@param at_exit pinsh.Checkpoint
---@param named table<string, true>
---@return string[]
local function open_descriptors(at_exit, named)
  if not next(named) then
    return {}
  end
  local numbers, open = {}, {}
  for _, item in ipairs(checkpoint.variables(at_exit)) do
    if named[item.name] then
      numbers[item.name] = item.text:match('="(%d+)"')
    end
  end
  for name in pairs(named) do
    local number = numbers[name] or name
    if at_exit.descriptors:find(("/%s "):format(number), 1, true) then
      table.insert(open, number == name and name or "$" .. name)
    end
  end
  return open
end

---What the commands of a shell have changed, by their text, that no checkpoint holds.
---@class pinsh.UnsavedState
---@field set_ulimit? boolean
---@field descriptors table<string, true> opened and not closed: a number, or the name of the variable that has one

---@param state pinsh.UnsavedState
---@param effects pinsh.Effects of the next command
function losses.follow(state, effects)
  state.set_ulimit = state.set_ulimit or effects.sets_ulimit
  for name, is_open in pairs(effects.descriptors) do
    state.descriptors[name] = is_open or nil
  end
end

---What no checkpoint holds.
---@param saved pinsh.Checkpoint the state that the next shell gets
---@param at_exit? pinsh.Checkpoint unknown if the shell had no chance to save it, or still runs as a job
---@param state pinsh.UnsavedState
---@return string[]
function losses.unsaved(saved, at_exit, state)
  local lost = {}
  add(lost, listed("the trap", trapped_signals(saved.traps .. (at_exit and at_exit.traps or ""))))
  if at_exit then
    add(lost, listed("the open descriptor", open_descriptors(at_exit, state.descriptors)))
  elseif next(state.descriptors) then
    add(lost, "any open descriptor")
  end
  add(lost, state.set_ulimit and "ulimit settings")
  return lost
end

return losses
