---@meta pinsh.core.registry

---@alias pinsh.Hive "HKCU"|"HKLM"

---@class pinsh.RegistryValue
---@field type integer 1 is REG_SZ, 2 REG_EXPAND_SZ, 4 REG_DWORD
---@field data string the stored bytes
---@field value? string|integer the text, not expanded, or the number; nil for other types

---The Windows registry; elsewhere it is empty. Writes go to HKCU and nowhere else.
local registry = {}

---@param hive pinsh.Hive
---@param key string
---@param name string
---@return pinsh.RegistryValue? value nil if absent or unreadable
---@return string? problem set only if unreadable
function registry.get(hive, key, name) end

---@param key string
---@param name string
---@param type integer
---@param data string
---@return true? done
---@return string? problem
function registry.set(key, name, type, data) end

---@param key string
---@param name string
---@param type integer
---@param text string
---@return true? done
---@return string? problem
function registry.set_text(key, name, type, text) end

---@param key string
---@param name string
---@return true? done
---@return string? problem
function registry.delete(key, name) end

---What a new terminal of this user would get now, expanded and with both PATHs joined.
---@return string[]? lines as NAME=value
---@return string? problem
function registry.environment() end

---Broadcasts WM_SETTINGCHANGE, so that new terminals get the stored environment.
function registry.announce_environment() end

return registry
