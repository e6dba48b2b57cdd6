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

---@param curl pinsh.Output
---@return pinsh.Verdict, pinsh.Text
local function judge(curl, confined)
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
      }
  elseif curl.exitCode == CURL_PEER_NOT_VERIFIED or mentions(curl.stderr, "0x80090325") then
    return "warn",
      {
        en = "The system does not trust its certificate. Check the clock, and if your network inspects TLS, install \z
          its root certificate.",
        zh = "系统不信任它的证书。请检查系统时间；如果所在网络会检查 TLS 流量，请安装其根证书。",
      }
  elseif confined and mentions(curl.stderr, "Operation not permitted", "Permission denied", "Bad access") then
    return "undiagnosed",
      {
        en = "The sandbox refused the connection. Try it in a new terminal.",
        zh = "沙箱拒绝了连接。请在新终端中重试。",
      }
  end
  return "warn", { en = "curl exited with {1}.", zh = "curl 的退出码为 {1}。", curl.exitCode }
end

---@type pinsh.Check
return {
  id = "C.2",
  level = "medium",
  title = { en = "curl, with the system's TLS, reaches the registry", zh = "curl 能通过系统 TLS 连上软件源" },
  about = {
    en = "Asks curl for the head of npm's registry. Node brings its own TLS, so npm can work while git and \z
      installers do not.",
    zh = "用 curl 请求 npm 软件源的响应头。Node 自带 TLS，所以可能 npm 正常而 git 和安装程序不通。",
  },
  symptoms = {
    "SELF_SIGNED_CERT_IN_CHAIN",
    "DEPTH_ZERO_SELF_SIGNED_CERT",
    "UNABLE_TO_GET_ISSUER_CERT",
    "UNABLE_TO_VERIFY_LEAF_SIGNATURE",
    "SSL certificate problem",
    "server certificate verification failed",
    "server verification failed",
    "SEC_E_UNTRUSTED_ROOT",
    "CRYPT_E_NO_REVOCATION_CHECK",
    "CRYPT_E_REVOCATION_OFFLINE",
    "CERTIFICATE_VERIFY_FAILED",
  },
  run = function(probe)
    for _, tool in ipairs({ "npm", "curl" }) do
      if not probe.which(tool) then
        return { verdict = "undiagnosed", detail = { en = "{1} is not on PATH.", zh = "PATH 中没有 {1}。", tool } }
      end
    end

    local attempt = probe.system_tls()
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
    local verdict, cause = judge(curl, probe.confined())
    -- In PowerShell 5.1 a bare `curl` is an alias of Invoke-WebRequest.
    local program = probe.platform() == "windows" and "curl.exe" or "curl"
    return {
      verdict = verdict,
      detail = { { en = "curl cannot reach {1}.", zh = "curl 连不上 {1}。", url }, cause },
      evidence = curl.stderr,
      fix = {
        command = program .. " --verbose --head " .. probe.quote(url),
        note = {
          en = "This shows the handshake. Leave verification on.",
          zh = "此命令显示握手过程。请不要关闭证书校验。",
        },
      },
    }
  end,
}
