-- The modes in which a host may run a session.
local sandbox_modes = { FULL_ACCESS = "danger-full-access" }

---Those that a host can choose, the narrowest first.
sandbox_modes.CHOSEN = { "read-only", "workspace-write", sandbox_modes.FULL_ACCESS }

---Those, and what stands in when a host gives none.
sandbox_modes.ALL = { table.unpack(sandbox_modes.CHOSEN) }
table.insert(sandbox_modes.ALL, "unknown")

local WIDTHS = {}
for width, mode in ipairs(sandbox_modes.CHOSEN) do
  WIDTHS[mode] = width
end

---@param one string
---@param other string
---@return string mode "unknown" unless both are modes that a host can choose
function sandbox_modes.narrower(one, other)
  if not (WIDTHS[one] and WIDTHS[other]) then
    return "unknown"
  end
  return WIDTHS[one] < WIDTHS[other] and one or other
end

return sandbox_modes
