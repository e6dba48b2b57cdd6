-- A scratch Windows user for the fixes. It writes the real registry, so it refuses to run anywhere but under Wine.
local context = require("pinsh.doctor.context")
local fixing = require("spec.support.fixing")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local registry = require("pinsh.core.registry")
local scratch = require("spec.support.scratch")

local user = { SZ = 1, EXPAND_SZ = 2 }

local FOLDERS = [[Software\Microsoft\Windows\CurrentVersion\Explorer\User Shell Folders]]

local function need_wine()
  assert(fs.type("C:/windows/system32/wineboot.exe"), "these specs need a throw-away Wine prefix")
end

--- Sets a string in HKCU, or removes it, until the spec ends.
function user.set(key, name, kind, text)
  need_wine()
  local old = registry.get("HKCU", key, name)
  scratch.defer(function()
    assert(old and registry.set(key, name, old.type, old.data) or registry.delete(key, name))
  end)
  assert(text and registry.set_text(key, name, kind, text) or registry.delete(key, name))
end

--- Adds a value in either hive until the spec ends: a DWORD for a number, else a string unless `kind` says otherwise.
function user.add(key, name, value, kind)
  need_wine()
  local reg = "C:/windows/system32/reg.exe"
  scratch.defer(function()
    program.run({ reg, "delete", key, "/v", name, "/f" })
  end)
  kind = kind or type(value) == "number" and "REG_DWORD" or "REG_SZ"
  assert(program.run({ reg, "add", key, "/v", name, "/t", kind, "/d", tostring(value), "/f" }).code == 0)
end

--- The user's PATH exactly as it is stored.
function user.path()
  return (registry.get("HKCU", "Environment", "Path"))
end

function user.set_path(kind, text)
  user.set("Environment", "Path", kind, text)
end

--- A world of spec.support.fixing with its own APPDATA and Documents, and no user PATH.
function user.world()
  need_wine()
  local world = fixing.world()

  --- Makes a folder below the home with empty files in it, and gives its Windows path.
  function world.folder(name, ...)
    assert(fs.make_folders(world.home .. "/" .. name))
    for _, file in ipairs({ ... }) do
      world:write(name .. "/" .. file, "")
    end
    return context.native(world.home .. "/" .. name)
  end

  scratch.env({ APPDATA = world.folder("Roaming"), PSExecutionPolicyPreference = false })
  user.set(FOLDERS, "Personal", user.SZ, world.folder("OneDrive/文档"))
  user.set_path(nil)
  return world
end

return user
