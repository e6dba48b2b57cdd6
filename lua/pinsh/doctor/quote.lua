-- Makes any text one literal word of a command. Pure, because it also runs inside a check's sandbox.
local strings = require("pinsh.strings")

local quote = {}

---@param text string
---@return string
function quote.powershell(text)
  -- PowerShell also ends a string at the typographic single quotes, U+2018 to U+201B.
  return "'" .. text:gsub("'", "''"):gsub("\xE2\x80[\x98-\x9B]", "%0%0") .. "'"
end

---Quotes for the shell that users of `platform` paste into.
---@param platform string
---@param text string
---@return string
function quote.on(platform, text)
  return platform == "windows" and quote.powershell(text) or strings.sh_word(text)
end

return quote
