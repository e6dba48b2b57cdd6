-- What `npm ping` gets from npm's own registry, and then from each configured mirror.
local document = require("pinsh.document")
local errors = require("pinsh.errors")

local FAILURE = {
  type = "object",
  required = { "error" },
  properties = {
    error = { type = "object", properties = { code = { default = "error" }, summary = { type = "string" } } },
  },
}

---@async
---@param machine pinsh.Machine
---@param mirror? string
---@return pinsh.Ping
local function ping(machine, mirror)
  if mirror and not mirror:find("^https?://%S+$") then
    -- npm would ignore it, and ping another registry in its place.
    return { url = mirror, mirror = true, error = "ERR_INVALID_URL", summary = "doctor.mirrors takes HTTP URLs" }
  end
  local npm = machine.read({ "npm", "ping", "--json", mirror and "--registry=" .. mirror })
  local result = { url = mirror or "", mirror = mirror ~= nil }
  if npm.exitCode ~= 0 then
    local said = document.parse(npm.stdout, FAILURE)
    if not said then
      errors.raise("E_PROBE_FAILED", "npm ping ended with code %d and no answer: %s", npm.exitCode, npm.stderr)
    end
    -- An older npm tries to cache a good answer, and fails at that, as its cache is the null device here.
    if not (said.error.summary or ""):find("_cacache", 1, true) then
      result.error, result.summary = said.error.code, said.error.summary
    end
  end
  return result
end

---@type pinsh.Fact
return {
  network = true,
  observe = function(machine)
    -- The first two jobs are npm's config and its own registry. A ping does not wait to be told the URL.
    local pings = machine.map({ 1, 2, table.unpack(machine.context.config.mirrors) }, function(job)
      return job == 1 and machine.npm_config() or ping(machine, job ~= 2 and job or nil)
    end)
    local config = table.remove(pings, 1)
    pings[1].url = config.registry or "npm's registry"
    return pings
  end,
}
