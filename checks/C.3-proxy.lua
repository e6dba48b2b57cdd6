local Failure = require("helpers.failure")
local commands = require("helpers.commands")
local faults = require("helpers.faults")
local routes = require("helpers.routes")
local windows = require("helpers.windows")

local INTERNET_SETTINGS = [[HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings]]

local NOT_TLS =
  { "wrong version number", "An unexpected TLS packet", "SEC_E_INVALID_TOKEN", "appears to only use HTTP" }
local NO_SOCKS = { "Missing dependencies for SOCKS support", "the 'socksio' package is not installed" }
local BAD_GATEWAY =
  { "returned error: 502", "returned error: 503", "HTTP Error 502", "502 Bad Gateway", "status code 502" }
local CUT_OFF = { "Recv failure: Connection was reset", "port 443 after", "port 443: Timed out" }

---@alias RouteState "fine"|"invalid"|"dead"|"plain"

---@param probe pinsh.Probe
---@param route helpers.Route
---@return RouteState
local function state_of(probe, route)
  if not route.address then
    return "fine"
  elseif not route.valid then
    return "invalid"
  elseif not probe.listening(route.host, route.port) then
    return "dead"
  end
  local is_plain = route.scheme == "https"
    and not probe.speaks(route.host, route.port, "tls")
    and probe.speaks(route.host, route.port, "http")
  return is_plain and "plain" or "fine"
end

---@param route helpers.Route
---@param state RouteState
---@return pinsh.Text
local function describe(route, state)
  if state == "invalid" then
    return {
      en = "The proxy of {1} is not a valid URL; look for quotes, a missing http:// or host, or a # in its password.",
      zh = "{1} 的代理不是有效的 URL；请检查是否多了引号、少了 http:// 或主机名，或密码中含有 #。",
      route.owner,
    }
  elseif not route.address then
    return { en = "{1} has no proxy.", zh = "{1} 未设代理。", route.owner }
  end
  local endings = {
    dead = { en = ", which is not listening", zh = "，但它没有在监听" },
    plain = {
      en = " with https://, but that proxy speaks plain HTTP: write http://",
      zh = "，写的是 https://，但该代理使用明文 HTTP，应写 http://",
    },
  }
  return { en = "{1} uses {2}{3}.", zh = "{1} 使用 {2}{3}。", route.owner, route.address, endings[state] or "" }
end

---The part of the failure that shows that its tool took this route, and met this fault.
---@param failure helpers.Failure
---@param route helpers.Route
---@param state RouteState
---@return string?
local function tie(failure, route, state)
  if route.tool and not failure:is_from(route.tool) then
    return nil
  elseif state == "invalid" then
    return failure:has("Unsupported proxy syntax") or route.tool == "npm" and failure:has("ERR_INVALID_URL") or nil
  elseif state == "plain" then
    return failure:has(table.unpack(NOT_TLS))
  end
  -- Python's messages name no address, and it reads only the variables.
  return failure:names_address(route.host, route.port)
    or failure:has("resolve proxy: " .. route.host, "ENOTFOUND " .. route.host)
    or not route.tool and failure:has("ProxyError") and failure:has("connect to proxy")
    or nil
end

---@param failure helpers.Failure
---@param all helpers.Route[]
---@param states RouteState[]
---@return helpers.Fault[]
local function broken_routes(failure, all, states)
  local found = {}
  for index, route in ipairs(all) do
    local state = states[index]
    if state ~= "fine" then
      table.insert(found, {
        detail = describe(route, state),
        explains = tie(failure, route, state),
        command = state == "plain" and route.as_http or route.undo,
        note = state ~= "plain" and {
          en = "Or start the proxy. A variable also has to go from wherever new terminals get it.",
          zh = "或者启动该代理。环境变量还需从新终端获得它的地方删除。",
        } or nil,
      })
    end
  end
  return found
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param variables table<string, helpers.Route>
---@return helpers.Fault?
local function judge_socks(probe, failure, variables)
  local explains = failure:has(table.unpack(NO_SOCKS))
  for _, name in ipairs({ "https_proxy", "http_proxy", "all_proxy" }) do
    local route = variables[name]
    if explains and route and routes.is_socks(route) and route.valid then
      local takes_http = routes.url(probe, route):find("^http")
      return {
        detail = {
          en = "{1} names a SOCKS proxy, which Python can use only with an extra package.",
          zh = "{1} 指定了 SOCKS 代理，而 Python 需要额外的软件包才能使用它。",
          route.owner,
        },
        explains = explains,
        command = takes_http and route.as_http or route.undo,
        note = takes_http and { en = "The same port takes HTTP.", zh = "同一端口也接受 HTTP。" }
          or {
            en = "It then connects directly. If that cannot work, give HTTPS_PROXY the proxy's HTTP port.",
            zh = "之后会直接连接。如果直连不通，请把 HTTPS_PROXY 设为该代理的 HTTP 端口。",
          },
      }
    end
  end
