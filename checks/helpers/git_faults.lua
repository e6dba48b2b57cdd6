-- What C.5 finds wrong with git's config.
local commands = require("helpers.commands")
local git = require("helpers.git")
local paths = require("helpers.paths")

local git_faults = {}

git_faults.KEYS = [[^(http\.(.*\.)?ssl(cainfo|capath|cert|key|backend)|commit\.(template|gpgsign)|gpg\..*]]
  .. [[|filter\..*|core\.sshcommand|user\.(name|email))$]]

local SIGNERS = { openpgp = "gpg", ssh = "ssh-keygen", x509 = "gpgsm" }

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param complaint string what git says of its config
---@return helpers.Fault
function git_faults.unreadable(probe, failure, complaint)
  local said = complaint:match("fatal: ([^\r\n]+)") or complaint
  local fault = { verdict = "fail", evidence = complaint, explains = failure:has(said) }
  local line, file = complaint:match("bad config line (%d+) in file ([^\r\n]+)")
  local key = complaint:match("bad %a+ config value .* for '([%w.]+)'")
  local setting = key and git.effective(probe, "^" .. key:gsub("%.", "\\.") .. "$")[1]
  if not line then
    fault.detail = { en = "git stops at its config: {1}.", zh = "git 读取配置时出错：{1}。", said }
    fault.command = setting and git.removal(probe, setting) or "git config --list --show-origin"
    return fault
  end
  fault.detail = {
    {
      en = "git cannot read line {1} of {2}, so every git command fails.",
      zh = "git 无法读取 {2} 的第 {1} 行，所有 git 命令都会失败。",
      line,
      file,
    },
    line == "1" and {
      en = "A file saved as UTF-16 fails so; save it as UTF-8.",
      zh = "保存为 UTF-16 的文件会如此；请改存为 UTF-8。",
    } or { en = "In a path, write / or \\\\ for each \\.", zh = "路径中的每个 \\ 都要写成 / 或 \\\\。" },
  }
  fault.command = commands.edit(probe, file, tonumber(line) --[[@as integer]])
  return fault
end

---@param setting? helpers.GitSetting
---@return boolean
local function is_on(setting)
  local value = setting and setting.value:lower()
  return value == "true" or value == "yes" or value == "on" or value == "1" or value == ""
end

---@param probe pinsh.Probe
---@param program string a name or a path
---@return boolean missing false too where only running it could tell
local function is_missing_program(probe, program)
  if program:find("[/\\]") then
    local is_known = program:find("^%a?:?[~/\\]")
    return is_known and paths.is_missing(probe, program) and paths.is_missing(probe, program .. ".exe") or false
  elseif probe.lookup(program)[1] then
    return false
  end
  -- Git for Windows has folders of its own on the PATH of what it starts.
  local bash = probe.platform() == "windows" and probe.git_bash()
  if bash then
    local top, file = bash.folder:gsub("bin$", ""), program:gsub("%.exe$", "")
    for _, folder in ipairs({ "usr\\bin\\", "mingw64\\bin\\", "clangarm64\\bin\\", "cmd\\" }) do
      if probe.exists(top .. folder .. file .. ".exe") or probe.exists(top .. folder .. file) then
        return false
      end
    end
  end
  return true
end

