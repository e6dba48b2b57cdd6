-- The tests that a `fix` call must pass before anything is observed. It can deny a call, and never approves one.
local errors = require("pinsh.errors")
local fixable = require("pinsh.doctor.fixable")

local guard = {}

local NOT_ALLOWED = "only B.2, C.4, D.1 and E.3 have a fix. For any other check, give the user its command."
local NEEDS_CONFIRM =
  "a fix needs `fix: { id, confirm: true }`, after the user has said yes to the question from `explain`."

---@param id any
---@return string id in upper case
function guard.id(id)
  if not fixable.find(id) then
    errors.raise("E_FIX_NOT_ALLOWED", NOT_ALLOWED)
  end
  return id:upper()
end

---@param arguments any the tool's, not yet validated
---@return string? code
---@return string? message
local function objection(arguments)
  if type(arguments) ~= "table" or arguments.mode ~= "fix" then
    return nil
  end
  local fix = type(arguments.fix) == "table" and arguments.fix or {}
  if fix.id ~= nil and not fixable.find(fix.id) then
    return "E_FIX_NOT_ALLOWED", NOT_ALLOWED
  elseif fix.id == nil or fix.confirm ~= true then
    return "E_FIX_NEEDS_CONFIRM", NEEDS_CONFIRM
  end
end

---For a host's own gate.
---@param arguments any
---@return string? reason nil if there is no objection
function guard.deny(arguments)
  local code, message = objection(arguments)
  return code and code .. ": " .. message
end

---@param arguments any
function guard.enforce(arguments)
  local code, message = objection(arguments)
  if code and message then
    errors.raise(code, message)
  end
end

return guard