end

---@param probe pinsh.Probe
---@return string list
local function exempt_hosts(probe)
  return probe.env("no_proxy") or probe.env("NO_PROXY") or ""
end

---@param probe pinsh.Probe
---@param host string
---@return boolean
local function is_exempt(probe, host)
  local list = ("," .. exempt_hosts(probe) .. ","):lower():gsub("%s", ""):gsub(",%.", ",")
  return list == ",*," or list:find("," .. host .. ",", 1, true) ~= nil
end

---@param host string
---@return pinsh.Text
local function not_exempt(host)
  return {
    en = "NO_PROXY lacks {1}, so requests to local servers go to the proxy too.",
    zh = "NO_PROXY 中没有 {1}，发往本机服务的请求也会走代理。",
    host,
  }
end

---A gateway's error where no gateway should be. It is not tied to an output that names no server, as curl's.
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param general helpers.Route[]
---@param variables table<string, helpers.Route>
---@return helpers.Fault?
local function judge_loopback(probe, failure, general, variables)
  local taken = variables.http_proxy or variables.all_proxy
  for _, route in ipairs(general) do
    taken = route.tool and failure:is_from(route.tool) and route or taken
  end
  local is_proxied = taken and taken.address and not routes.is_socks(taken) -- SOCKS has no status codes
  local host = failure:match("//(localhost)[:/]", "//(127%.0%.0%.1)[:/]")
  local is_likely = failure:has(table.unpack(BAD_GATEWAY)) and (host or not failure:has("://"))
  if is_likely and is_proxied and not is_exempt(probe, host or "localhost") then
    local list = probe.quote((("localhost,127.0.0.1," .. exempt_hosts(probe)):gsub(",$", "")))
    local names, each = probe.platform() == "windows" and { "NO_PROXY" } or { "NO_PROXY", "no_proxy" }, {}
    for index, name in ipairs(names) do
      each[index] = commands.set_variable(probe, name, list)
    end
    return { detail = not_exempt(host or "localhost"), explains = host, command = commands.join(each) }
  end
end

---What to say when no tool has a proxy. Windows' own setting serves browsers, and neither git nor npm reads it.
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return pinsh.Finding?
local function judge_system_proxy(probe, failure)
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
  local system = routes.parse("Windows", server, routes.URL_PORTS)
  system.valid = routes.parse("Windows", server).valid
  local state = state_of(probe, system)
  local ignored = {
    en = "git and npm do not read that setting, and connect directly.",
    zh = "git 和 npm 不读取该设置，而是直接连接。",
  }
  local is_usable = state == "fine" and not failure:match("//localhost[:/]", "//127%.")
  return {
    verdict = "warn",
    detail = { describe(system, state), ignored },
    explains = is_usable and failure:has(table.unpack(CUT_OFF)) or nil,
    fix = {
      command = state == "fine" and commands.set_variable(probe, "HTTPS_PROXY", probe.quote(routes.url(probe, system)))
        or "Start-Process 'ms-settings:network-proxy'",
    },
  }
end

