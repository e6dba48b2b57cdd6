local writes = require("helpers.writes")

local denials = { EACCES = true, EPERM = true, EROFS = true }

---@type pinsh.Check
return {
  id = "A.2",
  level = "medium",
  title = { en = "Writes outside the workspace follow the mode", zh = "工作区之外的写入符合沙箱模式" },
  about = {
    en = "Creates .dsh-doctor-probe in the home folder and removes it at once. A confined session should be denied.",
    zh = "在主目录创建 .dsh-doctor-probe 并立即删除。受限会话应当被拒绝。",
  },
  run = function(probe)
    local mode, home = probe.sandbox_mode(), probe.home()
    if mode == "unknown" then
      return writes.NO_POLICY
    end

    local write = probe.outside_workspace()
    if not write.wrote and not denials[write.code] then
      return {
        verdict = "undiagnosed",
        detail = {
          en = "Creating {1} gave {2}, which is not a denial. Nothing was changed.",
          zh = "创建 {1} 时出现 {2}，这不是权限拒绝。未作任何改动。",
          write.path,
          write.code,
        },
        evidence = write.reason,
      }
    end

    local expected = mode == "danger-full-access" or (mode == "workspace-write" and probe.workspace_holds(home))
    if write.wrote == expected then
      local allowed = {
        en = "{1} accepts writes, as expected under {2}.",
        zh = "{1} 可以写入，符合 {2} 模式的预期。",
        home,
        mode,
      }
      local denied = {
        en = "A write to {1} was denied, as {2} intends.",
        zh = "对 {1} 的写入被拒绝，符合 {2} 模式的预期。",
        home,
        mode,
      }
      return { verdict = "ok", detail = expected and allowed or denied, evidence = write.reason }
    end

    local leaks = {
      en = "A write to {1} succeeded, so {2} is not being enforced there.",
      zh = "对 {1} 的写入成功了，说明 {2} 模式在那里没有生效。",
      home,
      mode,
    }
    local locked = {
      en = "{1} cannot be written although {2} allows it, so tools cannot save their settings.",
      zh = "{2} 模式允许写入，但 {1} 不可写，各种工具将无法保存设置。",
      home,
      mode,
    }
    return {
      verdict = "warn",
      detail = write.wrote and leaks or locked,
      evidence = write.reason,
      fix = writes.show_rights(probe, home),
    }
  end,
}
