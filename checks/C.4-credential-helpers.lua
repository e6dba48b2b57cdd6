local Failure = require("helpers.failure")
local git = require("helpers.git")

---The command that removes a helper from a place that the engine's fix leaves alone.
---@param probe pinsh.Probe
---@param helper pinsh.CredentialHelper
---@return string
local function removal(probe, helper)
  if not helper.file then
    return "git config --show-origin --get-regexp credential"
  end
  local place = git.file_option(probe, helper)
  local unset = ("--fixed-value --unset-all %s %s"):format(probe.quote(helper.key), probe.quote(helper.value))
  -- A redacted value would match nothing.
  local action = unset:find("***", 1, true) and "--edit" or unset
  return ("git -C %s config %s %s"):format(probe.quote(probe.workspace()), place, action)
end

---Whether git asks this helper about a URL.
---@param helper pinsh.CredentialHelper
---@param url string
---@return boolean
local function serves(helper, url)
  local function host_of(text)
    return text:lower():gsub("^%a+://", ""):gsub("^[^/]*@", ""):match("[^/]*")
  end
  local pattern = helper.url and host_of(helper.url):gsub("[^%w*]", "%%%0"):gsub("%*", "[^.]+")
  return not pattern or host_of(url):find("^" .. pattern .. "$") ~= nil
end

---The helpers that git asks about a URL, once each reset has had its effect.
---@param helpers pinsh.CredentialHelper[]
---@param url string
---@return pinsh.CredentialHelper[]
local function asked_about(helpers, url)
  local asked = {}
  for _, helper in ipairs(helpers) do
    if serves(helper, url) and helper.state == "reset" then
      asked = {}
    elseif serves(helper, url) then
      table.insert(asked, helper)
    end
  end
  return asked
end

---@param probe pinsh.Probe
---@param url string for which git wanted a login
---@return pinsh.Finding
local function no_helper(probe, url)
  local host = url:match("^https://([%w.-]*github[%w.-]*)")
  local helper = probe.platform() == "windows" and "manager" or "cache"
  local command = host and probe.which("gh") and ("gh auth login --hostname %s; gh auth setup-git"):format(host)
    or "git config --global --add credential.helper " .. helper
  return {
    verdict = "fail",
    detail = {
      en = "No credential helper is configured for {1}, so git has to ask for a login, which an agent cannot type.",
      zh = "没有为 {1} 配置凭据助手，git 只能索要登录信息，而智能体无法输入。",
      url,
    },
    explains = url,
    fix = {
      command = command,
      note = {
        en = "The user must then run the git command once in a terminal, and log in there.",
        zh = "之后需要用户在终端中运行一次该 git 命令并登录。",
      },
    },
  }
end

---@type pinsh.Check
return {
  id = "C.4",
  level = "high",
  title = { en = "Every git credential helper exists", zh = "Git 凭据助手都存在" },
  about = {
    en = "Reads credential.helper from every scope and include, and looks for each program without running it. "
      .. "With a missing one, git asks for a password that an agent cannot type.",
    zh = "读取所有作用域和被包含文件中的 credential.helper，查找每个程序但不运行。助手缺失时 git 会索要密码，而智能体无法输入。",
  },
  quick = true,
  symptoms = {
    "git: 'credential-",
    "fatal: could not read Username for",
    "fatal: could not read Password for",
    "git-credential get: ",
  },
  run = function(probe)
    local helpers = probe.credential_helpers()
    if not helpers then
      return {
        verdict = "undiagnosed",
        detail = { en = "git is not on PATH. See E.2.", zh = "PATH 中没有 git，请看 E.2。" },
      }
    end

    local failure = Failure.read(probe)
    local url = failure:match("could not read %a+ for '([^'\n]+)'")
    if url and #asked_about(helpers, url) == 0 then
      return no_helper(probe, url)
    end

    local detail, evidence, worst, explains = {}, {}, nil, nil
    for _, helper in ipairs(helpers) do
      if helper.state == "dead" and helper.effect ~= "cleared" then
        local breaks = helper.effect == "breaks"
        local tie = breaks and url and serves(helper, url) and url or nil
        if not explains and (tie or not worst or breaks and worst.effect ~= "breaks") then
          worst, explains = helper, tie
        end
        table.insert(evidence, helper.key .. "=" .. helper.value)
        detail[#detail + 1] = {
          en = "{1}, named in {2}, does not exist, {3}.",
          zh = "{2} 中指定的 {1} 不存在，{3}。",
          helper.program,
          helper.file or { en = "the environment", zh = "环境变量" },
          breaks and { en = "and no working helper follows it", zh = "其后也没有可用的助手" }
            or { en = "but a working helper follows it", zh = "但其后有可用的助手" },
        }
      end
    end
    if not worst then
      return {
        verdict = "ok",
        detail = #helpers == 0
            and {
              en = "No credential helper is configured, so git asks for the login of a private HTTPS remote each time.",
              zh = "没有配置凭据助手，因此每次访问私有的 HTTPS 远程时 git 都会索要登录信息。",
            }
          or { en = "No helper that git would use is missing.", zh = "git 会用到的助手都没有缺失。" },
      }
    end

    local repair = probe.repair("C.4")
    return {
      verdict = worst.effect == "breaks" and "fail" or "warn",
      detail = detail,
      evidence = table.concat(evidence, "\n"),
      explains = explains,
      fix = {
        command = repair or removal(probe, worst),
        autoApplicable = repair ~= nil,
        needsAdmin = not repair and worst.scope == "system",
      },
    }
  end,
}
