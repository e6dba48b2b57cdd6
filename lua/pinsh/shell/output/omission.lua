-- The notices about what a result's text leaves out of a stream, and where the rest is.
local text = require("pinsh.core.text")

local omission = {}

---@param found pinsh.SpillLocation
---@return string
local function location(found)
  if not found.path then
    return ("It could not be saved (%s)."):format(found.problem)
  elseif found.unsaved == 0 then
    return "All of it is in " .. found.path
  end
  local lacking = "Its last %d bytes could not be saved (%s); the first %d are in %s"
  return lacking:format(found.unsaved, found.problem, found.saved, found.path)
end

---@param name string
---@param size integer bytes that the reader would have had
---@param found pinsh.SpillLocation
---@return string
function omission.truncated(name, size, found)
  return ("%s was truncated where marked (%d bytes of output). %s"):format(name, size, location(found))
end

---@param view pinsh.View
---@param size integer
---@param found pinsh.SpillLocation
---@return string
function omission.binary(view, size, found)
  local advice = view.text:find("\r\0\n\0", 1, true) and " If it is text, run it with `encoding` set to utf-16le." or ""
  return ("%s is binary (%d bytes), and is not shown.%s %s"):format(view.name, size, advice, location(found))
end

---@param name string
---@param encoding? pinsh.Encoding
---@param found pinsh.SpillLocation
---@return string
function omission.lossy(name, encoding, found)
  local lossy = "%s has bytes that are not %s, shown as U+FFFD. If it is text, run it with `encoding` set (gbk, "
    .. "shift_jis, windows-1252, utf-16le), or convert the raw bytes. %s"
  return lossy:format(name, encoding or "utf-8", location(found))
end

local SIDES = { ["-"] = "old", ["<"] = "old", ["+"] = "new", [">"] = "new" }

---@param output string
---@return boolean
local function is_diff_with_returns(output)
  return output:find("\r", 1, true) ~= nil
    and (output:find("@@ -", 1, true) or output:find("\n---\n> ", 1, true) or output:find("\n---\n\27", 1, true))
      ~= nil
end

---Rendering drops each CR, so such a diff would seem to replace lines with themselves.
---@param view pinsh.View
---@return string? notice if a diff has lines that differ only in CR
function omission.carriage_returns(view)
  if not is_diff_with_returns(view.text) then
    return nil
  end
  local old_returns = {}
  for line in view.text:gmatch("[^\n]+") do
    local without, returns = line:gsub("\r", "")
    local sign, bare = text.render(without):match("^(.?)(.*)$")
    if SIDES[sign] == "old" then
      old_returns[bare] = returns
    elseif SIDES[sign] == "new" and (old_returns[bare] or returns) ~= returns then
      local notice = "Lines in this diff differ only in CR, which is not shown: the %s side has CRLF line ends."
      return notice:format(returns > old_returns[bare] and "new" or "old")
    elseif not SIDES[sign] and sign ~= "\\" then
      old_returns = {}
    end
  end
end

return omission
