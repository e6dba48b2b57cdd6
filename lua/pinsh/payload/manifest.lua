-- The list of a tree's files with their digests, in the form that `sha256sum -c` reads.
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local sha256 = require("pinsh.core.sha256")
local strings = require("pinsh.strings")
local system = require("pinsh.core.system")

local manifest = { FILE = "checksums.sha256" }

local MAX_BYTES = 1 << 20
local KEY_DIGITS = 16 -- only a folder's name, and Windows paths are short: the copy in it is verified in full

---@class pinsh.Manifest
---@field names string[] relative paths, sorted
---@field digests table<string, string> by name
---@field text string the same for any order or spelling of the same entries
---@field key string

---@param digests table<string, string>
---@return pinsh.Manifest
function manifest.new(digests)
  local names, lines = strings.sorted_keys(digests), {}
  for index, name in ipairs(names) do
    lines[index] = digests[name] .. "  " .. name .. "\n"
  end
  local text = table.concat(lines)
  return { names = names, digests = digests, text = text, key = sha256.text(text):sub(1, KEY_DIGITS) }
end

---Windows reads a backslash as a separator and a colon as a drive, and drops the dots and spaces that end a name.
---@param name string
---@return boolean
local function stays_inside(name)
  return not (name:find("[%c\\:]") or ("/" .. name .. "/"):find("[/. ]/"))
end

---@param text string
---@return pinsh.Manifest? listed, string? problem
local function parse(text)
  local digests, number = {}, 0
  for line in text:gsub("^\u{FEFF}", ""):gsub("\r\n?", "\n"):gmatch("([^\n]*)\n?") do
    number = number + 1
    if line:find("%S") and line:sub(1, 1) ~= "#" then
      local digest, name = line:match("^(%x+) [ *]?(.*%S)")
      if not digest or #digest ~= 64 then
        return nil, ("line %d is not a SHA256 digest and a path, in UTF-8"):format(number)
      end
      digest, name = digest:lower(), name:gsub("^%./", "")
      if not stays_inside(name) then
        return nil, ("line %d is not a plain path inside the payload"):format(number)
      elseif (digests[name] or digest) ~= digest then
        return nil, ("line %d gives %s a second digest"):format(number, name)
      end
      digests[name] = digest
    end
  end
  if not next(digests) then
    return nil, "it lists no file"
  end
  return manifest.new(digests)
end

---@param folder string
---@return pinsh.Manifest? listed, pinsh.Error? refusal
function manifest.read(folder)
  local file = folder .. "/" .. manifest.FILE
  local text, listed, problem
  if fs.type(file) == "file" then -- reading a pipe would never end
    text, problem = fs.read(file, MAX_BYTES)
  end
  if text then
    listed, problem = parse(text)
  end
  if not listed then
    return nil, errors.new("manifest-unreadable", ("%s cannot be used: %s."):format(file, problem or "no such file"))
  end
  return listed
end

---@param listed pinsh.Manifest
---@param folder string
---@param programs string
---@return string? name
local function find_stray(listed, folder, programs)
  local fold = system.platform == "win32" and string.lower or tostring
  local known = {}
  for _, name in ipairs(listed.names) do
    known[fold(name)] = true
  end
  for _, child in ipairs(fs.list(folder .. "/" .. programs)) do
    if not known[fold(programs .. "/" .. child)] then
      return programs .. "/" .. child
    end
  end
end

---@class pinsh.Comparison
---@field original? string a folder that has just passed. A file that equals its twin there needs no digest.
---@field meanwhile? fun() as for fs.digest, while the program is hashed

---Compares a tree with its manifest. Nothing unlisted may lie beside `program`, since a stray DLL would be loaded.
---@param listed pinsh.Manifest
---@param folder string
---@param program string relative to the folder
---@param how? pinsh.Comparison
---@return pinsh.Error? difference the first one
function manifest.compare(listed, folder, program, how)
  how = how or {}
  local verified = {} -- a file with two names, as bash and sh may be, is read once
  for _, name in ipairs(listed.names) do
    local file, expected = folder .. "/" .. name, listed.digests[name]
    local stat = fs.stat(file)
    if not stat or stat.type ~= "file" then
      return errors.new("missing-binary", ("%s is missing from %s."):format(name, folder))
    end
    local identity = stat.nlink > 1 and ("%s %s %s"):format(stat.dev, stat.ino, expected) or file
    if not (verified[identity] or how.original and fs.same(file, how.original .. "/" .. name)) then
      local digest, problem = fs.digest(file, name == program and how.meanwhile or nil)
      if digest ~= expected then
        local fault = digest and "is not the file that was pinned" or ("cannot be read (%s)"):format(problem)
        return errors.new("checksum-mismatch", ("%s in %s %s."):format(name, folder, fault))
      end
    end
    verified[identity] = true
  end
  local stray = find_stray(listed, folder, path.parent(program))
  if stray then
    local unlisted = "%s in %s is not in the manifest, and must be removed."
    return errors.new("checksum-mismatch", unlisted:format(stray:gsub("%c", "?"), folder))
  end
end

return manifest
