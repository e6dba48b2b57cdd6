local Failure = require("helpers.failure")
local commands = require("helpers.commands")
local faults = require("helpers.faults")
local git = require("helpers.git")
local git_faults = require("helpers.git_faults")
local npm = require("helpers.npm")
local npm_faults = require("helpers.npm_faults")
local paths = require("helpers.paths")

local VARIABLE_FILES = { "GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "NODE_EXTRA_CA_CERTS", "npm_config_cafile" }

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param found helpers.Fault[] added to
local function judge_variables(probe, failure, found)
  for _, name in ipairs(VARIABLE_FILES) do
    local value = probe.env(name)
    if value and paths.is_missing(probe, value) then
      -- Node warns of its file whenever it starts, so that explains only a certificate that is then refused.
      local matters = name ~= "NODE_EXTRA_CA_CERTS"
        or failure:has("SELF_SIGNED_CERT", "UNABLE_TO_GET_ISSUER", "UNABLE_TO_VERIFY")
      table.insert(found, {
        detail = paths.names_nothing(name, { en = "the environment", zh = "环境变量" }, value),
        explains = matters and failure:names(value)
          or name:find("^GIT") and failure:has("Problem with the SSL CA cert"),
        command = commands.unset(probe, { name }),
      })
    end
  end
end

---@param repository pinsh.Output
---@param config pinsh.NpmConfig
---@return pinsh.Finding
local function without_faults(repository, config)
  for _, file in ipairs(config.files or {}) do
    if file.problem then
      local unread = { en = "{1} cannot be read: {2}.", zh = "无法读取 {1}：{2}。", file.path, file.problem }
      return { verdict = "undiagnosed", detail = unread }
    end
  end
  if not (repository.found or config.files) then
    return {
      verdict = "undiagnosed",
      detail = { en = "Neither git nor npm is on PATH; see E.2.", zh = "PATH 中没有 git 和 npm，见 E.2。" },
    }
  end
  local tools = repository.found and config.files and { en = "git and npm", zh = "git 和 npm" }
    or repository.found and "git"
    or "npm"
  return {
    verdict = "ok",
    detail = {
      en = "The config of {1} reads well, and the certificates, signer and filters that it names exist.",
      zh = "{1} 的配置可以读取，其中指定的证书、签名程序和过滤器都存在。",
      tools,
    },
  }
end

---@type pinsh.Check
return {
  id = "C.5",
  level = "high",
  title = { en = "git's and npm's config is sound", zh = "git 和 npm 的配置正确" },
  about = {
    en = "Has git read its config, and reads each .npmrc. It looks for a bad line, UTF-16, an unset ${VARIABLE}, \z
      and a certificate, signing program or filter that does not exist. For a failure, it also looks at git's \z
      identity and at who may write to npm's folders.",
    zh = "让 git 读取其配置，并读取每个 .npmrc，查找错误的行、UTF-16 编码、未设置的 ${变量}，以及不存在的证书、签名程序或过滤器。\z
      解释故障时还会查看 git 的身份设置和 npm 文件夹的写入权限。",
  },
  quick = true,
  symptoms = {
    "fatal: bad config line",
    "fatal: bad boolean config value",
    "fatal: bad numeric config value",
    "error setting certificate file",
    "error setting certificate verify locations",
    "Problem with the SSL CA cert",
    "Warning: Ignoring extra certs from",
    "Failed to replace env in config",
    "Invalid auth configuration found",
    "Exit prior to config file resolving",
    "gpg failed to sign the data",
    "Please tell me who you are",
  },
  clues = {
    "npm error code EACCES",
    "npm ERR! code EACCES",
    "npm error code EPERM",
    "npm error code EISDIR",
    "npm error syscall spawn",
    "error: cannot run",
    "error: cannot spawn",
    "fatal: cannot exec",
    "fatal: could not read '",
    "fatal: the remote end hung up unexpectedly",
    "Could not read from remote repository",
    "clean filter",
    "smudge filter",
  },
  run = function(probe)
    local failure = Failure.read(probe)
    local unstartable = probe.which("npm") and npm_faults.unstartable(probe, failure)
    local asked = probe.map({ "settings", "repository", "npm" }, function(subject)
      if subject == "settings" then
        return { git.effective(probe, git_faults.KEYS) }
      elseif subject == "repository" then
        return git.open_repository(probe)
      end
      -- npm is slow to start, and adds only the place of its global file.
      return (unstartable or failure.given) and npm.written_config(probe) or probe.npm_config()
    end)
    local settings, repository, config = asked[1][1], asked[2], asked[3]

    local found = git_faults.find(probe, failure, settings)
    -- git looks at the type of a value only when a command needs it.
    local complaint = asked[1][2] or repository.stderr:find("bad %a+ config value") and repository.stderr
    if complaint then
      found = { git_faults.unreadable(probe, failure, complaint) }
    end
    local of_npm = unstartable and { unstartable } or npm_faults.find(probe, failure, config)
    table.move(of_npm, 1, #of_npm, #found + 1, found)
    found[#found + 1] = npm_faults.unwritable(probe, failure)
    judge_variables(probe, failure, found)
    return faults.finding(found) or without_faults(repository, config)
  end,
}
