-- Files that people save and hand to pinsh: configs, checks, recordings and reports.
local decode = require("pinsh.core.text").decode
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local schema = require("pinsh.schema")

local document = {}

document.BACKSLASH_ADVICE = "In JSON, write the separators of a path as / or \\\\."

local LARGEST = 32 << 20
local UTF16_MARK = "\xFF\xFE" -- what `>` writes in PowerShell 5

---@param bytes string
---@return string text in UTF-8, without a byte order mark
---@return boolean lossy
function document.decode(bytes)
  local text, lossy = decode(bytes, bytes:sub(1, 2) == UTF16_MARK and "utf-16le" or "utf-8")
  return (text:gsub("^\u{FEFF}", "")), lossy
end

---@param file string
---@param max_bytes? integer
---@return string? text
---@return string? problem
function document.text(file, max_bytes)
  local bytes, problem = fs.read(file, max_bytes or LARGEST)
  if not bytes then
    return nil, problem
  end
  local text, lossy = document.decode(bytes)
  if lossy then
    return nil, "it is not saved as UTF-8, or as UTF-16 LE with a byte order mark"
  end
  return text
end

---What a person most likely did to make the parser stop at byte `at`.
---@param source string
---@param problem string
---@param at integer
---@return string?
local function likely_slip(source, problem, at)
  local before = source:sub(math.max(at - 200, 1), at - 1)
  if not source:find("%S") then
    return "It is empty."
  elseif problem:find("escape") or before:find('"%a:[^"]*[^\\]\\"') then -- that path runs on past its closing quote
    return document.BACKSLASH_ADVICE
  elseif source:find("^/[/*]", at) or source:find("^#", at) then
    return "JSON has no comments."
  elseif source:find("^[%]}]", at) and before:find(",%s*$") then
    return "JSON has no comma after the last item."
  end
end

---As json.decode, with a problem that says where it is and what to do.
---@param source string
---@return any value
---@return string? problem
function document.json(source)
  local value, problem = json.decode(source)
  local at = problem and math.tointeger(tonumber(problem:match("at character (%d+)")))
  if not (problem and at) then
    return value, problem
  end
  source = source:gsub("^\u{FEFF}", "")
  local _, line_breaks = source:sub(1, at - 1):gsub("\n", "")
  local slip = likely_slip(source, problem, at)
  return nil, ("%s, in line %d%s"):format(problem, line_breaks + 1, slip and ". " .. slip or "")
end

---@param source string JSON
---@param rules pinsh.Schema
---@return any value
---@return string? problem
function document.parse(source, rules)
  local value, problem = document.json(source)
  if problem then
    return nil, "it is not JSON: " .. problem
  end
  return schema.check(rules, value, "it")
end

---@param file string of JSON
---@param rules pinsh.Schema
---@return any value
---@return string? problem
function document.read(file, rules)
  local source, problem = document.text(file)
  if not source then
    return nil, problem
  end
  return document.parse(source, rules)
end

return document
