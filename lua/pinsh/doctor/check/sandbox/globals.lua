-- All that a check's code can name: the pure parts of the standard library.
local names = {
  "_VERSION",
  "assert",
  "error",
  "getmetatable",
  "ipairs",
  "math",
  "next",
  "pairs",
  "pcall",
  "rawequal",
  "rawget",
  "rawlen",
  "rawset",
  "select",
  "setmetatable",
  "string",
  "table",
  "tonumber",
  "tostring",
  "type",
  "utf8",
  "xpcall",
}

---Runs only in a check's own process, since it trims the real libraries.
---@return table
return function()
  -- Any string leads to the string library, and a replay must judge the same way twice.
  rawset(string, "dump", nil)
  rawset(math, "random", nil)
  rawset(math, "randomseed", nil)
  local globals = {}
  for _, name in ipairs(names) do
    globals[name] = _G[name]
  end
  globals._G = globals
  return globals
end
