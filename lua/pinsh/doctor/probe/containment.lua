-- Whether a path lies in a folder, decided on where the system would really go.
local context = require("pinsh.doctor.context")
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local path = require("pinsh.path")
local uv = require("luv")

local containment = {}

local MOST_LINKS, LONGEST_PATH = 40, 4096

---@param name string
---@param base string
---@param links { left: integer }
---@return string
local function follow(name, base, links)
  -- Windows drops `..` before it looks at links; elsewhere `link/..` is the parent of the link's target.
  local whole = context.WINDOWS and path.resolve(name, base)
    or name:find("^/") and name
    or base .. "/" .. name
  local here, rest = whole:match("^(//[^/]+/[^/]+)(.*)")
  if not context.WINDOWS or not here then
    here, rest = whole:match("^([^/]*/)(.*)")
  end
  for part in rest:gmatch("[^/]+") do
    local step = part == ".." and path.parent(here) or part == "." and here or here:gsub("/$", "") .. "/" .. part
    local real = uv.fs_realpath(step)
    -- A link to nothing yet still decides where a new file goes.
    local target = not real and links.left > 0 and uv.fs_readlink(step)
    links.left = links.left - (target and 1 or 0)
    here = real and path.slashed(real) or target and follow(target, here, links) or step
  end
  return here
end

---`name` with a leading `~` and every link resolved. Its last parts need not exist.
---@param name string
---@param base string what a relative name starts from
---@return string
function containment.resolve(name, base)
  if #name > LONGEST_PATH then
    errors.raise("INVALID_ARGS", "A path may have %d bytes, and this one has %d.", LONGEST_PATH, #name)
  end
  local below_home = (path.slashed(name) .. "/"):match("^~(/.*)")
  local home = below_home and (env.get("HOME") or uv.os_homedir())
  return follow(home and home .. below_home or name, base, { left = MOST_LINKS })
end

---@param folder string
---@param name string absolute, or relative to `folder`
---@return boolean
function containment.holds(folder, name)
  local inside = containment.resolve(".", folder):gsub("/$", "") .. "/"
  return (containment.resolve(name, folder) .. "/"):sub(1, #inside) == inside
end

return containment
