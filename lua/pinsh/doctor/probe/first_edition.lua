-- Replays a recording of the first edition with the verdicts that it had. The shipped checks have since learnt to ask
-- more, and such a recording lacks the answers. Here they are given as the first edition's checks assumed them.
local first_edition = {}

---The recording's own observation of a question, if it has one.
---@alias pinsh.Held fun(member: string, ...): pinsh.Observation?

local PROXY_VARIABLES = { "https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY" }
local SCHEME_PORTS = { http = 80, https = 443 }
local ABSENT = { problem = "ENOENT" }

---@param value any
---@return fun(): pinsh.Observation
local function always(value)
  return function()
    return { value = value }
  end
end

---An observation that follows from another, or fails as that one did.
---@param source? pinsh.Observation
---@param convert fun(value: any): any
---@return pinsh.Observation?
local function derive(source, convert)
  if not source or source.error then
    return source
  end
  return { value = convert(source.value) }
end

---@param held pinsh.Held
---@param name string
---@return pinsh.Observation?
local function registry(held, _, name)
  if name == "MitigationOptions" then
    return derive(held("mandatory_aslr") or {}, function(on)
      return { type = "REG_BINARY", value = on and "0001" or "0000" }
    end)
  end
  local field = ({ EnableLUA = "uac", LongPathsEnabled = "longPaths" })[name]
  if not field then
    return ABSENT
  end
  return derive(held("windows_settings"), function(settings)
    return { type = "REG_DWORD", value = settings[field] and 1 or 0 }
  end)
end

---A proxy setting with the scheme and the port that every tool was taken to use.
---@param setting string
---@return string
local function spelled_out(setting)
  local scheme, rest = setting:match("^%s*([%w+]+)://(.*)")
  local authority = (rest or setting):gsub("^.*@", ""):match("[^/%s]*")
  if authority == "" or not scheme and setting:find("://") then
    return setting
  end
  local port = authority:find(":%d+$") and "" or ":" .. (SCHEME_PORTS[(scheme or ""):lower()] or 1080)
  return ("%s://%s%s"):format(scheme or "http", authority, port)
end

---Every tool was taken to use the first variable that is set, and loopback to be exempt.
---@param held pinsh.Held
---@param name string
---@return pinsh.Observation?
local function proxy_variable(held, name)
  if name:lower() == "no_proxy" then
    return { value = "localhost,127.0.0.1" }
  end
  local value = (held("env", name) or {}).value
  if name == "HTTPS_PROXY" and not (held("env", "https_proxy") or {}).value then
    for _, other in ipairs(PROXY_VARIABLES) do
      value = value or (held("env", other) or {}).value
    end
  end
  return value and { value = spelled_out(value) }
end

---Only http.proxy was looked at, and a config that git cannot read was taken to have none.
---@param held pinsh.Held
---@return pinsh.Observation?
local function git_proxies(held)
  return derive(held("read", { "git", "config", "--show-scope", "--get", "http.proxy" }), function(git)
    local scope, proxy = git.stdout:match("^(%l+)\t([^\r\n]*)")
    local listed = scope and ("%s\0\0http.proxy\n%s\0"):format(scope, spelled_out(proxy))
    return { found = git.found, exitCode = listed and 0 or 1, stdout = listed or "", stderr = "" }
  end)
end

---@param held pinsh.Held
---@param name string
---@return pinsh.Observation?
local function shadowed_installs(held, name)
  return derive(held("shadowed_commands"), function(commands)
    for _, command in ipairs(commands) do
      if command.name == name then
        return { command.first, table.unpack(command.hidden) }
      end
    end
    return {}
  end)
end

---@param held pinsh.Held
---@return pinsh.Observation?
local function application_data(held)
  return derive(held("shadowed_commands"), function(commands)
    return commands[1] and commands[1].first.folder:match("^(.*)\\")
  end)
end

---For a check and a member, what answers a question that the recording lacks.
---@type table<string, table<string, fun(held: pinsh.Held, ...): pinsh.Observation?>>
local ASSUMED = {
  ["B.1"] = { registry = registry, payload_folders = always({}) },
  ["B.2"] = { lookup_saved = always({}) },
  ["C.1"] = { npm_config = always({}), env = always(nil), exists = always(false) },
  ["C.3"] = { registry = registry, read = git_proxies, listening = always(true) },
  ["E.2"] = { lookup_saved = always({}), git_bash = always(nil) },
  ["E.3"] = { lookup_saved = shadowed_installs, env = application_data },
  ["F.1"] = { registry = registry },
  ["F.2"] = { registry = registry },
}

---@param held pinsh.Held
---@param id string the check that asks
---@param member string
---@param args any[]
---@return pinsh.Observation? observation nil where the recording's own stands
function first_edition.observation(held, id, member, args)
  if id == "C.3" and member == "env" then
    return proxy_variable(held, args[1])
  end
  if id == "C.1" and member == "which" and args[1] == "curl" and not held("system_tls") then
    return {} -- it asks about curl only to word its advice
  end
  local assume = (ASSUMED[id] or {})[member]
  if assume and not held(member, table.unpack(args)) then
    return assume(held, table.unpack(args))
  end
end

return first_edition
