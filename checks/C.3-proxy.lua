local commands = require("helpers.commands")
local git = require("helpers.git")
local npm = require("helpers.npm")
local windows = require("helpers.windows")

local INTERNET_SETTINGS = [[HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings]]
local VARIABLES = { "https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY" }

-- The port of a proxy that names none. git has curl's rule, and npm that of any URL.
local CURL_PORTS, URL_PORTS, OTHER_PORT = { https = 443 }, { http = 80, https = 443 }, 1080

---@class Route
---@field owner string
---@field undo? string the command that removes its setting
---@field setting string
---@field address? string nil for a direct connection
---@field host string
---@field port integer
---@field valid boolean

---@return Route
local function route(owner, setting, undo, ports)
  local scheme, rest = setting:lower():match("^%s*([%w+]+)://(.*)")
  local authority = (rest or setting:lower()):gsub("^.*@", ""):match("[^/%s]*")
  local host, port = authority:match("^(.-):(%d+)$")
  host = (host or authority):gsub("^localhost$", "127.0.0.1")
  port = tonumber(port) or (ports or CURL_PORTS)[scheme] or OTHER_PORT
  local address = host ~= "" and host .. ":" .. port or nil
  local valid = port <= 65535 and (host:find("^[%w._\128-\255-]*$") or host:find("^%[.+%]$")) ~= nil
  valid = valid and (scheme ~= nil or not address or ports ~= URL_PORTS)
  return { owner = owner, setting = setting, host = host, port = port, address = address, valid = valid, undo = undo }
end

