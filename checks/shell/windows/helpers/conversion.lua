-- Which texts MSYS takes for POSIX paths, and rewrites for a Windows program. The rules are those of its
-- msys2_path_conv.cc.
local lists = require("helpers.lists")

local conversion = {}

-- MSYS leaves a text alone that has any of these.
local NO_PATH = { "^[~:]", "[`'*?%[%]]", "/~", "::", ":%.%.?/", "@@" }

---@param text string that begins with a slash
---@return string? part
local function rooted_part(text)
  if text:find("^//") then
    -- One slash goes, which is how a switch is written. A share or a URL stays.
    local is_switch = text:find("^//[%w-][^/]*$") or text == "//"
    return not is_switch and (text:find("^///") or not text:find("^//.*/") and not text:find("^//:")) and text or nil
  elseif text:find("^/%a:") then
    return text
  end
  local separator = text:match("[:;].?")
  return not text:find("^/%.%.") and (not separator or separator:find("^:[/.]")) and text or nil
end

---@param text string
---@return string? part the end of the text that MSYS takes for a path or a list of paths
local function path_part(text)
  if lists.has_any(text, NO_PATH) then
    return nil
  end
  text = text:match("[%w\128-\255/\\:.-].*") or ""
  local is_option = text:find("^%-")
  if text:find("^/") then
    return rooted_part(text)
  elseif text:find("^%a:\\") or text:find("^%a:/[^:]*$") or text:find("^%a:/.*;") or text:find("^%.[./][^:]*$") then
    return nil
  elseif text:find("^%-%a.*;") or text:find("^%-%a%a:/") then
    return nil
  elseif text:find("^%-%a/[^,]*$") then
    return path_part(text:sub(3))
  end
  local last_equals = text:match("^.*()=") or 0
  local at = text:find(is_option and '[=":,]' or '[=":]')
  while at do
    local mark, following = text:sub(at, at), at + 1
    if mark ~= ":" or is_option then
      return path_part(text:sub(following))
    elseif text:find("^[/.]", following) then
      local before = text:sub(1, at - 1)
      return not text:find("^//", following) and (before:find("[/\\]") or before:find("^%.+$")) and text or nil
    elseif last_equals < following then
      return nil
    end
    at = text:find('[=":]', following + 1)
  end
end

---@param text string an argument, or NAME=value
---@return string? part the end of the text that MSYS rewrites, unless it only takes the first slash off a switch
function conversion.rewritten(text)
  -- A longer text is no path, and would make the search slow.
  return #text <= 1024 and text:find("^[^%s/\\]*[/\\]") and path_part(text) or nil
end

return conversion
