-- Runs the checks as `pinsh doctor --json` inside the host's sandbox, so that they see what the agent sees.
local async = require("pinsh.async")
local context = require("pinsh.doctor.context")
local document = require("pinsh.document")
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local process = require("pinsh.process")
local report = require("pinsh.doctor.report")
local result = require("pinsh.doctor.check.result")
local system = require("pinsh.core.system")

local confined = {}

local GRACE_MS = 5000 -- for the child to end its own programs, which a kill would leave running
local LARGEST_REPORT = 16 << 20

---@param run pinsh.DoctorContext
---@return boolean
function confined.applies(run)
  return run.confine ~= nil and context.is_confined(run.sandboxMode)
end

---@async
---@param run pinsh.DoctorContext
---@param entries pinsh.CatalogEntry[]
---@return pinsh.CheckResult[]
local function delegate(run, entries)
  local ids = report.ids(entries)
  -- On stdin, because the sandbox may hide a temp file and checking may not write one.
  local order = { config = run.config, host = run.host, lang = run.lang, catalogs = run.catalogs, ids = ids }
  local child, problem = process.run({
    argv = run.confine({ run.executable, "doctor", "--json", "--sandbox-mode", run.sandboxMode, "--delegated" }),
    cwd = run.workspace,
    stdin = json.encode(order) .. "\n",
    grace_ms = GRACE_MS,
    timeout_ms = run.limits.run_ms + GRACE_MS,
    max_bytes = LARGEST_REPORT,
    cancel = run.cancel,
  })
  local answer = child and document.parse(child.stdout, report.schema)
  if not answer then
    local cause = child and (child.stopped or ("exit code %d: %s"):format(child.code, child.stderr)) or problem
    errors.raise("E_PROBE_FAILED", "no report came back from the host's sandbox (%s)", cause)
  end
  return answer.results
end

---Never falls back to running unconfined, which would describe another machine than the agent's.
---@async
---@param run pinsh.DoctorContext
---@param entries pinsh.CatalogEntry[]
---@return pinsh.CheckResult[]
function confined.run(run, entries)
  local ok, answer = errors.try(delegate, run, entries)
  if ok then
    return answer
  end
  local results, failure = {}, errors.new("E_PROBE_FAILED", answer.message)
  for index, entry in ipairs(entries) do
    results[index] = result.new(run, entry, { error = failure })
  end
  return results
end

---The child's side: makes `run` what the engine's line on stdin asks for. The end of stdin then cancels it.
---@async
---@param run pinsh.DoctorContext
---@return string[] ids
---@return pinsh.core.InputReader reader to be stopped after the run
function confined.adopt(run)
  local line, arrived = "", async.event()
  local reader = assert(system.read_input(function(block)
    line = line .. (block or "")
    if not block then
      run.cancel:fire()
    elseif block:find("\n") then
      arrived:fire()
    end
  end))
  arrived:wait(nil, run.cancel)
  local order = json.decode(line) or errors.raise("USAGE", "--delegated is for pinsh's own use")
  run.config, run.host, run.lang, run.catalogs = order.config, order.host, order.lang, order.catalogs
  return order.ids, reader
end

return confined
