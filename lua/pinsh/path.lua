-- Paths as text. pinsh writes them with forward slashes on both systems, as Windows and bash both accept those.
local system = require("pinsh.core.system")
local uv = require("luv")

local path = {}

local WINDOWS = system.platform == "win32"

---What separates the entries of PATH.
path.list_separator = WINDOWS and ";" or ":"

---What the name of a program ends with.
path.program_suffix = WINDOWS and ".exe" or ""

---@param name string
---@return string
function path.slashed(name)
  return WINDOWS and name:gsub("^\\\\%?\\UNC\\", "//"):gsub("^\\\\%?\\", ""):gsub("\\", "/") or name
end

---@param name string with forward slashes
---@return string? root "/", "C:/" or "//"; nil for a relative path
local function root_of(name)
  return WINDOWS and (name:match("^%a:/") or name:match("^//")) or not WINDOWS and name:match("^/") or nil
end

---@param name string
---@return boolean
function path.is_absolute(name)
  return root_of(path.slashed(name)) ~= nil
end

---Makes a path absolute and removes its `.` and `..`, without looking at links.
---@param name string
---@param base? string what a relative path starts from; by default the current folder
---@return string
function path.resolve(name, base)
  name = path.slashed(name)
  if not root_of(name) then
    base = path.resolve(base or assert(uv.cwd()))
    local volume = base:match("^//[^/]*/[^/]*") or base:sub(1, 2) -- where a Windows path that starts with "/" is
    name = name:sub(1, 1) == "/" and volume .. name or base .. "/" .. name
  end
  local root, parts = root_of(name) or "", {}
  local fixed_parts = root == "//" and 2 or 0 -- ".." does not leave a share
  for part in name:sub(#root + 1):gmatch("[^/]+") do
    if part == ".." and #parts > fixed_parts then
      table.remove(parts)
    elseif part ~= "." and part ~= ".." then
      table.insert(parts, part)
    end
  end
  return root .. table.concat(parts, "/")
end

---A path in the form that the system takes as it stands. On Windows, only that reaches a file named `nul`, a name that
---ends with a dot, or anything past 260 characters.
---@param name string
---@return string
function path.literal(name)
  return WINDOWS and "\\\\?\\" .. path.resolve(name):gsub("^//", "UNC/"):gsub("/", "\\") or name
end

---@param name string absolute, with forward slashes
---@return string parent a root is its own parent
function path.parent(name)
  local root = root_of(name) or ""
  return root .. (name:sub(#root + 1):match("^(.*)/[^/]*$") or "")
end

---@param name string
---@return string
function path.name(name)
  return path.slashed(name):match("[^/]*$")
end

return path
