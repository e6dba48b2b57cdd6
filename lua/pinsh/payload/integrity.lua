-- Windows starts a program whose file is labelled below Medium as a process that cannot write the workspace.
-- This module reads labels, and never changes one.
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local sddl = require("pinsh.core.sddl")
local security = require("pinsh.core.security")

local integrity = {}

local MEDIUM = 8192

---@class pinsh.LabelFault
---@field low boolean false when the label could not be read
---@field reason string

---@param name string
---@param problem? string
---@return pinsh.LabelFault
local function unknown(name, problem)
  return { low = false, reason = ("the integrity label of %s cannot be read (%s)"):format(name, problem) }
end

---Judges one file or folder. A label that is only handed down counts too, since our files would inherit it.
---@param name string
---@return pinsh.LabelFault? fault nil when it is Medium or higher, as it is with no label
function integrity.check(name)
  local text, problem = security.descriptor(name)
  local descriptor
  if text then
    descriptor, problem = sddl.parse(text)
  end
  if not descriptor then
    return unknown(name, problem)
  end
  for _, entry in ipairs(descriptor.sacl and descriptor.sacl.entries or {}) do
    if entry.type == "ML" then
      local level = tonumber(entry.sid:match("^S%-1%-16%-(%d+)$"))
      if not level then
        return unknown(name, entry.text .. " names no level")
      elseif level < MEDIUM then
        return { low = true, reason = ("%s has a Low integrity label, %s"):format(name, entry.text) }
      end
    end
  end
end

---Judges a path, which need not exist yet, with every folder that it really lies in.
---@param name string absolute, with forward slashes
---@return pinsh.LabelFault? fault the one nearest to the root, which is where an inherited label was set
function integrity.check_along(name)
  while not fs.stat(name) and path.parent(name) ~= name do
    name = path.parent(name)
  end
  -- Some drives, such as RAM disks, cannot resolve a path. They have no links either.
  name = fs.real_path(name) or name
  local fault = integrity.check(name)
  while path.parent(name) ~= name and not name:match("^//[^/]+/[^/]+$") do -- nothing is above a network share
    name = path.parent(name)
    fault = integrity.check(name) or fault
  end
  return fault
end

return integrity
