local Failure = require("helpers.failure")
local certificates = require("helpers.certificates")
local npm = require("helpers.npm")

-- A registry that says one of these is there; it only keeps its ping to itself.
local NO_PING = { E401 = true, E404 = true, E405 = true }
local REFUSALS = { E401 = true, E403 = true }
local SANDBOX_ERRORS = { EPERM = true, EACCES = true }
local UNTRUSTED = {
  CERT_UNTRUSTED = true,
  DEPTH_ZERO_SELF_SIGNED_CERT = true,
  SELF_SIGNED_CERT_IN_CHAIN = true,
  UNABLE_TO_GET_ISSUER_CERT = true,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY = true,
  UNABLE_TO_VERIFY_LEAF_SIGNATURE = true,
}
local OUT_OF_DATE = { CERT_HAS_EXPIRED = true, CERT_NOT_YET_VALID = true }
local SYSTEM_BUNDLES = { "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem" }
local DEBIAN_BUNDLE = "/etc/ssl/certs/ca-certificates.crt"

-- Every Node reads NODE_EXTRA_CA_CERTS, and only recent ones can read Windows' store themselves.
local EXPORT_ROOTS = "$env:NODE_EXTRA_CA_CERTS = Join-Path $HOME system-roots.pem; \z
  Get-ChildItem Cert:\\CurrentUser\\Root | ForEach-Object { '-----BEGIN CERTIFICATE-----'; \z
  [Convert]::ToBase64String($_.RawData, 'InsertLineBreaks'); '-----END CERTIFICATE-----' } | \z
  Set-Content -Encoding Ascii -LiteralPath $env:NODE_EXTRA_CA_CERTS; setx NODE_EXTRA_CA_CERTS $env:NODE_EXTRA_CA_CERTS"

---@param ping pinsh.Ping
---@return "up"|"refuses"|"down"
local function state_of(ping)
  if REFUSALS[ping.fetch] then
    return "refuses"
  end
  local served = ping.fetch == "found" or ping.fetch == "E404"
  return (not ping.error or served or NO_PING[ping.error] and not ping.fetch) and "up" or "down"
end

---@param probe pinsh.Probe
---@return string file of the roots that the system trusts
local function system_bundle(probe)
  local chosen = probe.env("CURL_CA_BUNDLE") or probe.env("SSL_CERT_FILE")
  for _, file in ipairs(SYSTEM_BUNDLES) do
    if not chosen and probe.exists(file) then
      return file
    end
  end
  return chosen or DEBIAN_BUNDLE
end

---Node has its own list of roots, which lacks a company's.
---@param probe pinsh.Probe
---@param ping pinsh.Ping
---@return pinsh.Text cause
---@return pinsh.Advice
local function advise_on_trust(probe, ping)
  local attempt = probe.which("curl") and probe.tls((ping.url:gsub("%*%*%*@", "")))
  local cause = { en = "Node does not trust its certificate.", zh = "Node 不信任它的证书。" }
  if attempt and attempt.curl.exitCode == 0 then
    cause = {
      en = "The system trusts its certificate, but Node has its own list of roots.",
      zh = "系统信任它的证书，但 Node 使用自己的根证书列表。",
    }
  elseif attempt then
    cause =
      { en = "Neither Node nor the system trusts its certificate.", zh = "Node 和系统都不信任它的证书。" }
    local note = {
      en = "This only shows the handshake. If the user knows that issuer, get its root certificate from them, and \z
        name the file in NODE_EXTRA_CA_CERTS. Leave verification on.",
      zh = "此命令只显示握手过程。如果用户认识该签发者，请向其索取根证书，并在 NODE_EXTRA_CA_CERTS 中指定该文件。请不要关闭证书校验。",
    }
    return { cause, certificates.describe(probe, ping.url) }, {
      command = certificates.show_handshake(probe, ping.url),
      note = note,
    }
  end
  return cause,
    {
      command = probe.platform() == "windows" and EXPORT_ROOTS
        or "export NODE_EXTRA_CA_CERTS=" .. probe.quote(system_bundle(probe)),
      note = {
        en = "Node then trusts the system's roots, as 22.15 and later do with --use-system-ca. npm's cafile overrides \z
        both. Leave verification on.",
        zh = "之后 Node 会信任系统的根证书；22.15 及以上也可用 --use-system-ca。npm 的 cafile 会覆盖这两者。请不要关闭证书校验。",
      },
    }
end

