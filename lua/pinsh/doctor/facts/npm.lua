-- npm's settings and registries, and the pnpm that DSH ships.
local context = require("pinsh.doctor.context")
local document = require("pinsh.document")
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local glob = require("pinsh.glob")
local home = require("pinsh.home")
local json = require("pinsh.json")
local network = require("pinsh.doctor.facts.network")
local path = require("pinsh.path")
local redact = require("pinsh.doctor.probe.redact")
local strings = require("pinsh.strings")
local uv = require("luv")

---@type table<string, pinsh.Fact>
local members = {}
local npm = { members = members }

local LARGEST = 1 << 20
local MOST_SCOPES = 16
local SMALL_PACKAGE = "isarray" -- a 404 for it also shows that the registry serves requests
local KEYS = { "registry", "proxy", "https-proxy" }
local SCOPE_KEY = "^(@[%w._-]+):registry$"
local FAILURE = {
  type = "object",
  required = { "error" },
  properties = {
    error = { type = "object", properties = { code = { default = "error" }, summary = { type = "string" } } },
  },
}

---@param folder string
---@return fun(): string? folders it and each above it
local function upwards(folder)
  local following = path.resolve(folder) ---@type string?
  return function()
    local current = following
    following = current and path.parent(current) ~= current and path.parent(current) or nil
    return current
  end
end

---@param folder string
---@return table
local function manifest_in(folder)
  local file = folder .. "/package.json"
  -- A pipe would keep the read waiting.
  local manifest = fs.type(file) == "file" and json.decode(fs.read(file, LARGEST) or "")
  return type(manifest) == "table" and manifest or {}
end

---@param workspaces any the field of a package.json
---@param member string a folder, relative to that file's
---@return boolean
local function lists_member(workspaces, member)
  local listed = false
  workspaces = type(workspaces) == "table" and workspaces.packages or workspaces
  if type(workspaces) ~= "table" then
    return false
  end
  for _, entry in ipairs(workspaces) do
    local negation, pattern = tostring(entry):gsub("\\", "/"):match("^(!?)(.*)")
    if glob.matches(pattern, member) then
      listed = negation == ""
    end
  end
  return listed
end