---What is amiss when every proxy works: tools that take different ones, or a proxy for plain HTTP alone.
---@param probe pinsh.Probe
---@param general helpers.Route[]
---@param plain? helpers.Route that of HTTP_PROXY
---@param detail pinsh.Text[] a sentence for each route
---@return pinsh.Finding?
local function judge_agreement(probe, general, plain, detail)
  local remedies = {}
  for _, route in ipairs(general) do
    if route.address ~= general[1].address then
      table.insert(remedies, route.undo)
    end
  end
  if remedies[1] then
    local note = {
      en = "The tools then take the environment's route; set HTTPS_PROXY to the proxy that you want.",
      zh = "之后这些工具会走环境变量的线路；请把 HTTPS_PROXY 设为你想用的代理。",
    }
    return { verdict = "warn", detail = detail, fix = { command = commands.join(remedies), note = note } }
  elseif plain and not general[1].address then
    detail[1] =
      { en = "For HTTPS, git and npm connect directly.", zh = "访问 HTTPS 时，git 和 npm 直接连接。" }
    local value = probe.platform() == "windows" and "$env:" .. plain.owner or ('"$%s"'):format(plain.owner)
    local note = { en = "HTTP_PROXY covers plain HTTP alone.", zh = "HTTP_PROXY 只对明文 HTTP 有效。" }
    return {
      verdict = "warn",
      detail = detail,
      fix = { command = commands.set_variable(probe, "HTTPS_PROXY", value), note = note },
    }
  end
end

---@type pinsh.Check
return {
  id = "C.3",
  level = "medium",
  title = {
    en = "Every proxy works, and tools take one route",
    zh = "代理都可用，且各工具走同一条线路",
  },
  about = {
    en = "Works out the route that the environment, git and npm each take for HTTPS, and connects to each proxy's \z
      port. It includes git's proxies for one URL or remote, and Windows' own setting.",
    zh = "推算环境变量、git 和 npm 各自访问 HTTPS 的线路，并连接每个代理的端口。也包括 git 针对单个 URL 或远程的代理，以及 Windows 的系统代理。",
  },
  quick = true,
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
    "Recv failure: Connection was reset",
    "appears to only use HTTP",
    table.unpack(NO_SOCKS),
  },
  clues = {
    "Failed to connect to",
    "npm error code ECONNREFUSED",
    "npm error code ERR_INVALID_URL",
    "wrong version number",
    "An unexpected TLS packet",
    "SEC_E_INVALID_TOKEN",
    table.unpack(BAD_GATEWAY),
  },
  run = function(probe)
    local failure, variables = Failure.read(probe), routes.of_variables(probe)
    local general, special, complaint =
      routes.find(probe, variables, not failure.given or failure:is_from("npm") ~= nil)
    local all = table.move(special, 1, #special, #general + 1, { table.unpack(general) })
    local states = probe.map(all, function(route)
      return state_of(probe, route)
    end)
    local found = broken_routes(failure, all, states)
    found[#found + 1] = judge_socks(probe, failure, variables)
    found[#found + 1] = judge_loopback(probe, failure, general, variables)
    if found[1] then
      return faults.finding(found) --[[@as pinsh.Finding]]
    end

    local detail, shared = {}, general[1].address
    for index, route in ipairs(all) do
      detail[index] = describe(route, "fine")
    end
    if (shared or variables.http_proxy) and not is_exempt(probe, "localhost") then
      table.insert(detail, not_exempt("localhost"))
    end
    local disagreement = judge_agreement(probe, general, variables.http_proxy, detail)
    if disagreement then
      return disagreement
    elseif complaint then
      local unknown = { en = "git cannot read its config; see C.5.", zh = "git 无法读取其配置，见 C.5。" }
      return { verdict = "undiagnosed", detail = unknown, evidence = complaint }
    end

    local system = not shared and probe.platform() == "windows" and judge_system_proxy(probe, failure)
    local first = shared
        and { en = "All use {1}, which is listening.", zh = "都使用 {1}，且它正在监听。", shared }
      or special[1] and { en = "No general proxy is set.", zh = "没有设置通用代理。" }
      or { en = "No proxy is set.", zh = "没有设置代理。" }
    return system or { verdict = "ok", detail = { first, table.unpack(detail, #general + 1) } }
  end,
}
