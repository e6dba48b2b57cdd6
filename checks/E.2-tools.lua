local Failure = require("helpers.failure")
local commands = require("helpers.commands")
local faults = require("helpers.faults")
local npm = require("helpers.npm")
local project = require("helpers.project")
local windows = require("helpers.windows")

local NODE_FILES = { "package.json" }
local PYTHON_FILES = { "pyproject.toml", "requirements.txt", "setup.py" }

-- A tool is needed where the project has one of its `files`. An `everyday` one is mentioned when it is absent even so.
-- `also` lists other names that count, `npm` says that npm installs it, and `dsh` that DSH needs it.
local KNOWN = {
  { name = "git", everyday = true, files = { ".git" }, winget = "Git.Git", apt = "git" },
  { name = "node", everyday = true, files = NODE_FILES, dsh = true, winget = "OpenJS.NodeJS.LTS", apt = "nodejs" },
  { name = "npm", everyday = true, files = NODE_FILES, dsh = true, winget = "OpenJS.NodeJS.LTS", apt = "npm" },
  { name = "pnpm", everyday = true, files = { "pnpm-lock.yaml", "pnpm-workspace.yaml" }, dsh = true, npm = true },
  { name = "gh", everyday = true, winget = "GitHub.cli", apt = "gh" },
  {
    name = "python",
    everyday = true,
    files = PYTHON_FILES,
    also = { "python3", "py" },
    winget = "Python.Python.3.13",
    apt = "python3",
  },
  { name = "bash", everyday = true, winget = "Git.Git", apt = "bash" },
  { name = "yarn", files = { "yarn.lock" }, npm = true },
  { name = "cargo", files = { "Cargo.toml" }, winget = "Rustlang.Rustup", apt = "cargo" },
  { name = "go", files = { "go.mod" }, winget = "GoLang.Go", apt = "golang" },
  { name = "npx", winget = "OpenJS.NodeJS.LTS", apt = "npm" },
  { name = "python3", also = { "python", "py" }, winget = "Python.Python.3.13", apt = "python3" },
  { name = "mvn", apt = "maven" },
  { name = "cmake", winget = "Kitware.CMake", apt = "cmake" },
  { name = "docker", winget = "Docker.DockerDesktop", apt = "docker.io", dnf = "moby-engine" },
}

---@param name string
---@return table?
local function known_tool(name)
  for _, tool in ipairs(KNOWN) do
    if tool.name == name then
      return tool
    end
  end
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

---Where a tool is installed on Windows, though this process does not find it.
---@param probe pinsh.Probe
---@return string? folder
---@return pinsh.Text? sentence
local function find_elsewhere(probe, tool)
  if probe.platform() ~= "windows" then
    return nil
  end
  local saved = first_install(probe.lookup_saved, tool)
  if saved then
    return saved.folder,
      {
        en = "{1} is in {2}, where a new terminal finds it.",
        zh = "{1} 位于 {2}，新终端能找到它。",
        tool.name,
        saved.folder,
      }
  end
  local bash = (tool.name == "git" or tool.name == "bash") and probe.git_bash()
  if bash then
    return bash.folder, { en = "{1} is in {2}; see B.2.", zh = "{1} 位于 {2}，见 B.2。", tool.name, bash.folder }
  end
end

---@param probe pinsh.Probe
---@param tool table one that is not on PATH
---@param explains? string
---@return helpers.Fault
local function missing(probe, tool, explains)
  local folder, whereabouts = find_elsewhere(probe, tool)
  return {
    detail = { { en = "{1} is not on PATH.", zh = "PATH 中没有 {1}。", tool.name }, whereabouts },
    explains = explains,
    command = folder and windows.extend_path(probe, { folder })
      or tool.npm and npm.install_globally(probe, tool.name)
      or commands.install(probe, tool),
    needsAdmin = not (folder or tool.npm),
    note = (folder or probe.platform() == "windows" and not tool.npm) and {
      en = "A program that is running sees a new PATH only after a restart.",
      zh = "正在运行的程序重启后才能看到新的 PATH。",
    } or nil,
  }
end

---@param probe pinsh.Probe
---@return boolean
local function is_needed(probe, tool)
  return tool.dsh and probe.host() == "dsh"
    or tool.files ~= nil and project.find(probe, table.unpack(tool.files)) ~= nil
end

---The tools that a failure says are missing. A name that nobody knows is as likely a typing error, and is left out.
---@param probe pinsh.Probe
---@param is_required table<string, true>
---@return helpers.Fault[]
local function judge_failure(probe, is_required)
  local found = {}
  for _, name in ipairs(Failure.read(probe):missing_commands()) do
    local tool = known_tool(name) or { name = name }
    if
      not first_install(probe.lookup, tool) and (known_tool(name) or is_required[name] or find_elsewhere(probe, tool))
    then
      table.insert(found, missing(probe, tool, name))
    end
  end
  return found
end

---@type pinsh.Check
return {
  id = "E.2",
  level = "medium",
  title = { en = "The tools that are needed here are on PATH", zh = "PATH 中有此处需要的工具" },
  about = {
    en = "Looks for git, Node, Python and other tools on PATH, without running them. It warns only of one that the \z
      project's files, the host or the config call for.",
    zh = "在 PATH 中查找 git、Node、Python 等工具，不会运行它们。只有项目文件、宿主或配置需要的工具缺失时才会警告。",
  },
  options = { tools = {} },
  quick = true,
  clues = Failure.NOT_FOUND_CLUES,
  run = function(probe, options)
    local is_required, tools = {}, {}
    for _, name in ipairs(options.tools) do
      is_required[name] = true
      table.insert(tools, known_tool(name) or { name = name })
    end
    local found = judge_failure(probe, is_required)
    if found[1] then
      return faults.finding(found) --[[@as pinsh.Finding]]
    end

    local present, absent = {}, {}
    for _, tool in ipairs(tools[1] and tools or KNOWN) do
      if first_install(probe.lookup, tool) then
        present[#present + 1] = (tool.everyday or is_required[tool.name]) and tool.name or nil
      elseif is_required[tool.name] or is_needed(probe, tool) then
        table.insert(found, missing(probe, tool))
      elseif tool.everyday then
        table.insert(absent, tool.name)
      end
    end
    local have = { en = "Found {1}.", zh = "已找到 {1}。", table.concat(present, ", ") }
    local lack = {
      en = "Not on PATH, and not needed here: {1}.",
      zh = "PATH 中没有、此处也不需要：{1}。",
      table.concat(absent, ", "),
    }
    return faults.finding(found) or { verdict = "ok", detail = { present[1] and have or {}, absent[1] and lack or {} } }
  end,
}
