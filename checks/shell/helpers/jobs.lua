-- Failures that one of the session's own jobs has caused.
local wording = require("helpers.wording")

local jobs = {}

local MAX_PORTS = 8

---@param job { id: string, label: string }
---@return string
local function named(job)
  return ("%s (%s)"):format(job.id, wording.excerpt(job.label))
end

---The port is in the complaint, or else in the command.
---@type pinsh.RuleFunction
function jobs.port_hint(call, shell)
  local texts, tried = {}, 0
  for line in call.errors:lower():gmatch("[^\n]+") do
    table.insert(texts, (line:find("eaddrinuse") or line:find("in use") or line:find("socket address")) and line or nil)
  end
  table.insert(texts, shell.text():sub(1, 1024))
  for number in table.concat(texts, "\n"):gmatch("%f[%w.]%d%d%d?%d?%d?%f[^%w.]") do
    local job = tried < MAX_PORTS and (shell.jobs(tonumber(number)) or {})[1]
    if job then
      return ("Port %s is held by your own %s. Use that server, or end it with job_kill."):format(number, named(job))
    end
    tried = tried + 1
  end
end

---@type pinsh.RuleFunction
function jobs.file_hint(_, shell)
  local names = {}
  for index, job in ipairs(shell.jobs() or {}) do
    names[index] = index <= 3 and named(job) or nil
  end
  local hint = "The file may be held by your own %s, which still runs. End it with job_kill, and try again."
  return names[1] and hint:format(table.concat(names, " or ")) or nil
end

return jobs
