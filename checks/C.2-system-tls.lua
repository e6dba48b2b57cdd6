local Failure = require("helpers.failure")
local certificates = require("helpers.certificates")
local git = require("helpers.git")

local CURL_PEER_NOT_VERIFIED = 60

-- Schannel's sentences are translated, so only its codes and constant names are matched.
local function mentions(output, ...)
  for _, sign in ipairs({ ... }) do
    if output:find(sign, 1, true) then
      return true
    end
  end
  return false
end

---@param probe pinsh.Probe
---@param url string
---@param curl pinsh.Output
---@return pinsh.Verdict verdict
---@return pinsh.Text cause
---@return boolean? about_certificate
local function judge(probe, url, curl)
  if mentions(curl.stderr, "SEC_E_NO_CREDENTIALS", "0x8009030E", "0x8009030e") then
    return "undiagnosed",
      {
        en = "Schannel got no credentials, as happens inside a sandbox. Try it in a new terminal.",
        zh = "Schannel 无法取得凭据，沙箱中常会如此。请在新终端中重试。",
      }
  elseif mentions(curl.stderr, "0x80092012", "0x80092013", "REVOCATION_STATUS_UNKNOWN") then
    return "warn",
      {
        en = "Its certificate's revocation status cannot be checked. \z
          A proxy or antivirus that intercepts TLS, or a blocked revocation server, does that.",
        zh = "无法检查其证书的吊销状态。常见原因是代理或杀毒软件拦截了 TLS，或吊销服务器被屏蔽。",
      },
      true
  elseif mentions(curl.stderr, "certificate has expired", "is not yet valid", "0x80090328") then
    return "warn", { certificates.OUT_OF_DATE, certificates.describe(probe, url) }, true
  elseif curl.exitCode == CURL_PEER_NOT_VERIFIED or mentions(curl.stderr, "0x80090325") then
    local remedy = {
      en = "If the user knows the issuer, as when their network inspects TLS, its root certificate must be installed.",
      zh = "如果用户认识该签发者（例如所在网络会检查 TLS 流量），则需要安装其根证书。",
    }
    local cause = { en = "The system does not trust its certificate.", zh = "系统不信任它的证书。" }
    return "warn", { cause, certificates.describe(probe, url), remedy }, true
  elseif probe.confined() and mentions(curl.stderr, "Operation not permitted", "Permission denied", "Bad access") then
    return "undiagnosed",
      {
        en = "The sandbox refused the connection. Try it in a new terminal.",
        zh = "沙箱拒绝了连接。请在新终端中重试。",
      }
  end
  return "warn", { en = "curl exited with {1}.", zh = "curl 的退出码为 {1}。", curl.exitCode }
end

---The remote of the workspace that the failure names. No other host from the output is ever tried.
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return string? url
local function failed_remote(probe, failure)
  if not failure:is_from("git") then
    return nil
  end
  for _, url in ipairs(git.remotes(probe)) do
    if url:find("^https://") and failure:names_server(url) then
      return (url:gsub("//[^/]*@", "//"))
    end
  end
end

---curl's own message names no server, so there the same message must do. Node has its own roots, which C.1 judges.
---@param failure helpers.Failure
---@param url string
---@param curl pinsh.Output
---@return string?
local function tie(failure, url, curl)
  if failure:is_from("npm") then
    return nil
  end
  return failure:names_server(url) or failure:has(curl.stderr:match("curl: [^\r\n]+"))
end

---@type pinsh.Check
return {
  id = "C.2",
  level = "medium",
  title = { en = "curl, with the system's TLS, reaches the registry", zh = "curl 能通过系统 TLS 连上软件源" },
  about = {
    en = "Asks curl for the head of npm's registry, or of the git remote that failed. Node brings its own TLS, so \z
      npm can work while git and installers do not.",
    zh = "用 curl 请求 npm 软件源（或出错的 git 远程）的响应头。Node 自带 TLS，所以可能 npm 正常而 git 和安装程序不通。",
  },
  symptoms = {
    "SSL certificate problem",
    "server certificate verification failed",
    "server verification failed",
    "SEC_E_UNTRUSTED_ROOT",
    "SEC_E_CERT_EXPIRED",
    "CRYPT_E_NO_REVOCATION_CHECK",
    "CRYPT_E_REVOCATION_OFFLINE",
    "CERTIFICATE_VERIFY_FAILED",
  },
  run = function(probe)
    local failure = Failure.read(probe)
    local remote = failed_remote(probe, failure)
    for _, tool in ipairs(remote and { "curl" } or { "npm", "curl" }) do
      if not probe.which(tool) then
        return { verdict = "undiagnosed", detail = { en = "{1} is not on PATH.", zh = "PATH 中没有 {1}。", tool } }
      end
    end

    local attempt = remote and probe.tls(remote) or probe.system_tls()
    local url, curl = attempt.url, attempt.curl
    if curl.exitCode == 0 then
      local plain = { en = "It is plain HTTP, so no TLS was involved.", zh = "它是明文 HTTP，没有用到 TLS。" }
      return {
        verdict = "ok",
        detail = {
          { en = "curl reached {1}.", zh = "curl 已连上 {1}。", url },
          url:find("^http:") and plain or nil,
        },
      }
    end
    local verdict, cause, about_certificate = judge(probe, url, curl)
    return {
      verdict = verdict,
      detail = { { en = "curl cannot reach {1}.", zh = "curl 连不上 {1}。", url }, cause },
      evidence = curl.stderr,
      explains = about_certificate and tie(failure, url, curl) or nil,
      fix = {
        command = certificates.show_handshake(probe, url),
        note = {
          en = "This shows the handshake. Leave verification on.",
          zh = "此命令显示握手过程。请不要关闭证书校验。",
        },
      },
    }
  end,
}
