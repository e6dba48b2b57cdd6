-- The proxy that the environment, git and npm each take.
local commands = require("helpers.commands")
local git = require("helpers.git")
local npm = require("helpers.npm")

local routes = {}

local VARIABLES = { "https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY" }

-- The port of a proxy that names none. git has curl's rule, and npm that of any URL.
local CURL_PORTS, OTHER_PORT = { https = 443 }, 1080
routes.URL_PORTS = { http = 80, https = 443 }

---@class helpers.Route
---@field owner string
---@field tool? "git"|"npm" the only tool that takes it
---@field setting string
---@field scheme? string
---@field address? string nil for a direct connection
---@field host string
---@field port integer
---@field valid boolean
---@field undo? string the command that removes its setting
---@field as_http? string the command that gives its setting the scheme http

---@param owner string
---@param setting string
---@param ports? table<string, integer> by scheme
---@return helpers.Route
function routes.parse(owner, setting, ports)
  local scheme, rest = setting:lower():match("^%s*([%w+]+)://(.*)")
  local authority = (rest or setting:lower()):gsub("^.*@", ""):match("[^/%s]*")
  local host, port = authority:match("^(.-):(%d+)$")
  host = (host or authority):gsub("^localhost$", "127.0.0.1")
  port = tonumber(port) or (ports or CURL_PORTS)[scheme] or OTHER_PORT
  -- Only an empty setting means no proxy. One without a host, such as `http://:7890`, is invalid.
  local address = setting:find("%S") and host .. ":" .. port or nil
  local is_host = (host:find("^[%w._\128-\255-]+$") or host:find("^%[.+%]$")) ~= nil
  local needs_scheme = ports == routes.URL_PORTS
  local valid = not address or is_host and port <= 65535 and (scheme ~= nil or not needs_scheme)
  return {
    owner = owner,
    setting = setting,
    scheme = scheme,
    host = host,
    port = port,
    address = address,
    valid = valid,
  }
end

---@param route helpers.Route
---@return boolean
function routes.is_socks(route)
  return (route.scheme or ""):find("^socks") ~= nil
end

---The URL to give other tools. Not all of them speak SOCKS, and many such proxies take HTTP on the same port.
---@param probe pinsh.Probe
---@param route helpers.Route
---@return string
function routes.url(probe, route)
  local takes_http = routes.is_socks(route) and probe.speaks(route.host, route.port, "http")
  return (not takes_http and route.scheme or "http") .. "://" .. route.address
end

---The command that changes the scheme of variables, and keeps a password that only the shell knows.
---@param probe pinsh.Probe
---@param names string[]
---@return string
local function variables_as_http(probe, names)
  local form = probe.platform() == "windows" and [['http://' + ($env:%s -replace '^.*?://')]] or [["http://${%s#*://}"]]
  local each = {}
  for index, name in ipairs(names) do
    each[index] = commands.set_variable(probe, name, form:format(name))
  end
  return commands.join(each)
end

---A route for each variable that is set, by its name in lower case. Its commands change all that lead to the same
---place, so that the next does not take over.
---@param probe pinsh.Probe
---@return table<string, helpers.Route>
function routes.of_variables(probe)
  local on_windows, list, by_name = probe.platform() == "windows", {}, {}
  for _, name in ipairs(VARIABLES) do
    -- On Windows the two spellings are one variable.
    local setting = not (on_windows and by_name[name:lower()]) and probe.env(name)
    if setting then
      table.insert(list, routes.parse(name, setting))
      by_name[name:lower()] = by_name[name:lower()] or list[#list]
    end
  end
  for _, route in pairs(by_name) do
    local names = {}
    for _, other in ipairs(list) do
      if other.address == route.address then
        table.insert(names, other.owner)
      end
    end
    route.undo, route.as_http = commands.unset(probe, names), variables_as_http(probe, names)
  end
  return by_name
end

---@param probe pinsh.Probe
---@param setting helpers.GitSetting
---@return helpers.Route
local function git_route(probe, setting)
  local target = setting.key:match("^%a+%.(.*)%.proxy$")
  local route = routes.parse(target and ("git (%s)"):format(target) or "git", setting.value)
  route.tool, route.undo = "git", git.removal(probe, setting)
  local change = setting.value:find("@") and "--edit"
    or probe.quote(setting.key) .. " " .. probe.quote("http://" .. (route.address or ""))
  route.as_http = setting.file and ("git config %s %s"):format(git.file_option(probe, setting), change)
  return route
end

---npm's route for HTTPS, unless it is the environment's. Of the variables, npm reads only HTTPS_PROXY.
---@param probe pinsh.Probe
---@param config pinsh.NpmConfig
---@param environment helpers.Route
---@return helpers.Route?
local function npm_route(probe, config, environment)
  local key = config["https-proxy"] and "https-proxy" or "proxy"
  if config[key] then
    local route, location = routes.parse("npm", config[key], routes.URL_PORTS), (config.locations or {})[key]
    route.tool, route.undo = "npm", npm.removal(probe, config, key, location)
    route.as_http = config[key]:find("@") and npm.command(probe, config, "config edit")
      or npm.setting(probe, config, key, "http://" .. (route.address or ""), location)
    return route
  elseif not (config.registry and environment.address and environment.valid) then
    return nil
  end
  local route =
    routes.parse("npm", environment.owner:lower() == "https_proxy" and environment.setting or "", routes.URL_PORTS)
  if route.address == environment.address and route.valid then
    return nil
  end
  local url = routes.url(probe, environment)
  route.tool = "npm"
  route.undo = url:find("^socks") and npm.setting(probe, config, "https-proxy", url)
    or commands.set_variable(probe, "HTTPS_PROXY", probe.quote(url))
  return route
end

---@param probe pinsh.Probe
---@param variables table<string, helpers.Route>
---@param ask_npm boolean or else only read its files, which is quicker
---@return helpers.Route[] general the environment's route for HTTPS, then those of tools that have another setting
---@return helpers.Route[] special those for some requests only, which may differ on purpose
---@return string? complaint git's, if it cannot read its config
function routes.find(probe, variables, ask_npm)
  local general, special = { variables.https_proxy or variables.all_proxy or routes.parse("HTTPS_PROXY", "") }, {}
  local asked = probe.map({ "git", "npm" }, function(tool)
    if tool == "git" then
      return { git.effective(probe, [[^(http\.(.*\.)?|remote\..*\.)proxy$]]) }
    end
    return ask_npm and probe.npm_config() or npm.written_config(probe)
  end)
  for _, setting in ipairs(asked[1][1]) do
    table.insert(setting.key == "http.proxy" and general or special, git_route(probe, setting))
  end
  general[#general + 1] = npm_route(probe, asked[2], general[1])
  local plain = variables.http_proxy
  if plain and plain.address ~= general[1].address then
    table.insert(special, plain)
  end
  return general, special, asked[1][2]
end

return routes
