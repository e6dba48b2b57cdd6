-- Finds the checks whose symptoms are in a command's output.
local async = require("pinsh.async")
local errors = require("pinsh.errors")
local runner = require("pinsh.doctor.check.runner")

local symptoms = {}

local LONGEST_WAIT_MS = 5000 -- that a failed call is held up for the catalog to load
local MOST_NAMED = 3 -- checks in a notice
local NOTICE = [[The cause may be this machine's setup. dsh_env_doctor {"checks":"%s"} tests it and gives the remedy.]]

---Without what differs between two printings of one message: colour, letter case, the locale's quotes, and the line
---breaks and bars with which PowerShell fits it to the window.
---@param printed string
---@return string
local function normalized(printed)
  return (printed:gsub("\27%[[%d;]*[mK]", ""):gsub("[%s|'\"`]+", ""):gsub("\xE2\x80[\x98\x99\x9C\x9D]", ""):lower())
end

---@param checks pinsh.Description[]
---@param output string
---@return string[] ids the check with the longest matching symptom first, since it knows this failure best
function symptoms.match(checks, output)
  local haystack, ids, longest, position = normalized(output), {}, {}, {}
  for index, check in ipairs(checks) do
    local length = 0
    for _, symptom in ipairs(check.symptoms or {}) do
      local needle = normalized(symptom)
      if #needle > length and haystack:find(needle, 1, true) then
        length = #needle
      end
    end
    if length > 0 then
      table.insert(ids, check.id)
      longest[check.id], position[check.id] = length, index
    end
  end
  table.sort(ids, function(a, b)
    return longest[a] > longest[b] or longest[a] == longest[b] and position[a] < position[b]
  end)
  return ids
end

---The symptoms of the checks that apply to this system, loaded once.
---@class pinsh.SymptomCache
---@field private checks pinsh.Description[]
---@field private loaded pinsh.Event
---@field private cancel pinsh.Event
local Cache = {}
Cache.__index = Cache

---Starts to load them. A catalog that cannot be read has none; running the doctor says why.
---@param run pinsh.DoctorContext
---@return pinsh.SymptomCache
function symptoms.load(run)
  local cache = { checks = {}, loaded = async.event(), cancel = run.cancel }
  async.spawn(function()
    local ok, checks = errors.try(runner.describe, run)
    for _, check in ipairs(ok and checks or {}) do
      if run.platform == "windows" or not check.windowsOnly then
        table.insert(cache.checks, check)
      end
    end
    cache.loaded:fire()
  end)
  return setmetatable(cache, Cache)
end

---What a model is told when another tool's call has failed with this output.
---@async
---@param output string
---@return string?
function Cache:notice(output)
  self.loaded:wait(LONGEST_WAIT_MS)
  local ids = symptoms.match(self.checks, output)
  return ids[1] and NOTICE:format(table.concat(ids, ",", 1, math.min(#ids, MOST_NAMED)))
end

---Ends any loading that is still going on.
---@async
function Cache:close()
  self.cancel:fire()
  self.loaded:wait()
end

return symptoms
