local commands = require("helpers.commands")
local git = require("helpers.git")
local npm = require("helpers.npm")

local GIT_FILES = [[^(http\.(.*\.)?ssl(cainfo|capath|cert|key|backend)|commit\.template)$]]
local NPM_FILES = { cafile = true, certfile = true, keyfile = true, ["script-shell"] = true }
local VARIABLE_FILES = { "GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "NODE_EXTRA_CA_CERTS", "npm_config_cafile" }

-- Since version 9, npm makes no request while one of these is not tied to a registry.
local UNSCOPED_LOGINS = { _auth = true, _authToken = true, _password = true, username = true }

---@alias Report fun(verdict: pinsh.Verdict, detail: pinsh.Text, command: string)

---@param probe pinsh.Probe
local function edit(probe, file, line)
  local editor = probe.platform() == "windows" and "notepad" or ("${EDITOR:-vi} +%d"):format(line)
  return editor .. " " .. probe.quote(file)
end

---@param probe pinsh.Probe
local function convert_to_utf8(probe, file)
  local command = probe.platform() == "windows" and "[IO.File]::WriteAllText(%s, [IO.File]::ReadAllText(%s))"
    or [[text=$(iconv -f UTF-16 -t UTF-8 %s) && printf '%%s\n' "$text" >%s]]
  return command:format(probe.quote(file), probe.quote(file))
end

---Whether a setting is a path to nothing. Git for Windows takes `/x` and `%(prefix)/x` from its own folder.
---@param probe pinsh.Probe
---@param value string
local function is_missing(probe, value)
  local rooted = value:find("^%%%(") or value:find("^[/\\]") and probe.platform() == "windows"
  local unknown = value == "" or value:find("***", 1, true) or value:find("^~[^/\\]") or value:find("^%a%w+:")
  return not (rooted or unknown or probe.exists(value))
end

---@return pinsh.Text
local function names_nothing(key, place, value)
  return {
    en = "{1} in {2} names {3}, which does not exist.",
    zh = "{2} 中的 {1} 指向 {3}，但它不存在。",
    key,
    place,
    value,
  }
end

---@param probe pinsh.Probe
---@param complaint string
---@param report Report
local function report_unreadable_git(probe, complaint, report)
  local line, file = complaint:match("bad config line (%d+) in file ([^\r\n]+)")
  if not line then
    local said = complaint:match("fatal: ([^\r\n]+)") or complaint
    return report(
      "fail",
      { en = "git stops at its config: {1}.", zh = "git 读取配置时出错：{1}。", said },
      "git config --list --show-origin"
    )
  end
  local cause = line == "1"
      and {
        en = "A file saved as UTF-16 fails so; save it as UTF-8.",
        zh = "保存为 UTF-16 的文件会如此；请改存为 UTF-8。",
      }
    or { en = "In a path, write / or \\\\ for each \\.", zh = "路径中的每个 \\ 都要写成 / 或 \\\\。" }
  local fault = {
    en = "git cannot read line {1} of {2}, so every git command fails.",
    zh = "git 无法读取 {2} 的第 {1} 行，所有 git 命令都会失败。",
    line,
    file,
  }
  report("fail", { fault, cause }, edit(probe, file, tonumber(line)))
end

---@param probe pinsh.Probe
---@param settings helpers.GitSetting[]
---@param report Report
local function judge_git_files(probe, settings, report)
  local uses_files = true
  for _, setting in ipairs(settings) do
    -- Windows' own TLS takes certificates from the system's store.
    uses_files = uses_files and not (setting.key:find("%.sslbackend$") and setting.value:lower() == "schannel")
  end
  for _, setting in ipairs(settings) do
    local counts = setting.key == "commit.template" or uses_files and not setting.key:find("%.sslbackend$")
    -- A relative path starts at the repository's top, which the workspace need not be.
    local is_known = setting.value:find("^%a?:?[~/\\]") or probe.exists(".git")
    if counts and is_known and is_missing(probe, setting.value) then
      report("warn", names_nothing(setting.key, setting.file or "git", setting.value), git.removal(probe, setting))
    end
  end
end

---@param probe pinsh.Probe
---@param config pinsh.NpmConfig
---@param file pinsh.NpmFile
---@param setting pinsh.NpmSetting
---@param report Report
local function judge_npm_setting(probe, config, file, setting, report)
  local key, place = setting.key, file.path .. ":" .. setting.line
  if not key then
    local fault = {
      en = "{1} is not key=value, so npm ignores it.",
      zh = "{1} 不是 key=value 形式，npm 会忽略它。",
      place,
    }
    return report("warn", fault, edit(probe, file.path, setting.line))
  elseif UNSCOPED_LOGINS[key] then
    local fault = {
      en = "{1} in {2} names no registry, which npm 9 and later refuse.",
      zh = "{2} 中的 {1} 没有指明软件源，npm 9 及以上会拒绝。",
      key,
      place,
    }
    return report("warn", fault, npm.command(probe, config, "config fix"))
  end
  for _, name in ipairs(setting.variables) do
    if not probe.env(name) then
      local fault =
        { en = "{1} uses ${{2}}, which is not set.", zh = "{1} 用到了 ${{2}}，但它未设置。", place, name }
      return report("warn", fault, edit(probe, file.path, setting.line))
    end
  end
  local value = setting.value or ""
  local is_path = key ~= "script-shell" or value:find("[/\\]")
  if NPM_FILES[key:match("[^:]*$")] and is_path and value ~= "null" and is_missing(probe, value) then
    report("warn", names_nothing(key, place, value), npm.removal(probe, config, key, file.location))
  end
end

---@param probe pinsh.Probe
---@param config pinsh.NpmConfig
---@param report Report
local function judge_npm_files(probe, config, report)
  local overridden = {}
  for _, file in ipairs(config.files or {}) do
    if file.utf16 then
      local fault = {
        en = "{1} is saved as UTF-16, so npm ignores all of it.",
        zh = "{1} 保存为 UTF-16，npm 会忽略其全部内容。",
        file.path,
      }
      report("warn", fault, convert_to_utf8(probe, file.path))
    end
    for index = #file.settings, 1, -1 do
      local setting = file.settings[index]
      if not overridden[setting.key or file] then
        overridden[setting.key or file] = true -- of a file's bad lines, one is enough
        judge_npm_setting(probe, config, file, setting, report)
      end
    end
  end
end

---@param probe pinsh.Probe
---@param report Report
local function judge_variables(probe, report)
  for _, name in ipairs(VARIABLE_FILES) do
    local value = probe.env(name)
    if value and is_missing(probe, value) then
      local removal = probe.platform() == "windows" and "Remove-Item Env:" or "unset "
      report("warn", names_nothing(name, { en = "the environment", zh = "环境变量" }, value), removal .. name)
    end
  end
end

---@type pinsh.Check
return {
  id = "C.5",
  level = "high",
  title = { en = "Nothing in git's or npm's config is broken", zh = "git 和 npm 的配置没有错误" },
  about = {
    en = "Has git read its config, and reads each .npmrc. It looks for a bad line, UTF-16, an unset ${VARIABLE}, \z
      and a certificate or other file that does not exist.",
    zh = "让 git 读取其配置，并读取每个 .npmrc，查找错误的行、UTF-16 编码、未设置的 ${变量}，以及不存在的证书等文件。",
  },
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
  },
  run = function(probe)
    local verdict, detail, remedies = "ok", {}, {}
    local function report(severity, fault, command)
      verdict = verdict == "fail" and verdict or severity
      table.insert(detail, fault)
      table.insert(remedies, command)
    end

    local asked = probe.map({ "settings", "repository", "npm" }, function(subject)
      if subject == "settings" then
        return { git.effective(probe, GIT_FILES) }
      end
      return subject == "npm" and probe.npm_config() or git.open_repository(probe)
    end)
    local settings, repository, config = asked[1][1], asked[2], asked[3]
    -- git looks at the type of a value only when a command needs it.
    local complaint = asked[1][2] or repository.stderr:find("bad %a+ config value") and repository.stderr
    if complaint then
      report_unreadable_git(probe, complaint, report)
    end
    judge_git_files(probe, settings, report)
    judge_npm_files(probe, config, report)
    judge_variables(probe, report)

    if verdict ~= "ok" then
      local fix = { command = commands.join(remedies) }
      return { verdict = verdict, detail = detail, evidence = complaint or nil, fix = fix }
    end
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
        en = "The config of {1} reads well, and what it names exists.",
        zh = "{1} 的配置可以读取，其中指向的文件都存在。",
        tools,
      },
    }
  end,
}
