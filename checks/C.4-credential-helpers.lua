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

---@type pinsh.Check
return {
  id = "C.4",
  level = "high",
  title = { en = "No git credential helper is missing", zh = "没有缺失的 Git 凭据助手" },
  about = {
    en = "Reads credential.helper from every scope and include, and looks for each program without running it. "
      .. "With a missing one, git asks for a password that an agent cannot type.",
    zh = "读取所有作用域和被包含文件中的 credential.helper，查找每个程序但不运行。助手缺失时 git 会索要密码，而智能体无法输入。",
  },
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

    local detail, evidence, worst = {}, {}, nil
    for _, helper in ipairs(helpers) do
      if helper.state == "dead" and helper.effect ~= "cleared" then
        local breaks = helper.effect == "breaks"
        worst = (not worst or breaks and worst.effect ~= "breaks") and helper or worst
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
        detail = #helpers == 0 and { en = "No credential helper is configured.", zh = "没有配置凭据助手。" }
          or { en = "No helper that git would use is missing.", zh = "git 会用到的助手都没有缺失。" },
      }
    end

    local repair = probe.repair("C.4")
    return {
      verdict = worst.effect == "breaks" and "fail" or "warn",
      detail = detail,
      evidence = table.concat(evidence, "\n"),
      fix = {
        command = repair or removal(probe, worst),
        autoApplicable = repair ~= nil,
        needsAdmin = not repair and worst.scope == "system",
      },
    }
  end,
}
