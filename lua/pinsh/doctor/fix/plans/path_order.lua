-- E.3: moves one entry of the user's PATH in front of npm's roaming folder, if a trial lookup shows that it helps.
local quote = require("pinsh.doctor.quote")
local saved_path = require("pinsh.doctor.facts.saved_path")
local user_path = require("pinsh.doctor.fix.plans.user_path")

---@param machine pinsh.Machine
---@param name string
---@param entries pinsh.PathEntry[]
---@return boolean
local function resolves_to_script(machine, name, entries)
  local first = saved_path.simulate(machine, name, entries)[1]
  return first ~= nil and first.extension == ".ps1"
end

---Whether the order `after` frees `name` from its script and hands no other command to one.
---@param machine pinsh.Machine
---@param name string
---@param before pinsh.PathEntry[]
---@param after pinsh.PathEntry[]
---@return boolean
local function helps(machine, name, before, after)
  for _, other in ipairs(saved_path.COMMANDS) do
    if
      resolves_to_script(machine, other, after) and (other == name or not resolves_to_script(machine, other, before))
    then
      return false
    end
  end
  return true
end

---@param machine pinsh.Machine
---@param entries pinsh.PathEntry[]
---@param command pinsh.Shadowed
---@return pinsh.PathEntry[]? order
---@return pinsh.Install? winner
local function better_order(machine, entries, command)
  local roaming = user_path.position(entries, command.first.folder)
  for _, install in ipairs(command.hidden) do
    local wanted = user_path.position(entries, install.folder)
    if roaming and wanted and wanted > roaming then
      local trial = table.move(entries, 1, #entries, 1, {})
      table.insert(trial, roaming, table.remove(trial, wanted))
      if helps(machine, command.name, entries, trial) then
        return trial, install
      end
    end
  end
end

---@type pinsh.Fix
return {
  title = { en = "Reorder PATH so that the .cmd is found first", zh = "调整 PATH 顺序，让 .cmd 先被找到" },
  windowsOnly = true,
  propose = function(machine)
    local shadowed, old = machine.shadowed_commands(), user_path.read()
    if #shadowed == 0 then
      return nil, { en = "No command is hidden.", zh = "没有命令被遮蔽。" }
    end

    local original = machine.stored_path().user
    local entries, state, freed = original, {}, {}
    for _, command in ipairs(shadowed) do
      local order, winner = better_order(machine, entries, command)
      if order and winner then
        entries = order
        table.insert(state, { en = "{1} hides {2}.", zh = "{1} 遮蔽了 {2}。", command.first.path, winner.path })
        table.insert(freed, command.name)
      end
    end
    if entries == original or not old or old.text ~= user_path.text_of(original) then
      return nil,
        {
          en = "No order of the user PATH would help (see D.1).",
          zh = "调整用户 PATH 的顺序没有帮助（请看 D.1）。",
        }
    end

    -- The command swaps only the stretch that differs, so pasting it later keeps what was added meanwhile.
    local first, last = 1, #entries
    while entries[first] == original[first] do
      first = first + 1
    end
    while entries[last] == original[last] do
      last = last - 1
    end
    local swap = (".Replace(%s, %s)"):format(
      quote.powershell(user_path.text_of(original, first, last)),
      quote.powershell(user_path.text_of(entries, first, last))
    )
    return user_path.propose({
      state = state,
      verify = function(fresh)
        for _, name in ipairs(freed) do
          if resolves_to_script(fresh, name, fresh.stored_path().user) then
            return false
          end
        end
        return true
      end,
    }, old, user_path.text_of(entries), user_path.CURRENT .. swap)
  end,
}
