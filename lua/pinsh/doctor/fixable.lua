-- The four checks that have a fix. The list is compiled in, so no catalog can add to it.
local fixable = {}

-- Each id, and its module in fix/plans.
local FIXES = {
  { id = "B.2", plan = "bash_on_path" },
  { id = "C.4", plan = "credential_helpers" },
  { id = "D.1", plan = "execution_policy" },
  { id = "E.3", plan = "path_order" },
}

---@type string[]
fixable.IDS = {}
for index, fix in ipairs(FIXES) do
  fixable.IDS[index] = fix.id
end

---@param id any as typed, in either case
---@return { id: string, plan: string }?
function fixable.find(id)
  for _, fix in ipairs(FIXES) do
    if type(id) == "string" and id:upper() == fix.id then
      return fix
    end
  end
end

---The ids as a sentence lists them.
---@param conjunction "and"|"or"
---@return string
function fixable.listed(conjunction)
  return ("%s %s %s"):format(table.concat(fixable.IDS, ", ", 1, #FIXES - 1), conjunction, FIXES[#FIXES].id)
end

fixable.NOT_ALLOWED = ("only %s have a fix. For any other check, give the user its command."):format(
  fixable.listed("and")
)

return fixable
