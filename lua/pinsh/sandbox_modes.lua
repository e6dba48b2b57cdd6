-- The modes in which a host may run a session.
local sandbox_modes = {}

---Those that a host can choose, the narrowest first.
sandbox_modes.CHOSEN = { "read-only", "workspace-write", "danger-full-access" }

---Those, and what stands in when a host gives none.
sandbox_modes.ALL = { table.unpack(sandbox_modes.CHOSEN) }
table.insert(sandbox_modes.ALL, "unknown")

return sandbox_modes