---The folder whose .npmrc counts: the nearest project, or the root of the npm workspace that has it as a member.
---@param workspace string
---@return string root
---@return boolean is_member
function npm.project_root(workspace)
  local project
  for folder in upwards(workspace) do
    if project and lists_member(manifest_in(folder).workspaces, project:sub(#folder + 1)) then
      return folder, true
    elseif not project and (fs.type(folder .. "/package.json") or fs.type(folder .. "/node_modules")) then
      project = folder
    end
  end
  return project or path.resolve(workspace), false
end

---@param workspace string
---@return boolean
function npm.pins_with_volta(workspace)
  for folder in upwards(workspace) do
    if manifest_in(folder).volta then
      return true
    end
  end
  return false
end

---@param key string
---@return string?
local function from_environment(key)
  local variable = "npm_config_" .. key:gsub("-", "_")
  return env.get(variable) or env.get(variable:upper())
end

---A value as npm's ini parser gives it. In double quotes it is JSON, and keeps the quotes where it is not valid.
---@param raw string
---@return string
local function ini_value(raw)
  local trimmed = raw:match("^.*%S") or ""
  if trimmed:find('^".*"$') then
    local decoded = json.decode(trimmed)
    return decoded and utf8.len(decoded) and decoded or trimmed
  elseif trimmed:find("^'.*'$") then
    return trimmed:sub(2, -2)
  end
  local comment = trimmed:gsub("\\.", "__"):find("[;#]") or 0
  return ((trimmed:sub(1, comment - 1):match("^.*%S") or ""):gsub("\\([\\;#])", "%1"))
end

---@param line string neither blank nor a comment
---@return pinsh.NpmSetting
local function parse_setting(line)
  local key, value = line:match("^%s*([^%s%c=]+)%s*=%s*(.*)")
  local setting = { key = key or line:match("^%s*([%l-]+)%s*$"), variables = json.array() }
  if value then
    value = ini_value(value)
    for name in (" " .. key .. value):gmatch("%f[$\\]%${([^${}?]+)}") do
      table.insert(setting.variables, name)
    end
    setting.value = value:gsub("%${([^${}?]+)(%??)}", function(name, optional)
      return env.get(name) or optional == "?" and ""
    end)
  end
  return setting
end

---@param bytes string
---@return pinsh.NpmSetting[]
function npm.parse_npmrc(bytes)
  local settings, number = json.array(), 0
  for line in document.decode(bytes):gmatch("([^\r\n]*)\r?\n?") do
    number = number + 1
    if line:find("^%s*[^%s;#]") then
      local setting = parse_setting(line)
      setting.line = number
      table.insert(settings, setting)
    end
  end
  return settings
end

---@param file string
---@param location string
---@return pinsh.NpmFile?
local function read_npmrc(file, location)
  if fs.type(file) ~= "file" then
    return nil
  end
  local bytes, _, code = fs.read(file, LARGEST)
  if not bytes then
    return { path = context.native(file), location = location, utf16 = false, settings = json.array(), problem = code }
  end
  local utf16 = bytes:find("^\xFF\xFE") or bytes:find("^\xFE\xFF")
  local settings = npm.parse_npmrc(utf16 and "" or bytes)
  return { path = context.native(file), location = location, utf16 = utf16 ~= nil, settings = settings }
end

---The .npmrc files that exist, in order of precedence.
---@param workspace string
---@param global_file? string only npm knows where this is
---@return pinsh.NpmFile[]
local function npmrc_files(workspace, global_file)
  local places = {
    project = path.resolve(".npmrc", (npm.project_root(workspace))),
    user = path.resolve(home.expand(from_environment("userconfig") or (uv.os_homedir() or "") .. "/.npmrc")),
    global = global_file and path.resolve(global_file),
  }
  local files = json.array()
  for _, location in ipairs({ "project", "user", "global" }) do
    local name = places[location]
    local file = name and (location == "user" or name ~= places.user) and read_npmrc(name, location)
    if file then
      table.insert(files, file)
    end
  end
  return files
end

---@param files pinsh.NpmFile[]
---@param key string
---@return string? value
---@return string? location "env", or a name that `npm config --location` takes
local function written(files, key)
  if from_environment(key) then
    return from_environment(key), "env"
  end
  for _, file in ipairs(files) do
    for index = #file.settings, 1, -1 do
      if file.settings[index].key == key then
        return file.settings[index].value, file.location
      end
    end
  end
end

---@param files pinsh.NpmFile[]
---@return table<string, string> registries by scope, such as "@corp"
local function scopes_in(files)
  local scopes = {}
  for index = #files, 1, -1 do
    for _, setting in ipairs(files[index].settings) do
      local scope = (setting.key or ""):match(SCOPE_KEY)
      if scope then
        scopes[scope] = setting.value
      end
    end
  end
  return scopes
end

---A copy in which the values of secret settings are masked.
---@param files pinsh.NpmFile[]
---@return pinsh.NpmFile[]
local function conceal_files(files)
  local copy = json.decode(json.encode(files))
  for _, file in ipairs(copy) do
    for _, setting in ipairs(file.settings) do
      if setting.value and (setting.key == "key" or redact.is_secret(setting.key)) then
        setting.value = redact.MASK
      end
    end
  end
  return copy
end

---npm's files as they are written, for when npm is too slow or cannot start.
members.npm_files = {
  conceal = conceal_files,
  observe = function(machine)
    return npmrc_files(machine.workspace(), from_environment("globalconfig"))
  end,
}

---@param ran pinsh.Output of npm, which failed
---@return string
local function complaint_of(ran)
  local said = document.parse(ran.stdout, FAILURE)
  return ran.stderr:match("%S.*") or said and said.error.summary or "it said nothing"
end

---The registries and proxies that npm itself would use in the workspace, and its files. Empty without npm.
members.npm_config = {
  conceal = function(config)
    local copy = json.decode(json.encode(config))
    copy.files = config.files and conceal_files(config.files)
    return copy
  end,
  observe = function(machine)
    local ran = machine.read({ "npm", "config", "list", "--json" })
    if not ran.found then
      return {}
    end
    local listed = ran.exitCode == 0 and json.decode(ran.stdout)
    if type(listed) ~= "table" then
      local problem = "npm did not list its config (exit code %d; see C.5): %s"
      return errors.raise("E_PROBE_FAILED", problem, ran.exitCode, complaint_of(ran))
    end
    local files = npmrc_files(machine.workspace(), type(listed.globalconfig) == "string" and listed.globalconfig or nil)
    local root, is_member = npm.project_root(machine.workspace())
    local config =
      { locations = {}, files = files, scopes = scopes_in(files), root = is_member and context.native(root) or nil }
    for _, key in ipairs(KEYS) do
      local value, as_written, location = listed[key], written(files, key)
      if value == nil then
        -- npm leaves out a URL that holds a password, and also a word that is no URL, which it ignores.
        value = as_written and as_written:match("^.*:.*")
      end
      config[key] = type(value) == "string" and value ~= "" and value or nil
      config.locations[key] = location
    end
    for key, value in pairs(listed) do
      local scope = key:match(SCOPE_KEY)
      if scope and type(value) == "string" then
        config.scopes[scope] = value
      end
    end
    return config
  end,
}

---@async
---@param machine pinsh.Machine
---@param argv string[] an npm command that makes a request
---@return string? code npm's, if the request failed
---@return string? summary
local function request(machine, argv)
  local ran = machine.read(argv)
  if ran.exitCode == 0 then
    return nil
  end
  local said = document.parse(ran.stdout, FAILURE)
  if not said then
    errors.raise("E_PROBE_FAILED", "npm %s ended with code %d and no answer: %s", argv[2], ran.exitCode, ran.stderr)
  end
  -- npm tries to cache a good answer, and fails at that, as its cache is the null device here.
  if not (said.error.summary or ""):find("_cacache", 1, true) then
    return tostring(said.error.code), said.error.summary
  end
end

---Pings npm's own registry or a mirror, and asks for a package if that wants a login. A scope's registry is only asked
---for a package, since `npm ping` knows no scopes.
---@async
---@param machine pinsh.Machine
---@param target { mirror: string?, scope: string? }
---@return pinsh.Ping
local function ping(machine, target)
  local mirror, scope = target.mirror, target.scope
  local result, option = { url = mirror, mirror = mirror ~= nil, scope = scope }, mirror and "--registry=" .. mirror
  if mirror and not mirror:find("^https?://%S+$") then
    -- npm would ignore it, and ping another registry in its place.
    result.error, result.summary = "ERR_INVALID_URL", "doctor.mirrors takes HTTP URLs"
  elseif scope then
    result.error, result.summary = request(machine, { "npm", "view", scope .. "/" .. SMALL_PACKAGE, "name", "--json" })
    result.fetch = result.error or "found"
  else
    result.error, result.summary = request(machine, { "npm", "ping", "--json", option })
    if result.error == "E401" or result.error == "E403" then
      result.fetch = request(machine, { "npm", "view", SMALL_PACKAGE, "name", "--json", option }) or "found"
    end
  end
  return result
end

---@param scopes table<string, string>
---@return { scope: string }[] targets one for each registry
local function scope_targets(scopes)
  local targets, seen = {}, {}
  for _, scope in ipairs(strings.sorted_keys(scopes)) do
    if not seen[scopes[scope]] then
      seen[scopes[scope]] = true
      table.insert(targets, { scope = scope })
    end
  end
  return #targets <= MOST_SCOPES and targets
    or errors.raise("E_PROBE_FAILED", "npm's scopes name over %d registries", MOST_SCOPES)
end

---@param machine pinsh.Machine
---@param scopes table<string, string>
---@return { mirror: string?, scope: string? }[]
local function ping_targets(machine, scopes)
  local targets = { {}, table.unpack(scope_targets(scopes)) }
  for _, mirror in ipairs(machine.context.config.mirrors) do
    table.insert(targets, { mirror = mirror })
  end
  return targets
end

---What `npm ping` gets from npm's own registry, from those of its scopes, and from each configured mirror.
members.registries = {
  observe = function(machine)
    context.need_network(machine.context)
    ---@async
    local function ping_all(scopes)
      return machine.map(ping_targets(machine, scopes or {}), function(target)
        return ping(machine, target)
      end)
    end
    -- npm is slow to start, so the scopes in the .npmrc files are pinged while it lists its config. The second
    -- `ping_all` reuses those answers, and pings only what the files did not show.
    local config = machine.map({ "confirmed", "written" }, function(source)
      return source == "confirmed" and machine.npm_config() or ping_all(scopes_in(npmrc_files(machine.workspace())))
    end)[1]
    local pings = ping_all(config.scopes)
    for _, each in ipairs(pings) do
      each.url = each.url or each.scope and config.scopes[each.scope] or config.registry or "npm's registry"
    end
    return pings
  end,
}

---What curl, which uses the system's TLS and its trusted roots, gets from npm's registry.
members.system_tls = {
  observe = function(machine)
    context.need_network(machine.context)
    -- npm is slow to start, so curl tries the registry in the .npmrc files while npm lists its config. If npm names
    -- the same one, the second try reuses that answer.
    local tries = machine.map({ "written", "confirmed" }, function(source)
      if source == "written" then
        return errors.try(network.try_curl, machine, (written(npmrc_files(machine.workspace()), "registry")))
      end
      return network.try_curl(machine, machine.npm_config().registry)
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
    for folder in upwards(path.parent(path.slashed(fs.real_path(dsh.path) or dsh.path))) do
      table.insert(folders, folder)
    end
  end
  for _, place in ipairs({ { "LOCALAPPDATA", "/Programs" }, { "ProgramFiles", "" } }) do
    local base = machine.env(place[1])
    if base then
      for _, name in ipairs(fs.list(base .. place[2])) do
        if strings.has_any(name:lower(), { "deepseek", "dsh" }) then
          table.insert(folders, base .. place[2] .. "/" .. name)
        end
      end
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

return npm
