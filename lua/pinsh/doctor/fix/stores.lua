-- The places that a fix can change, behind one interface: a file, or a value in the user's registry hive.
local context = require("pinsh.doctor.context")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local quote = require("pinsh.doctor.quote")
local registry = require("pinsh.core.registry")
local sha256 = require("pinsh.core.sha256")
local strings = require("pinsh.strings")
local uv = require("luv")

---@class pinsh.Store
---@field kind "file"|"registry"
---@field path? string
---@field key? string
---@field name? string

---What a store holds; nil stands for an absent file or value.
---@class pinsh.Content
---@field bytes? string exactly as stored
---@field text? string a registry string in UTF-8
---@field type? integer a registry value's

local stores = {}

local LARGEST_FILE = 16 << 20
local ORIGINAL = ".pinsh-original" -- a second name for a file while it is being replaced

---PowerShell's names for the registry's two string types.
stores.STRING_TYPES = { "String", "ExpandString" }

---PowerShell has no call that only broadcasts WM_SETTINGCHANGE. Removing a variable that is not there does just that.
stores.ANNOUNCE = "[Environment]::SetEnvironmentVariable('PINSH_REFRESH', [NullString]::Value, 'User')"

-- Each kind has the `read`, `write` and `restore_command` that are described below.
local kinds = { file = {}, registry = {} }

function kinds.file.read(store)
  local bytes, problem, code = fs.read(store.path, LARGEST_FILE)
  if not bytes and code ~= "ENOENT" then
    errors.raise("E_IO", "%s", problem)
  end
  return bytes and { bytes = bytes }
end

function kinds.file.write(store, content)
  if content then
    local done, problem = fs.replace(store.path, content.bytes)
    return done or errors.raise("E_IO", "%s", problem)
  end
  return fs.remove(store.path) or errors.raise("E_IO", "cannot remove %s", store.path)
end

function kinds.file.restore_command(store, content, saved)
  if context.WINDOWS then
    local target = quote.powershell(store.path)
    return content and ("Copy-Item -LiteralPath %s -Destination %s -Force"):format(quote.powershell(saved), target)
      or ("Remove-Item -LiteralPath %s -Force"):format(target)
  end
  local target = strings.sh_word(store.path)
  return content and ("cp -- %s %s"):format(strings.sh_word(saved), target) or "rm -f -- " .. target
end

function kinds.registry.read(store)
  local stored, problem = registry.get("HKCU", store.key, store.name)
  if problem then
    errors.raise("E_IO", "cannot read %s in HKCU\\%s: %s", store.name, store.key, problem)
  end
  local text = stored and stores.STRING_TYPES[stored.type] and stored.value --[[@as string?]]
  return stored and { type = stored.type, bytes = stored.data, text = text }
end

function kinds.registry.write(store, content)
  local done, problem
  if not content then
    done, problem = registry.delete(store.key, store.name)
  elseif content.bytes then
    done, problem = registry.set(store.key, store.name, content.type, content.bytes)
  else
    done, problem = registry.set_text(store.key, store.name, content.type, content.text)
  end
  if not done then
    errors.raise("E_IO", "cannot write %s in HKCU\\%s: %s", store.name, store.key, problem)
  end
  if store.key == "Environment" then
    registry.announce_environment()
  end
end

function kinds.registry.restore_command(store, content, saved)
  local place = ("-LiteralPath %s -Name %s"):format(quote.powershell("HKCU:\\" .. store.key), store.name)
  local command = "Remove-ItemProperty " .. place
  if content then
    local text = ("[Text.Encoding]::Unicode.GetString([IO.File]::ReadAllBytes(%s)).Split([char]0)[0]"):format(
      quote.powershell(saved)
    )
    command = ("Set-ItemProperty %s -Type %s -Value (%s)"):format(
      place,
      stores.STRING_TYPES[content.type] or "String",
      text
    )
  end
  return store.key == "Environment" and command .. "; " .. stores.ANNOUNCE or command
end

---The store behind a file's name. Links are followed, so that a dotfile kept elsewhere stays linked.
---@param name string
---@return pinsh.Store
function stores.file(name)
  return { kind = "file", path = fs.real_path(name) or path.resolve(name) }
end

---Whether replacing the store's file, as git and `write` do, would cut a hard link or change the owner.
---@param store pinsh.Store
---@return boolean
function stores.has_identity(store)
  local stat = store.path and fs.stat(store.path)
  if not stat then
    return false
  end
  return stat.nlink > 1 or not context.WINDOWS and (stat.uid ~= uv.getuid() or stat.gid ~= uv.getgid())
end

---Calls `change`, which replaces the store's file. If the original has links or an owner to keep, it then gets the
---new content and its name back. The name always leads to the whole of the old or the new.
---@async
---@param store pinsh.Store
---@param change async fun(): any
---@param resume? boolean take up the original that a killed pinsh has left, instead of dropping it
---@return any
function stores.keeping_identity(store, change, resume)
  if not store.path then
    return change()
  end
  local original = store.path .. ORIGINAL
  if not resume then
    fs.unlink(original)
  end
  local held = fs.type(original)
  if not held and not stores.has_identity(store) then
    return change()
  elseif not held then
    local linked, problem = fs.link(store.path, original)
    if not linked then
      errors.raise("E_IO", "cannot keep the links and the owner of %s: %s", store.path, problem)
    end
  end

  local ok, answer = errors.try(change)
  local old, new = fs.stat(original), fs.stat(store.path)
  local restored, problem = true, nil ---@type boolean?, string?
  if old and new and old.ino ~= new.ino then
    restored, problem = fs.write(original, assert(stores.read(store)).bytes, { durable = true })
    if restored then
      restored, problem = fs.rename(original, store.path)
    end
  end
  if not restored then
    errors.raise("E_IO", "%s has lost its links or its owner: %s", store.path, problem)
  end
  fs.unlink(original)
  if not ok then
    error(answer)
  end
  return answer
end

---@param store pinsh.Store as read from a journal
---@return boolean
function stores.is_complete(store)
  return store.kind == "file" and store.path ~= nil or store.kind == "registry" and (store.key and store.name) ~= nil
end

---@param store pinsh.Store
---@return pinsh.Content?
function stores.read(store)
  return kinds[store.kind].read(store)
end

---Replaces the content in one step, so that a killed process leaves the old or the new.
---@param store pinsh.Store
---@param content pinsh.Content?
function stores.write(store, content)
  kinds[store.kind].write(store, content)
end

---@param store pinsh.Store
---@return string
function stores.name(store)
  return store.path or ("HKCU\\%s\\%s"):format(store.key, store.name)
end

---A command for the user's shell that puts `content` back from the file `saved`. It fails harmlessly without the file.
---@param store pinsh.Store
---@param content pinsh.Content?
---@param saved string
---@return string
function stores.restore_command(store, content, saved)
  return kinds[store.kind].restore_command(store, content, saved)
end

---@param content pinsh.Content?
---@return string fingerprint the same for equal contents, and free of their secrets
function stores.fingerprint(content)
  return content and sha256.text(("%d:"):format(content.type or 0) .. (content.text or content.bytes)) or "absent"
end

return stores
