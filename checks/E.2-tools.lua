local commands = require("helpers.commands")
local windows = require("helpers.windows")

-- `also` lists other names that count. A tool with no package is installed by its `command`.
local KNOWN = {
  { name = "git", winget = "Git.Git", package = "git" },
  { name = "node", winget = "OpenJS.NodeJS.LTS", package = "nodejs" },
  { name = "npm", winget = "OpenJS.NodeJS.LTS", package = "npm" },
  { name = "pnpm", command = "npm install --global pnpm" },
  { name = "gh", winget = "GitHub.cli", package = "gh" },
  { name = "python", also = { "python3", "py" }, winget = "Python.Python.3.13", package = "python3" },
  { name = "bash", winget = "Git.Git", package = "bash" },
}

---@param name string
local function tool_named(name)
  for _, tool in ipairs(KNOWN) do
    if tool.name == name then
      return tool
    end
  end
  return { name = name }
end

---@param lookup fun(name: string): pinsh.Install[]
---@return pinsh.Install?
local function first_install(lookup, tool)
  for _, name in ipairs({ tool.name, table.unpack(tool.also or {}) }) do
    local install = lookup(name)[1]
    if install then
      return install
    end
  end
end

---The folder of a tool that is installed on Windows, though this process does not find it.
---@param probe pinsh.Probe
---@return string? folder
---@return boolean? saved a new terminal finds it
local function find_elsewhere(probe, tool)
  local saved = first_install(probe.lookup_saved, tool)
  if saved then
    return saved.folder, true
  end
  local bash = (tool.name == "git" or tool.name == "bash") and probe.git_bash()
  return bash and bash.folder or nil
end

---@param probe pinsh.Probe
local function install_command(probe, tool)
  if tool.command then
    return tool.command
  elseif probe.platform() == "windows" then
    return tool.winget and "winget install --exact --id " .. tool.winget or "winget search " .. probe.quote(tool.name)
  end
  return ("sudo %s install %s"):format(
    probe.which("dnf") and "dnf" or "apt-get",
    tool.package or probe.quote(tool.name)
  )
end

---@type pinsh.Check
return {
  id = "E.2",
  level = "medium",
  title = { en = "The everyday tools are on PATH", zh = "PATH 中有常用工具" },
  about = {
    en = "Looks for git, node, npm, pnpm, gh, python and bash on PATH, without running them.",
    zh = "在 PATH 中查找 git、node、npm、pnpm、gh、python 和 bash，不会运行它们。",
  },
  options = { tools = { "git", "node", "npm", "pnpm", "gh", "python", "bash" } },
  run = function(probe, options)
    local missing, detail, remedies, needs_admin = {}, {}, {}, false
    for _, name in ipairs(options.tools) do
      local tool = tool_named(name)
      if not first_install(probe.lookup, tool) then
        table.insert(missing, name)
        local folder, saved
        if probe.platform() == "windows" then
          folder, saved = find_elsewhere(probe, tool)
        end
        if folder then
          local since = {
            en = "{1} is in {2}, where a new terminal finds it.",
            zh = "{1} 位于 {2}，新终端能找到它。",
            name,
            folder,
          }
          table.insert(
            detail,
            saved and since or { en = "{1} is in {2}; see B.2.", zh = "{1} 位于 {2}，见 B.2。", name, folder }
          )
        end
        table.insert(remedies, folder and windows.extend_path(probe, { folder }) or install_command(probe, tool))
        needs_admin = needs_admin or not (folder or tool.command)
      end
    end
    if #missing == 0 then
      return {
        verdict = "ok",
        detail = { en = "Found {1}.", zh = "已找到 {1}。", table.concat(options.tools, ", ") },
      }
    end
    table.insert(detail, 1, { en = "Not on PATH: {1}.", zh = "PATH 中没有：{1}。", table.concat(missing, ", ") })
    return {
      verdict = "warn",
      detail = detail,
      fix = {
        command = commands.join(remedies),
        needsAdmin = needs_admin,
        note = {
          en = "A program that is running sees a new PATH only after a restart.",
          zh = "正在运行的程序重启后才能看到新的 PATH。",
        },
      },
    }
  end,
}