---A route for each variable that is set, by its name in lower case. Its command removes all that lead to the same
---place, lest the next take over.
---@param probe pinsh.Probe
---@return table<string, Route>
local function variable_routes(probe)
  local on_windows, list, routes = probe.platform() == "windows", {}, {}
  for _, name in ipairs(VARIABLES) do
    -- On Windows the two spellings are one variable.
    local setting = not (on_windows and routes[name:lower()]) and probe.env(name)
    if setting then
      table.insert(list, route(name, setting))
      routes[name:lower()] = routes[name:lower()] or list[#list]
    end
  end
  for _, each in pairs(routes) do
    local names = {}
    for _, other in ipairs(list) do
      if other.address == each.address then
        table.insert(names, other.owner)
      end
    end
    each.undo = on_windows and "Remove-Item Env:" .. table.concat(names, ", Env:")
      or "unset " .. table.concat(names, " ")
  end
  return routes
end

---The command that sends every tool's HTTPS through a proxy.
---@param probe pinsh.Probe
---@param value string an expression of the user's shell
local function set_variable(probe, value)
  if probe.platform() == "windows" then
    return ("$env:HTTPS_PROXY = %s; setx HTTPS_PROXY $env:HTTPS_PROXY"):format(value)
  end
  return "export HTTPS_PROXY=" .. value
end

---@param each Route
---@return string
local function url_of(each)
  return (each.setting:match("^[%w+]+://") or "http://") .. each.address
end

---npm's route for HTTPS, unless it is the environment's. Of the variables, npm reads only HTTPS_PROXY.
---@param probe pinsh.Probe
---@param config pinsh.NpmConfig
---@param environment Route
---@return Route?
local function npm_route(probe, config, environment)
  local key = config["https-proxy"] and "https-proxy" or "proxy"
  if config[key] then
    return route("npm", config[key], npm.removal(probe, config, key, (config.locations or {})[key]), URL_PORTS)
  elseif not (config.registry and environment.address and environment.valid) then
    return nil
  end
  local setting = environment.owner:lower() == "https_proxy" and environment.setting or ""
  local own = route("npm", setting, set_variable(probe, probe.quote(url_of(environment))), URL_PORTS)
  return (own.address ~= environment.address or not own.valid) and own or nil
end

---@param probe pinsh.Probe
---@param variables table<string, Route>
---@return Route[] general the environment's route for HTTPS, then those of tools that have another setting
---@return Route[] special those for some requests only, which may differ on purpose
---@return string? complaint git's, if it cannot read its config
local function find_routes(probe, variables)
  local general, special = { variables.https_proxy or variables.all_proxy or route("HTTPS_PROXY", "") }, {}
  local asked = probe.map({ "git", "npm" }, function(tool)
    return tool == "npm" and probe.npm_config() or { git.effective(probe, [[^(http\.(.*\.)?|remote\..*\.)proxy$]]) }
  end)
  for _, setting in ipairs(asked[1][1]) do
    local target = setting.key:match("^%a+%.(.*)%.proxy$")
    local owner = target and ("git (%s)"):format(target) or "git"
    table.insert(target and special or general, route(owner, setting.value, git.removal(probe, setting)))
  end
  local npm_own = npm_route(probe, asked[2], general[1])
  if npm_own then
    table.insert(general, npm_own)
  end
  local plain = variables.http_proxy
  if plain and plain.address ~= general[1].address then
    table.insert(special, plain)
  end
  return general, special, asked[1][2]
end

---@param each Route
---@param alive boolean
---@return pinsh.Text
local function describe(each, alive)
  if not each.valid then
    return {
      en = "The proxy of {1} is not a valid URL; look for quotes, a missing http://, or a # in its password.",
      zh = "{1} 的代理不是有效的 URL；请检查是否多了引号、少了 http://，或密码中含有 #。",
      each.owner,
    }
  elseif not each.address then
    return { en = "{1} has no proxy.", zh = "{1} 未设代理。", each.owner }
  end
  local state = alive and "" or { en = ", which is not listening", zh = "，但它没有在监听" }
  return { en = "{1} uses {2}{3}.", zh = "{1} 使用 {2}{3}。", each.owner, each.address, state }
end

---@param probe pinsh.Probe
---@return pinsh.Text
local function loopback_note(probe)
  local exempt = ("," .. (probe.env("no_proxy") or probe.env("NO_PROXY") or "") .. ","):lower():gsub("%s", "")
  if exempt == ",*," or exempt:find(",%.?localhost,") then
    return {}
  end
  return {
    en = "NO_PROXY lacks localhost, so requests to local servers go to the proxy too.",
    zh = "NO_PROXY 中没有 localhost，发往本机服务的请求也会走代理。",
  }
end

---What to say when no tool has a proxy. Windows' own setting serves browsers, and neither git nor npm reads it.
---@param probe pinsh.Probe
---@return pinsh.Finding?
local function judge_system_proxy(probe)
  local enabled, unreadable = windows.setting(probe, INTERNET_SETTINGS, "ProxyEnable")
  local servers = enabled == 1 and tostring(windows.setting(probe, INTERNET_SETTINGS, "ProxyServer") or "") or ""
  local socks = servers:match("socks=([^;%s]+)")
  local server = servers:match("https=([^;%s]+)") or servers:match("^[^=;%s]+$") or socks and "socks5://" .. socks
  if not server then
    local script = windows.setting(probe, INTERNET_SETTINGS, "AutoConfigURL")
    local scripted = {
      en = "Windows picks a proxy with the script {1}. git and npm do not run it, and connect directly; see C.1.",
      zh = "Windows 通过脚本 {1} 选择代理。git 和 npm 不会运行它，而是直接连接；见 C.1。",
      script,
    }
    return unreadable or script and script ~= "" and { verdict = "ok", detail = scripted } or nil
  end
  local system = route("Windows", server, nil, URL_PORTS)
  system.valid = route("Windows", server).valid
  local alive = system.valid and probe.listening(system.host, system.port)
  local ignored = {
    en = "git and npm do not read that setting, and connect directly.",
    zh = "git 和 npm 不读取该设置，而是直接连接。",
  }
  local command = alive and set_variable(probe, probe.quote(url_of(system)))
    or "Start-Process 'ms-settings:network-proxy'"
  return { verdict = "warn", detail = { describe(system, alive), ignored }, fix = { command = command } }
end

---The commands of the routes that `is_wrong` picks, each once; nil if it picks none.
---@param routes Route[]
---@param is_wrong fun(each: Route, index: integer): boolean
---@return string?
local function commands_for(routes, is_wrong)
  local remedies = {}
  for index, each in ipairs(routes) do
    if is_wrong(each, index) then
      table.insert(remedies, each.undo)
    end
  end
  return remedies[1] and commands.join(remedies)
end

---@type pinsh.Check
return {
  id = "C.3",
  level = "medium",
  title = {
    en = "No proxy is dead, and tools take one route",
    zh = "没有失效的代理，且各工具走同一条线路",
  },
  about = {
    en = "Works out the route that the environment, git and npm each take for HTTPS, and connects to each proxy's \z
      port. It includes git's proxies for one URL or remote, and Windows' own setting.",
    zh = "推算环境变量、git 和 npm 各自访问 HTTPS 的线路，并连接每个代理的端口。也包括 git 针对单个 URL 或远程的代理，以及 Windows 的系统代理。",
  },
  symptoms = {
    "/': Failed to connect to",
    "Could not resolve proxy",
    "Couldn't resolve proxy",
    "Unsupported proxy syntax",
    "Proxy CONNECT aborted",
    "proxyconnect tcp:",
    "Unable to connect to proxy",
    "Cannot connect to proxy",
    "If you are behind a proxy, please make sure that the",
  },
  run = function(probe)
    local variables = variable_routes(probe)
    local general, special, complaint = find_routes(probe, variables)
    local routes = table.move(special, 1, #special, #general + 1, { table.unpack(general) })
    local alive = probe.map(routes, function(each)
      return not each.address or each.valid and probe.listening(each.host, each.port)
    end)
    local detail = {}
    for index, each in ipairs(routes) do
      detail[index] = describe(each, alive[index])
    end
    local function warn(command, note)
      return { verdict = "warn", detail = detail, fix = { command = command, note = note } }
    end

    local dead = commands_for(routes, function(_, index)
      return not alive[index]
    end)
    if dead then
      return warn(dead, {
        en = "Or start the proxy. A variable also has to go from wherever new terminals get it.",
        zh = "或者启动该代理。环境变量还需从新终端获得它的地方删除。",
      })
    end
    local shared = general[1].address
    if shared or variables.http_proxy then
      table.insert(detail, loopback_note(probe))
    end
    local differing = commands_for(general, function(each)
      return each.address ~= shared
    end)
    if differing then
      return warn(differing, {
        en = "The tools then follow HTTPS_PROXY; set it to the proxy that you want.",
        zh = "之后这些工具会跟随 HTTPS_PROXY；请把它设为你想用的代理。",
      })
    elseif variables.http_proxy and not shared then
      detail[1] =
        { en = "For HTTPS, git and npm connect directly.", zh = "访问 HTTPS 时，git 和 npm 直接连接。" }
      local name = variables.http_proxy.owner
      return warn(set_variable(probe, probe.platform() == "windows" and "$env:" .. name or ('"$%s"'):format(name)), {
        en = "HTTP_PROXY covers plain HTTP alone.",
        zh = "HTTP_PROXY 只对明文 HTTP 有效。",
      })
    elseif complaint then
      local unknown = { en = "git cannot read its config; see C.5.", zh = "git 无法读取其配置，见 C.5。" }
      return { verdict = "undiagnosed", detail = unknown, evidence = complaint }
    end

    local system = not shared and probe.platform() == "windows" and judge_system_proxy(probe)
    local first = shared
        and { en = "All use {1}, which is listening.", zh = "都使用 {1}，且它正在监听。", shared }
      or special[1] and { en = "No general proxy is set.", zh = "没有设置通用代理。" }
      or { en = "No proxy is set.", zh = "没有设置代理。" }
    return system or { verdict = "ok", detail = { first, table.unpack(detail, #general + 1) } }
  end,
}
