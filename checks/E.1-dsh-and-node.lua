---@type pinsh.Check
return {
  id = "E.1",
  level = "high",
  title = { en = "Node is not outdated, and DSH lacks no command", zh = "Node 没有过时，DSH 不缺命令" },
  about = {
    en = "Looks for the dsh command, which matters only inside DSH, and asks Node for its version.",
    zh = "查找 dsh 命令（仅在 DSH 中重要），并询问 Node 的版本。",
  },
  options = { oldestNode = 20 },
  run = function(probe, options)
    local node = probe.read({ "node", "--version" })
    local version = node.exitCode == 0 and node.stdout:match("v(%d+[%d.]*)")
    local node_state = version and { en = "Node is {1}.", zh = "Node 版本为 {1}。", version }
      or node.found and { en = "Node does not report a version.", zh = "Node 没有报告版本。" }
      or { en = "Node is not on PATH; see E.2.", zh = "PATH 中没有 Node，见 E.2。" }

    local dsh = probe.lookup("dsh")[1]
    if not dsh and probe.host() == "dsh" then
      return {
        verdict = "fail",
        detail = {
          {
            en = "dsh is not on PATH, so plugins cannot be managed.",
            zh = "PATH 中没有 dsh，无法管理插件。",
          },
          node_state,
        },
        fix = { command = "npm install --global '@deepseek-ai/dsh'" },
      }
    end
    local dsh_state = dsh and { en = "dsh is {1}.", zh = "dsh 位于 {1}。", dsh.path }
      or {
        en = "dsh is not on PATH, which matters only in DSH.",
        zh = "PATH 中没有 dsh，这只在 DSH 中才有影响。",
      }

    if node.found and (not version or tonumber(version:match("%d+")) < options.oldestNode) then
      local windows = probe.platform() == "windows"
      return {
        verdict = "warn",
        detail = {
          node_state,
          { en = "{1} or later is needed.", zh = "需要 {1} 或更高版本。", options.oldestNode },
          dsh_state,
        },
        evidence = node.stdout .. node.stderr,
        fix = {
          command = windows and "winget install --exact --id OpenJS.NodeJS.LTS" or "npm install --global node@lts",
        },
      }
    end
    return { verdict = "ok", detail = { node_state, dsh_state } }
  end,
}
