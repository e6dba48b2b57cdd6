-- What Windows keeps in ACLs and in the registry.
local errors = require("pinsh.errors")
local registry = require("pinsh.core.registry")
local sddl = require("pinsh.core.sddl")
local security = require("pinsh.core.security")

---@type table<string, pinsh.Fact>
local members = {}
local windows = { members = members }

local ALLOWING = { A = true, OA = true, XA = true, ZA = true }

---@param descriptor string SDDL
---@param granted integer
---@return pinsh.AccessRights
function windows.interpret_access(descriptor, granted)
  local parsed, problem = sddl.parse(descriptor)
  local entries = {}
  for index, entry in ipairs(parsed and parsed.dacl and parsed.dacl.entries or {}) do
    entries[index] =
      { allows = ALLOWING[entry.type] == true, inherited = entry.flags.ID == true, sid = entry.sid, text = entry.text }
  end
  return { sddl = descriptor, granted = granted, entries = entries, problem = problem }
end

---The workspace's ACL, and what it grants this process.
members.access_rights = {
  observe = function(machine)
    local descriptor, unreadable = security.descriptor(machine.workspace())
    local granted, unchecked = security.rights(machine.workspace())
    if not (descriptor and granted) then
      return { sddl = "", granted = 0, entries = {}, problem = unreadable or unchecked }
    end
    return windows.interpret_access(descriptor, granted)
  end,
}

---@param key string under HKLM
---@param name string
---@param default boolean what Windows assumes when the value is absent
---@return boolean
local function switch(key, name, default)
  local stored, problem = registry.get("HKLM", key, name)
  if problem then
    errors.raise("E_PROBE_FAILED", "%s cannot be read: %s", name, problem)
  end
  return stored == nil and default or stored ~= nil and stored.value ~= 0
end

members.windows_settings = {
  observe = function()
    return {
      uac = switch([[SOFTWARE\Microsoft\Windows\CurrentVersion\Policies\System]], "EnableLUA", true),
      longPaths = switch([[SYSTEM\CurrentControlSet\Control\FileSystem]], "LongPathsEnabled", false),
    }
  end,
}

local KERNEL = "System\\CurrentControlSet\\Control\\Session Manager\\kernel"

---Whether Exploit Protection relocates every image, which breaks the fork of MSYS programs.
members.mandatory_aslr = {
  observe = function()
    local options = registry.get("HKLM", KERNEL, "MitigationOptions")
    -- Bits 8 and 9 are the FORCE_RELOCATE_IMAGES policy: 1 and 3 turn it on, 2 turns it off.
    return options ~= nil and (options.data:byte(2) or 0) & 1 == 1
  end,
}

return windows
