-- A user's text as a hint shows it.
local wording = {}

local MAX_BYTES = 80

---@param text string
---@return string head the beginning of its first line, in whole characters
function wording.head(text)
  local line = text:match("^%C*")
  return #line <= MAX_BYTES and line or (line:sub(1, MAX_BYTES + 1):gsub("[^\128-\191][\128-\191]*$", ""))
end

---@param text string
---@return string
function wording.excerpt(text)
  local head = wording.head(text)
  return head == text and text or head .. "..."
end

---@param text string
---@return string word that bash reads as this text, and a person can too
function wording.quote(text)
  return text:find("^[%w_./:=+-]+$") and text or "'" .. text:gsub("'", [['\'']]) .. "'"
end

---@param name string
---@return string name with /c/ for C:\, which is the only form that bash's PATH can hold
function wording.bash_path(name)
  return (name:gsub("\\", "/"):gsub("^(%a):", function(drive)
    return "/" .. drive:lower()
  end))
end

return wording
