-- Certificates that are not accepted.
local certificates = {}

---Who issued a server's certificate, and for how long.
---@param probe pinsh.Probe
---@param url string
---@return pinsh.Text sentence empty if curl cannot show it
function certificates.describe(probe, url)
  local certificate = probe.which("curl") and (probe.tls((url:gsub("%*%*%*@", ""))) or {}).certificate
  if not certificate then
    return {}
  end
  return {
    en = "It was issued by {1}, and is valid from {2} to {3}.",
    zh = "该证书由 {1} 签发，有效期为 {2} 至 {3}。",
    certificate.issuer,
    certificate.starts or "?",
    certificate.expires or "?",
  }
end

---@param probe pinsh.Probe
---@param url string
---@return string command
function certificates.show_handshake(probe, url)
  -- In PowerShell 5.1 a bare `curl` is an alias of Invoke-WebRequest.
  local program = probe.platform() == "windows" and "curl.exe" or "curl"
  return program .. " --verbose --head " .. probe.quote((url:gsub("%*%*%*@", "")))
end

certificates.OUT_OF_DATE = {
  en = "Its certificate is out of date. Unless this machine's clock is wrong, only the server's owner can renew it.",
  zh = "它的证书不在有效期内。除非本机时间有误，否则只有服务器的所有者才能续期。",
}

return certificates
