-- Turns a fix's proposal into the plan that the user sees, with a digest that binds it to the state it was made from.
local fixable = require("pinsh.doctor.fixable")
local fs = require("pinsh.fs")
local journal = require("pinsh.doctor.fix.journal")
local quote = require("pinsh.doctor.quote")
local redact = require("pinsh.doctor.probe.redact")
local sha256 = require("pinsh.core.sha256")
local stores = require("pinsh.doctor.fix.stores")

---What a module in plans/ gives.
---@class pinsh.Fix
---@field title pinsh.Text
---@field windowsOnly? boolean
---@field propose fun(machine: pinsh.Machine): pinsh.Proposal?, pinsh.Text? a change, or why there is none
---@field untouched_part? fun(content: string): string the part of a file that the fix's programs never touch

---@class pinsh.Proposal
---@field state pinsh.Text what is wrong now
---@field scope pinsh.Text
---@field before string[] the old value as people read it
---@field stores pinsh.Store[] everything that the steps may change
---@field steps pinsh.Step[]
---@field verify fun(fresh: pinsh.Machine): boolean the re-check

---A program to run, or content that the engine writes itself along with a command that would do the same.
---@class pinsh.Step
---@field argv? string[]
---@field program? string where `argv[1]` was found when the plan was made
---@field store? pinsh.Store
---@field content? pinsh.Content
---@field command? string
---@field by_hand? boolean the command only says what to do

---@class pinsh.Plan: pinsh.Proposal
---@field id string
---@field title pinsh.Text
---@field commands string[] one for each step, redacted, as `before` is
---@field pasteable boolean pasting the commands would do just what the fix does
---@field touches string[]
---@field old table<integer, pinsh.Content?> what each store holds, secrets included
---@field digest string
---@field undo string

local plan = {}

---@param id string one of the four
---@return pinsh.Fix
function plan.fix(id)
  return (require("pinsh.doctor.fix.plans." .. assert(fixable.find(id)).plan))
end

---@generic T
---@param items T[]
---@param name_of fun(item: T): string
---@return T[] distinct
---@return string[] names
local function distinct(items, name_of)
  local kept, names, seen = {}, {}, {}
  for _, item in ipairs(items) do
    local name = name_of(item)
    if not seen[name] then
      seen[name] = true
      table.insert(kept, item)
      table.insert(names, name)
    end
  end
  return kept, names
end

---@param platform string
---@param step pinsh.Step
---@return string
local function command_of(platform, step)
  local words = {}
  for index, word in ipairs(step.argv or {}) do
    -- PowerShell splits an unquoted option at a dot.
    words[index] = (word:find("^%w[%w./:-]*$") or word:find("^%-%-[%a-]+$")) and word or quote.on(platform, word)
  end
  return step.command or table.concat(words, " ")
end

---A digest of a list, whose items cannot run into each other.
---@param parts string[]
---@return string
function plan.digest(parts)
  local digests = {}
  for index, part in ipairs(parts) do
    digests[index] = sha256.text(part)
  end
  return sha256.text(table.concat(digests))
end

---Observes, and writes nothing.
---@async
---@param id string one of the four
---@param machine pinsh.Machine
---@return pinsh.Plan? made
---@return pinsh.Text? why_not
function plan.make(id, machine)
  local fix, platform = plan.fix(id), machine.platform()
  if fix.windowsOnly and platform ~= "windows" then
    return nil, { en = "It applies to Windows only.", zh = "它只适用于 Windows。" }
  end
  local proposal, why_not = fix.propose(machine)
  if not proposal then
    return nil, why_not
  end

  local made = proposal --[[@as pinsh.Plan]]
  local exact
  made.id, made.title, made.before = id, fix.title, redact.value(proposal.before)
  made.stores, made.touches = distinct(proposal.stores, stores.name)
  made.steps, exact = distinct(proposal.steps, function(step)
    return command_of(platform, step)
  end)

  local bound = { id }
  made.commands, made.old, made.pasteable = {}, {}, true
  for index, step in ipairs(made.steps) do
    made.commands[index] = command_of(platform, redact.value({ argv = step.argv, command = step.command }))
    made.pasteable = made.pasteable and made.commands[index] == exact[index] and not step.by_hand
    step.program = step.argv and machine.which(step.argv[1])
    table.move({ exact[index], step.program or stores.fingerprint(step.content) }, 1, 2, #bound + 1, bound)
  end
  for index, store in ipairs(made.stores) do
    if stores.has_identity(store) then
      if not fs.access(store.path, "W") then
        local why = "{1} has another owner or a hard link, and cannot be written in place."
        return nil, { en = why, zh = "{1} 属于其他用户或有硬链接，且无法原地写入。", store.path }
      end
      made.pasteable = false
    end
    made.old[index] = stores.read(store)
    table.move({ made.touches[index], stores.fingerprint(made.old[index]) }, 1, 2, #bound + 1, bound)
  end
  made.digest = plan.digest(bound)

  local undo = {}
  for index, store in ipairs(made.stores) do
    undo[index] = stores.restore_command(store, made.old[index], journal.saved_file(made, index))
  end
  made.undo = table.concat(undo, "; ")
  return made
end

return plan
