-- Files that people save and hand to pinsh: configs, checks, recordings and reports.
local decode = require("pinsh.core.text").decode
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local schema = require("pinsh.schema")

local document = {}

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

---@param source string JSON
---@param rules pinsh.Schema
---@return any value
---@return string? problem
function document.parse(source, rules)
  local value, problem = json.decode(source)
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