---@param probe pinsh.Probe
---@param ping pinsh.Ping one that did not get through
---@return pinsh.Text cause
---@return pinsh.Advice
local function advise(probe, ping)
  if UNTRUSTED[ping.error] then
    return advise_on_trust(probe, ping)
  elseif OUT_OF_DATE[ping.error] then
    local note = {
      en = "This only shows the handshake. If it is a mirror that has closed, the user must choose another registry. \z
        Leave verification on.",
      zh = "此命令只显示握手过程。如果这是已停止服务的镜像，需要由用户另选软件源。请不要关闭证书校验。",
    }
    return { certificates.OUT_OF_DATE, certificates.describe(probe, ping.url) }, {
      command = certificates.show_handshake(probe, ping.url),
      note = note,
    }
  end
  local target = (ping.mirror or ping.scope) and " --registry " .. probe.quote((ping.url:gsub("%*%*%*@", ""))) or ""
  if state_of(ping) == "refuses" then
    return {}, { command = npm.command(probe, probe.npm_config(), "login" .. target) }
  end
  return {}, {
    command = npm.command(probe, probe.npm_config(), "ping --loglevel=http" .. target),
    note = {
      en = "This shows the failing request. C.2 and C.3 cover TLS and the proxy.",
      zh = "此命令显示失败的请求。TLS 和代理见 C.2、C.3。",
    },
  }
end

---The part of npm's output that shows the very error that a ping met, at the same server. An error on the way there,
---such as a proxy's, is for C.3 to explain.
---@param failure helpers.Failure
---@param ping pinsh.Ping one that did not get through
---@return string?
local function tie(failure, ping)
  local code, server = ping.fetch or ping.error or "", failure:names_server(ping.url)
  if not (failure:is_from("npm") and failure:has(code, (code:gsub("^E(4%d%d)$", "FETCH_%1")))) then
    return nil
  elseif REFUSALS[code] then
    return server or not failure:match("https?://%S+/%-/", "GET https?://") and failure:has(code) or nil
  elseif UNTRUSTED[code] or OUT_OF_DATE[code] or code == "ERR_TLS_CERT_ALTNAME_INVALID" then
    return server
  end
  local scheme, host, port = ping.url:gsub("//[^/]*@", "//"):match("^(%a+)://([^/:]+):?(%d*)")
  port = port ~= "" and port or scheme == "http" and "80" or "443"
  local unreached = failure:match("connect " .. code .. " %S+:(%d+)", "getaddrinfo " .. code .. " ([%w.-]+)")
  return (unreached == port or unreached == host) and server or nil
end

---@type pinsh.Check
return {
  id = "C.1",
  level = "high",
  title = { en = "npm reaches its registry", zh = "npm 能连上软件源" },
  about = {
    en = "Runs npm ping, with npm's own proxy and certificates, against its registry, those of its scopes, \z
      and each configured mirror. Each has 8 seconds.",
    zh = "用 npm 自己的代理和证书，对其软件源、各作用域的软件源和配置的每个镜像运行 npm ping，各限时 8 秒。",
  },
  symptoms = {
    "SELF_SIGNED_CERT_IN_CHAIN",
    "DEPTH_ZERO_SELF_SIGNED_CERT",
    "UNABLE_TO_GET_ISSUER_CERT",
    "UNABLE_TO_VERIFY_LEAF_SIGNATURE",
    "CERT_HAS_EXPIRED",
    "CERT_NOT_YET_VALID",
    "ERR_TLS_CERT_ALTNAME_INVALID",
    "npm error code E401",
    "npm ERR! code E401",
    "ERR_PNPM_FETCH_401",
    "ERR_PNPM_META_FETCH_FAIL",
    "This is a problem related to network connectivity",
    "If you are behind a proxy, please make sure that the",
  },
  run = function(probe)
    if not probe.which("npm") then
      return {
        verdict = "undiagnosed",
        detail = { en = "npm is not on PATH; see E.2.", zh = "PATH 中没有 npm，见 E.2。" },
      }
    end

    local failure, explains = Failure.read(probe), nil
    local names, first, reached = { up = {}, refuses = {}, down = {} }, nil, false
    for _, ping in ipairs(probe.registries()) do
      local state, name = state_of(ping), (ping.scope and ping.scope .. " at " or "") .. ping.url
      table.insert(names[state], state == "up" and name or ("%s (%s)"):format(name, ping.fetch or ping.error))
      if state ~= "up" and not explains then
        explains = tie(failure, ping)
        first = explains and ping or first or ping
      end
      reached = reached or state ~= "down" and not ping.scope
    end
    local function sentence(state, en, zh)
      return names[state][1] and { en = en, zh = zh, table.concat(names[state], ", ") } or {}
    end
    local answering = sentence("up", "{1} answered.", "{1} 有响应。")
    if not first then
      return { verdict = "ok", detail = answering }
    end

    local verdict, cause, fix = reached and "warn" or "fail", advise(probe, first)
    if SANDBOX_ERRORS[first.error] and probe.confined() then
      verdict = "undiagnosed"
      cause = {
        en = "The sandbox may be the cause; try it in a new terminal.",
        zh = "可能是沙箱所致，请在新终端中重试。",
      }
    end
    local detail = {
      sentence("down", "npm cannot reach {1}.", "npm 连不上 {1}。"),
      sentence(
        "refuses",
        "{1} serves no package without a valid login.",
        "没有有效的登录，{1} 不提供任何软件包。"
      ),
      cause,
      answering,
    }
    return { verdict = verdict, detail = detail, evidence = first.summary, explains = explains, fix = fix }
  end,
}
