-- What Windows keeps in ACLs and in the registry.
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local readable = require("pinsh.doctor.probe.readable")
local redact = require("pinsh.doctor.probe.redact")
local registry = require("pinsh.core.registry")
local sddl = require("pinsh.core.sddl")
local security = require("pinsh.core.security")
local text = require("pinsh.core.text")

---@type table<string, pinsh.Fact>
local members = {}
local windows = { members = members }

local ALLOWING = { A = true, OA = true, XA = true, ZA = true }

---@param descriptor string SDDL
---@param granted integer
---@return pinsh.AccessRights
function windows.interpret_access(descriptor, granted)
  local parsed, problem = sddl.parse(descriptor)
  local entries, dacl = {}, parsed and parsed.dacl or { entries = {} }
  for index, entry in ipairs(dacl.entries) do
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

local TYPES = { "REG_SZ", "REG_EXPAND_SZ", "REG_BINARY", "REG_DWORD", [7] = "REG_MULTI_SZ", [11] = "REG_QWORD" }
local LARGEST_VALUE = 1 << 17

---@param stored pinsh.RegistryValue
---@return string|integer|string[]
local function value_of(stored)
  if stored.value then
    return stored.value
  elseif TYPES[stored.type] == "REG_QWORD" and #stored.data == 8 then
    return (string.unpack("<i8", stored.data))
  elseif TYPES[stored.type] == "REG_MULTI_SZ" then
    local strings = json.array()
    for each in text.decode(stored.data, "utf-16le"):gmatch("[^\0]+") do
      table.insert(strings, each)
    end
    return strings
  end
  return (stored.data:gsub(".", function(byte)
    return ("%02x"):format(byte:byte())
  end))
end

members.registry = {
  params = { "string", "string" },
  guard = function(run, _, key)
    readable.permit_key(run, key)
  end,
  conceal = function(found, _, name)
    return found and redact.is_secret_variable(name) and { type = found.type, value = redact.MASK } or found
  end,
  observe = function(_, key, name)
    local hive, subkey = readable.split_key(key)
    local stored, _, code = registry.get(assert(hive), subkey, name)
    if not stored then
      return nil, code or "ENOENT"
    elseif #stored.data > LARGEST_VALUE then
      return nil, "EFBIG"
    end
    return { type = TYPES[stored.type] or "REG_BINARY", value = value_of(stored) }
  end,
}

---@param machine pinsh.Machine
---@param key string
---@param name string
---@return any value nil when it is absent
local function setting(machine, key, name)
  local found, problem = machine.registry(key, name)
  if problem and problem ~= "ENOENT" then
    errors.raise("E_PROBE_FAILED", "%s cannot be read: %s", name, problem)
  end
  return found and found.value
end

---UAC and long paths. The shipped checks read both with `registry`; this stays because the Probe API has it.
members.windows_settings = {
  observe = function(machine)
    local long_paths = setting(machine, [[HKLM\System\CurrentControlSet\Control\FileSystem]], "LongPathsEnabled")
    return {
      uac = setting(machine, [[HKLM\Software\Microsoft\Windows\CurrentVersion\Policies\System]], "EnableLUA") ~= 0,
      longPaths = (long_paths or 0) ~= 0,
    }
  end,
}

---Whether Exploit Protection relocates every image, which breaks the fork of MSYS programs. No shipped check asks
---this either.
members.mandatory_aslr = {
  observe = function()
    local options =
      registry.get("HKLM", [[System\CurrentControlSet\Control\Session Manager\kernel]], "MitigationOptions")
    -- Bits 8 and 9 are the FORCE_RELOCATE_IMAGES policy: 1 and 3 turn it on, 2 turns it off.
    return options ~= nil and (options.data:byte(2) or 0) & 1 == 1
  end,
}

return windows
