-- npm's settings and registries, and the pnpm that DSH ships.
local context = require("pinsh.doctor.context")
local document = require("pinsh.document")
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local path = require("pinsh.path")
local uv = require("luv")

---@type table<string, pinsh.Fact>
local members = {}

local LARGEST = 1 << 20

---@param key string
---@return string?
local function from_environment(key)
  local variable = "npm_config_" .. key:gsub("-", "_")
  return env.get(variable) or env.get(variable:upper())
end

---@param file? string
---@param key string
---@return string?
local function from_file(file, key)
  local found
  for line in (file and fs.read(file, LARGEST) or ""):gsub("^\u{FEFF}", ""):gmatch("[^\r\n]+") do
    local name, value = line:match("^%s*([%w-]+)%s*=%s*(.*)")
    if name == key then
      found = value:match("^[\"'](.*)[\"']") or value:match("^[^;#]*[^;#%s]") or ""
    end
  end
  return found and (found:gsub("%${([%w_]+)%??}", env.get))
end

---@param workspace string
---@return string
local function project_of(workspace)
  local folder = path.resolve(workspace)
  while not (fs.type(folder .. "/package.json") or fs.type(folder .. "/node_modules")) do
    if path.parent(folder) == folder then
      return workspace
    end
    folder = path.parent(folder)
  end
  return folder
end

---@param workspace string
---@param key string
---@param global_file? string only npm knows where this is
---@return string? value
---@return string? location "env", or a name that `npm config --location` takes
local function setting(workspace, key, global_file)
  local user_file = from_environment("userconfig") or (uv.os_homedir() or "") .. "/.npmrc"
  local project_file = project_of(workspace) .. "/.npmrc"
  local values = {
    env = from_environment(key),
    project = path.resolve(project_file) ~= path.resolve(user_file) and from_file(project_file, key) or nil,
    user = from_file(user_file, key),
    global = from_file(global_file, key),
  }
  for _, location in ipairs({ "env", "project", "user", "global" }) do
    if values[location] then
      return values[location], location
    end
  end
end

local KEYS = { "registry", "proxy", "https-proxy" }

---The registry and proxies that npm itself would use in the workspace. Empty without npm.
members.npm_config = {
  observe = function(machine)
    local npm = machine.read({ "npm", "config", "list", "--json" })
    if not npm.found then
      return {}
    end
    local listed = npm.exitCode == 0 and json.decode(npm.stdout)
    if type(listed) ~= "table" then
      return errors.raise("E_PROBE_FAILED", "npm did not list its config (exit code %d): %s", npm.exitCode, npm.stderr)
    end
    local config = { locations = {} }
    for _, key in ipairs(KEYS) do
      local value, written, location = listed[key], setting(machine.workspace(), key, listed.globalconfig)
      if value == nil then
        -- npm leaves out a URL that holds a password, and also a word that is no URL, which it ignores.
        value = written and written:match("^.*:.*")
      end
      config[key] = type(value) == "string" and value ~= "" and value or nil
      config.locations[key] = location
    end
    return config
  end,
}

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

---What `npm ping` gets from npm's own registry, and then from each configured mirror.
members.registries = {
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

---Windows' own curl if it is on PATH, since another one may bring its own TLS.
---@param machine pinsh.Machine
---@return string
local function system_curl(machine)
  for _, install in ipairs(machine.lookup("curl")) do
    if install.path:lower():find("\\system32\\curl%.exe$") then
      return install.path
    end
  end
  return "curl"
end

---@async
---@param machine pinsh.Machine
---@param registry? string
---@return { url: string, curl: pinsh.Output }?
local function try(machine, registry)
  local scheme, rest = (registry or ""):match("^(https?://)(.-)/*$")
  if not scheme then
    return nil
  end
  local url = scheme .. rest:gsub("^[^/]*@", "") .. "/" -- a handshake needs no password
  local curl =
    machine.read({ system_curl(machine), "--disable", "--silent", "--show-error", "--head", "--globoff", url })
  -- The headers, which may hold a cookie, are of no use.
  return { url = url, curl = { found = curl.found, exitCode = curl.exitCode, stdout = "", stderr = curl.stderr } }
end

---What curl, which uses the system's TLS and its trusted roots, gets from npm's registry.
members.system_tls = {
  network = true,
  observe = function(machine)
    -- npm is slow to start, so curl sets off for the registry that the user wrote down. Once npm confirms that one,
    -- the second try is the same observation.
    local tries = machine.map({ "written", "confirmed" }, function(source)
      if source == "written" then
        return errors.try(try, machine, (setting(machine.workspace(), "registry")))
      end
      return try(machine, machine.npm_config().registry)
    end)
    return tries[2] or errors.raise("E_PROBE_FAILED", "npm names no HTTP registry")
  end,
}

local MANIFEST = "resources/runtime/pnpm/package.json"
local VERSIONED = { type = "object", required = { "version" }, properties = { version = { type = "string" } } }

---Folders that may be the app's: those above each `dsh` on PATH, then DSH's among the installed programs.
---@param machine pinsh.Machine
---@return string[]
local function candidates(machine)
  local folders = {}
  for _, dsh in ipairs(machine.lookup("dsh")) do
    local folder = path.slashed(fs.real_path(dsh.path) or dsh.path)
    while path.parent(folder) ~= folder do
      folder = path.parent(folder)
      folders[#folders + 1] = folder
    end
  end
  for _, place in ipairs({ { "LOCALAPPDATA", "/Programs" }, { "ProgramFiles", "" } }) do
    local base = machine.env(place[1])
    for _, name in ipairs(base and fs.list(base .. place[2]) or {}) do
      local is_dsh = name:lower():find("deepseek") or name:lower():find("dsh")
      folders[#folders + 1] = is_dsh and base .. place[2] .. "/" .. name or nil
    end
  end
  return folders
end

---The pnpm that DSH's desktop app ships, if that app is installed.
members.bundled_pnpm = {
  observe = function(machine)
    for _, folder in ipairs(candidates(machine)) do
      local file = path.resolve(MANIFEST, folder)
      local manifest = document.read(file, VERSIONED)
      if manifest and manifest.version:find("^%d") then
        return { version = manifest.version, path = context.native(file) }
      end
    end
  end,
}

return { members = members }