---@param line string a command for sh
---@return string? program nil if only a shell could tell
local function program_of(line)
  local program = line:match('^"([^"$`]+)"') or line:match("^'([^']+)'") or line:match("^([%w_./~:+-]+)%f[%s\0]")
  return not line:find("[;|&(]") and program or nil
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param by_key table<string, helpers.GitSetting>
---@return helpers.Fault?
local function judge_signer(probe, failure, by_key)
  local format = (by_key["gpg.format"] or { value = "openpgp" }).value
  local setting = by_key["gpg." .. format .. ".program"] or format == "openpgp" and by_key["gpg.program"] or nil
  local program = setting and setting.value or SIGNERS[format]
  if not (is_on(by_key["commit.gpgsign"]) and program and is_missing_program(probe, program)) then
    return nil
  end
  local fault = {
    detail = {
      en = "commit.gpgsign is on, and git signs with {1}, which does not exist. Every commit fails.",
      zh = "commit.gpgsign 已开启，而 git 用来签名的 {1} 不存在。所有提交都会失败。",
      program,
    },
    explains = failure:has("cannot run " .. program, "cannot spawn " .. program, "cannot exec '" .. program),
  }
  local needs_install = not setting or is_missing_program(probe, SIGNERS[format] or "gpg")
  local package = format == "ssh" and { name = "OpenSSH", apt = "openssh-client", dnf = "openssh" }
    or { name = "gpg", winget = "GnuPG.GnuPG", apt = "gnupg", dnf = "gnupg2" }
  local remedies = { setting and git.removal(probe, setting) }
  remedies[#remedies + 1] = needs_install and commands.install(probe, package) or nil
  fault.command, fault.needsAdmin = commands.join(remedies), needs_install
  return fault
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param by_key table<string, helpers.GitSetting>
---@param name string of a filter that is required
---@return helpers.Fault?
local function judge_filter(probe, failure, by_key, name)
  local prefix = "filter." .. name
  local setting = by_key[prefix .. ".process"] or by_key[prefix .. ".clean"] or by_key[prefix .. ".smudge"]
  local program = setting and program_of(setting.value)
  if program and is_missing_program(probe, program) then
    local package = program == "git-lfs" and { name = program, winget = "GitHub.GitLFS", apt = program }
    return {
      detail = {
        en = "The required filter {1} runs {2}, which does not exist, so git cannot add or check out its files.",
        zh = "必需的过滤器 {1} 要运行 {2}，但它不存在，git 无法添加或检出相关文件。",
        name,
        program,
      },
      explains = failure:is_from("git")
        and failure:has(program .. ": ", "cannot run " .. program, "external filter '" .. program),
      command = commands.install(probe, package or { name = program:match("[^/\\]*$") }),
      needsAdmin = true,
      note = {
        en = "Without the filter, files would be stored wrongly; do not remove it.",
        zh = "去掉该过滤器会使文件被错误地保存，请不要删除它。",
      },
    }
  end
end

---A missing user.name or user.email. Only the user knows them, so the command asks.
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param by_key table<string, helpers.GitSetting>
---@return helpers.Fault?
local function judge_identity(probe, failure, by_key)
  local explains, remedies = failure:has("Please tell me who you are"), {}
  for _, field in ipairs({ "name", "email" }) do
    if explains and (by_key["user." .. field] or { value = "" }).value == "" then
      local ask = probe.platform() == "windows" and "git config --global user.%s (Read-Host 'Your %s')"
        or [[printf 'Your %s: ' && read -r answer && git config --global user.%s "$answer"]]
      table.insert(remedies, ask:format(field, field))
    end
  end
  return remedies[1]
    and {
      detail = {
        en = "git's config lacks user.name or user.email.",
        zh = "git 的配置中缺少 user.name 或 user.email。",
      },
      explains = explains,
      command = commands.join(remedies),
      note = {
        en = "It asks the user. Do not make up an identity.",
        zh = "此命令会询问用户。请不要编造身份。",
      },
    }
end

---The file or program that a setting names, if git needs it and it is not there.
---@param probe pinsh.Probe
---@param setting helpers.GitSetting
---@param uses_files boolean for certificates
---@return string?
local function missing_target(probe, setting, uses_files)
  if setting.key == "core.sshcommand" then
    local program = program_of(setting.value)
    return program and is_missing_program(probe, program) and program or nil
  end
  local is_certificate = setting.key:find("^http%.") and not setting.key:find("%.sslbackend$")
  if setting.key == "commit.template" or uses_files and is_certificate then
    -- A relative path starts at the repository's top, which the workspace need not be.
    local is_known = setting.value:find("^%a?:?[~/\\]") or probe.exists(".git")
    return is_known and paths.is_missing(probe, setting.value) and setting.value or nil
  end
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param settings helpers.GitSetting[] those of KEYS
---@return helpers.Fault[]
function git_faults.find(probe, failure, settings)
  local by_key, uses_files, found = {}, true, {}
  for _, setting in ipairs(settings) do
    by_key[setting.key] = setting
    -- Windows' own TLS takes certificates from the system's store.
    uses_files = uses_files and not (setting.key:find("%.sslbackend$") and setting.value:lower() == "schannel")
  end
  for _, setting in ipairs(settings) do
    local target, filter = missing_target(probe, setting, uses_files), setting.key:match("^filter%.(.*)%.required$")
    if target then
      local is_authority = setting.key:find("%.sslca%a+$")
      table.insert(found, {
        detail = paths.names_nothing(setting.key, setting.file or "git", target),
        explains = failure:is_from("git")
          and (failure:names((target:gsub("^~", ""))) or is_authority and failure:has("Problem with the SSL CA cert")),
        command = git.removal(probe, setting),
      })
    elseif filter and is_on(setting) then
      found[#found + 1] = judge_filter(probe, failure, by_key, filter)
    end
  end
  found[#found + 1] = judge_signer(probe, failure, by_key)
  found[#found + 1] = judge_identity(probe, failure, by_key)
  return found
end

return git_faults
