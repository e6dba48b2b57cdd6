local Failure = require("helpers.failure")
local commands = require("helpers.commands")
local npm = require("helpers.npm")

---NODE_OPTIONS, if Node refuses to start because of it.
---@param probe pinsh.Probe
---@param node pinsh.Output what it said when it was asked for its version
---@return pinsh.Finding?
local function judge_options(probe, node)
  local failure = Failure.read(probe)
  local refused = failure:match("(%-[%w=-]+) is not allowed in NODE_OPTIONS", "(%-[%w-]+) requires an argument")
    or failure:has("internal/preload") and failure:match("Cannot find module '([^'\n]+)'")
  local options = (refused or node.stderr:find("NODE_OPTIONS")) and probe.env("NODE_OPTIONS")
  local explains = options and refused and options:find(refused, 1, true) and refused or nil
  if explains or options and node.stderr:find("NODE_OPTIONS") then
    return {
      verdict = "fail",
      detail = {
        en = "Node cannot start with NODE_OPTIONS={1}.",
        zh = "NODE_OPTIONS={1} 使 Node 无法启动。",
        options,
      },
      evidence = node.stderr,
      explains = explains or failure:has("invalid value for NODE_OPTIONS"),
      fix = {
        command = commands.unset(probe, { "NODE_OPTIONS" }),
        note = {
          en = "It also has to go from wherever new terminals get it.",
          zh = "还需从新终端获得它的地方删除。",
        },
      },
    }
  end
end

---@type pinsh.Check
return {
  id = "E.1",
  level = "high",
  title = {
    en = "Node is recent and runs, and DSH has its command",
    zh = "Node 版本够新且能运行，DSH 的命令齐全",
  },
  about = {
    en = "Looks for the dsh command, which matters only inside DSH, and asks Node for its version.",
    zh = "查找 dsh 命令（仅在 DSH 中重要），并询问 Node 的版本。",
  },
  options = { oldestNode = 20 },
  quick = true,
  symptoms = { "is not allowed in NODE_OPTIONS", "invalid value for NODE_OPTIONS" },
  clues = { "internal/preload" },
  run = function(probe, options)
    local node = probe.read({ "node", "--version" })
    local unstartable = judge_options(probe, node)
    if unstartable then
      return unstartable
    end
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
        fix = { command = npm.install_globally(probe, "'@deepseek-ai/dsh'") },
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
          command = windows and "winget install --exact --id OpenJS.NodeJS.LTS"
            or npm.install_globally(probe, "node@lts"),
        },
      }
    end
    return { verdict = "ok", detail = { node_state, dsh_state } }
  end,
}
