-- What B.2 and E.3 share: an edit of the user's PATH that keeps its raw text and its registry type.
local quote = require("pinsh.doctor.quote")
local search_path = require("pinsh.search_path")
local stores = require("pinsh.doctor.fix.stores")

local REG_EXPAND_SZ = 2

local user_path = {}

---@type pinsh.Store
local store = { kind = "registry", key = "Environment", name = "Path" }

---PowerShell for the stored text. `$env:Path` would give it expanded and joined to the machine's.
user_path.CURRENT = "(Get-Item 'HKCU:\\Environment').GetValue('Path', '', 'DoNotExpandEnvironmentNames')"

---@return { type: integer, text: string, absent: boolean }? old nil if it could not be edited as text and put back
function user_path.read()
  local old = stores.read(store)
  if not old then
    return { type = REG_EXPAND_SZ, text = "", absent = true }
  end
  -- A replacement character shows that the value lost something on its way to UTF-8.
  if old.text and not old.text:find("\u{FFFD}") then
    return { type = old.type, text = old.text, absent = false }
  end
end

---@param entries pinsh.PathEntry[]
---@param folder string
---@return integer?
function user_path.position(entries, folder)
  for index, entry in ipairs(entries) do
    if search_path.holds(entry.folders, folder) then
      return index
    end
  end
end

---@param entries pinsh.PathEntry[]
---@param first? integer
---@param last? integer
---@return string
function user_path.text_of(entries, first, last)
  local texts = {}
  for index = first or 1, last or #entries do
    table.insert(texts, entries[index].text)
  end
  return table.concat(texts, ";")
end

---Completes a proposal with the write of `new`.
---@param proposal table its `state` and `verify`
---@param old { type: integer, text: string, absent: boolean }
---@param new string
---@param expression string PowerShell that gives `new`
---@return pinsh.Proposal
function user_path.propose(proposal, old, new, expression)
  local command = ("Set-ItemProperty -LiteralPath %s -Name Path -Type %s -Value (%s)"):format(
    quote.powershell("HKCU:\\Environment"),
    stores.STRING_TYPES[old.type],
    expression
  )
  proposal.scope = { en = "your user's PATH", zh = "当前用户的 PATH" }
  proposal.before = { old.absent and "(not set)" or old.text }
  proposal.stores = { store }
  proposal.steps = {
    { command = command .. "; " .. stores.ANNOUNCE, store = store, content = { type = old.type, text = new } },
  }
  return proposal
end

return user_path
