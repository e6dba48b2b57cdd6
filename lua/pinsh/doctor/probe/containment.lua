-- Whether a path lies in a folder, decided on where the system would really go.
local context = require("pinsh.doctor.context")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local home = require("pinsh.home")
local path = require("pinsh.path")

local containment = {}

local MOST_LINKS = 40
containment.LONGEST_PATH = 4096

---@param name string
---@param base string
---@param links { left: integer }
---@return string
local function follow(name, base, links)
  -- Windows drops `..` before it looks at links; elsewhere `link/..` is the parent of the link's target.
  local whole = context.WINDOWS and path.resolve(name, base) or name:find("^/") and name or base .. "/" .. name
  local here, rest = whole:match("^(//[^/]+/[^/]+)(.*)")
  if not context.WINDOWS or not here then
    here, rest = whole:match("^([^/]*/)(.*)")
  end
  for part in rest:gmatch("[^/]+") do
    local step = part == ".." and path.parent(here) or part == "." and here or here:gsub("/$", "") .. "/" .. part
    local real = fs.real_path(step)
    -- A link to nothing yet still decides where a new file goes.
    local target = not real and links.left > 0 and fs.read_link(step)
    links.left = links.left - (target and 1 or 0)
    here = real or target and follow(target, here, links) or step
  end
  return here
end

---`name` with a leading `~` and every link resolved. Its last parts need not exist.
---@param name string
---@param base string what a relative name starts from
---@return string
function containment.resolve(name, base)
  if #name > containment.LONGEST_PATH then
    errors.raise("INVALID_ARGS", "A path may have %d bytes, and this one has %d.", containment.LONGEST_PATH, #name)
  end
  return follow(home.expand(name), base, { left = MOST_LINKS })
end

---Compares the two paths as they are spelled.
---@param top string
---@param name string
---@return string? rest what follows `top` in `name`, if `name` is `top` or lies below it
function containment.below(top, name)
  top = top:gsub("/$", "") .. "/"
  return (name .. "/"):sub(1, #top) == top and name:sub(#top + 1) or nil
end

---@param folder string
---@param name string absolute, or relative to `folder`
---@return boolean
function containment.holds(folder, name)
  return containment.below(containment.resolve(".", folder), containment.resolve(name, folder)) ~= nil
end

return containment
