local Failure = require("helpers.failure")
local faults = require("helpers.faults")
local git = require("helpers.git")

local DEFAULT_KEYS = { "id_rsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk" }

---@class Server
---@field host string
---@field port integer
---@field user? string

---@param probe pinsh.Probe
---@param name string
---@return string
local function ssh_file(probe, name)
  return table.concat({ probe.home(), ".ssh", name }, probe.platform() == "windows" and "\\" or "/")
end

---@param probe pinsh.Probe
---@return string[] paths of the keys that ssh tries unasked
local function default_keys(probe)
  local keys = {}
  for _, name in ipairs(DEFAULT_KEYS) do
    keys[#keys + 1] = probe.exists(ssh_file(probe, name)) and ssh_file(probe, name) or nil
  end
  return keys
end

---@param probe pinsh.Probe
---@return Server[] servers of the workspace's remotes that git reaches through ssh
local function remote_servers(probe)
  local servers = {}
  for _, url in ipairs(git.remotes(probe)) do
    local user, host, port = url:match("^ssh://([^/@]-)@?(%w[%w.-]*):?(%d*)/")
    if not url:find("://") then
      user, host = url:match("^([%w._-]+)@(%w[%w.-]*):")
    end
    -- A URL's user arrives masked, and is nearly always git.
    user = user == "***" and "git" or user ~= "" and user or nil
    servers[#servers + 1] = host and { host = host, user = user, port = math.tointeger(tonumber(port)) or 22 }
  end
  return servers
end

---@param probe pinsh.Probe
---@param server Server
---@return string words of ssh that name it
local function target(probe, server)
  return ("-p %d %s"):format(server.port, probe.quote((server.user and server.user .. "@" or "") .. server.host))
end

---A config that others may write, or a key that they may read. Git's own ssh does not mind an ACL, so on Windows
---only a file that ssh has complained of counts.
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
local function judge_permissions(probe, failure)
  local named =
    failure:match("Bad owner or permissions on ([^\r\n]+)", "Permissions [%d ]*for '([^'\n]+)' are too open")
  local on_windows, files = probe.platform() == "windows", { named }
  if not (named or on_windows) then
    files = { ssh_file(probe, "config"), table.unpack(default_keys(probe)) }
  end
  for _, file in ipairs(files) do
    local info = probe.stat(file)
    local is_key = named and not failure:has("Bad owner or permissions") or not named and not file:find("config$")
    if info and info.type == "file" and (info.othersWrite or is_key and info.othersRead) then
      local word = probe.quote(info.path)
      return {
        detail = {
          en = "Others have access to {1}, so ssh refuses to use it.",
          zh = "其他用户可以访问 {1}，因此 ssh 拒绝使用它。",
          info.path,
        },
        explains = named,
        command = on_windows
            and ('icacls %s /reset; icacls %s /inheritance:r /grant:r "${env:USERNAME}:F"'):format(word, word)
          or "chmod 600 " .. word,
        risk = on_windows and "medium" or nil,
      }
    elseif named and info and info.owned == false then
      return {
        detail = {
          en = "Another user owns {1}, so ssh refuses to use it.",
          zh = "{1} 属于其他用户，因此 ssh 拒绝使用它。",
          info.path,
        },
        explains = named,
        command = 'sudo chown "$(id -un)" ' .. probe.quote(info.path),
        needsAdmin = true,
      }
    end
  end
end

---Without a terminal, ssh often does not say which host it meant. It is then the repository's only ssh server.
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
local function judge_host_key(probe, failure)
  local explains = not failure:has("IDENTIFICATION HAS CHANGED") and failure:has("Host key verification failed")
  local named = failure:match("host key is known for (%S+)", "authenticity of host '([^ ']+)")
  local servers = explains and failure:is_from("git") and remote_servers(probe) or {}
  local server = #servers == 1 and not failure:has("Cloning into") and servers[1] or nil
  if explains and named then
    local host, port = named:match("^%[(%w[%w.-]*)%]:(%d+)$")
    host = host or named:match("^%w[%w.-]*$")
    server = host and { host = host, port = math.tointeger(tonumber(port)) or 22, user = server and server.user }
  end
  local entry = server and (server.port == 22 and server.host or ("[%s]:%d"):format(server.host, server.port))
  local listed = entry and probe.read({ "ssh-keygen", "-F", entry })
  if server and listed and listed.found and not listed.stdout:find("%S") then
    return {
      detail = {
        en = "known_hosts has no key for {1}, and ssh has no terminal on which to ask about one.",
        zh = "known_hosts 中没有 {1} 的密钥，而 ssh 没有可用于询问的终端。",
        entry,
      },
      explains = explains,
      command = "ssh -T -o StrictHostKeyChecking=ask " .. target(probe, server) .. " exit",
      note = {
        en = "The user runs it in a terminal, and answers yes if the fingerprint is the one that the host publishes.",
        zh = "请用户在终端中运行；如果指纹与该主机公布的一致，再回答 yes。",
      },
    }
  end
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
local function judge_identity(probe, failure)
  local explains = failure:has("Permission denied (publickey")
  -- The config may name other keys, and it is not read.
  if not explains or default_keys(probe)[1] or probe.exists(ssh_file(probe, "config")) then
    return nil
  elseif probe.read({ "ssh-add", "-l" }).exitCode ~= 0 then
    return {
      detail = {
        en = "ssh has no key to offer: there is none in {1}, no config, and no agent that holds one.",
        zh = "ssh 没有可用的密钥：{1} 中没有密钥和配置，也没有持有密钥的代理。",
        ssh_file(probe, ""),
      },
      explains = explains,
      command = "ssh-keygen -t ed25519",
      note = {
        en = "The user must then add id_ed25519.pub to their account on the server.",
        zh = "之后需要用户把 id_ed25519.pub 添加到其在服务器上的账户中。",
      },
    }
  end
end

---Only a server of the workspace's remotes is tried, and nothing is sent to it.
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
local function judge_greeting(probe, failure)
  local explains = not failure:has("Cloning into")
    and failure:has("kex_exchange_identification", "during banner exchange")
  if not explains then
    return nil
  end
  local port = failure:match("Connection %a+ by %S+ port (%d+)")
  for _, server in ipairs(remote_servers(probe)) do
    local is_meant = not port or tonumber(port) == server.port
    if is_meant and probe.listening(server.host, server.port) and not probe.speaks(server.host, server.port, "ssh") then
      local over_443 = "git config --global url.ssh://git@ssh.github.com:443/.insteadOf git@github.com:"
      return {
        detail = {
          en = "{1} port {2} accepts a connection, but no ssh server answers. A proxy, VPN or firewall in between \z
            does that, and so does a server that is overloaded.",
          zh = "{1} 的端口 {2} 接受连接，但没有 ssh 服务器应答。中间的代理、VPN、防火墙，或服务器过载都会造成这种情况。",
          server.host,
          server.port,
        },
        explains = explains,
        command = server.host == "github.com" and over_443 or "ssh -v -T " .. target(probe, server),
        note = { en = "An HTTPS remote avoids ssh altogether.", zh = "改用 HTTPS 远程可以完全避开 ssh。" },
      }
    end
  end
end

---@type pinsh.Check
return {
  id = "C.6",
  level = "medium",
  title = { en = "ssh can use its files, and log in", zh = "ssh 能使用其文件并登录" },
  about = {
    en = "Looks at who may access ssh's config and keys, and opens none of them. For a failure, it also asks whether \z
      the host's key is known, whether ssh has a key to offer, and whether the remote's server answers.",
    zh = "查看谁能访问 ssh 的配置和密钥，但不会打开它们。解释故障时还会查看主机密钥是否已知、ssh 是否有可用的密钥，以及远程服务器是否应答。",
  },
  quick = true,
  symptoms = {
    "Bad owner or permissions on",
    "UNPROTECTED PRIVATE KEY FILE",
    "Host key verification failed",
    "Permission denied (publickey",
    "kex_exchange_identification",
    "during banner exchange",
  },
  run = function(probe)
    local failure = Failure.read(probe)
    local finding = faults.first({ judge_host_key, judge_greeting, judge_identity, judge_permissions }, probe, failure)
    if finding then
      return finding
    end
    local keys = default_keys(probe)
    local offered = keys[1]
        and { en = "ssh has the keys {1}.", zh = "ssh 有这些密钥：{1}。", table.concat(keys, ", ") }
      or { en = "ssh has no key under a default name.", zh = "ssh 没有使用默认名称的密钥。" }
    local unknown = failure:has("Permission denied (publickey")
      and {
        en = "Whether the server knows one of its keys cannot be seen from here; `ssh -v` shows those that it offers.",
        zh = "从这里无法得知服务器是否认识它的某个密钥；`ssh -v` 会显示它提供了哪些密钥。",
      }
    return { verdict = "ok", detail = { offered, unknown or nil } }
  end,
}
