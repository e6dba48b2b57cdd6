-- Which Windows programs get their arguments in the system's code page, judged by the functions that they import.
local fs = require("pinsh.fs")
local registry = require("pinsh.core.registry")
local strings = require("pinsh.strings")

local code_page = {}

local UTF8 = 65001

-- A larger program has a runtime of its own, such as Node's or Go's, and those read Unicode.
local MAX_PROGRAM_BYTES = 8 << 20

-- How the two C runtimes give a plain `main` its arguments.
local NARROW = { "__getmainargs\0", "__p___argv\0" }

-- A program may ask for its command line again, or have a manifest that makes its own code page UTF-8.
local UNICODE = { "GetCommandLineW\0", "__wgetmainargs\0", "__p___wargv\0", "</activeCodePage>" }

---@param program string its path
---@return integer? code_page nil if it gets Unicode, or if that cannot be told
function code_page.of_arguments(program)
  local saved = registry.get("HKLM", "SYSTEM\\CurrentControlSet\\Control\\Nls\\CodePage", "ACP")
  local number = saved and math.tointeger(tonumber(saved.value))
  local stat = number ~= UTF8 and fs.stat(program)
  local image = stat and stat.size <= MAX_PROGRAM_BYTES and fs.read(program) or ""
  return strings.has_any(image, NARROW, true) and not strings.has_any(image, UNICODE, true) and number or nil
end

return code_page
