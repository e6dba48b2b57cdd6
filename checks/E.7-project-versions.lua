local Failure = require("helpers.failure")
local npm = require("helpers.npm")
local project = require("helpers.project")

local TOOLS = { "node", "npm", "pnpm", "yarn" }
local LTS_NAMES =
  { erbium = "12", fermium = "14", gallium = "16", hydrogen = "18", iron = "20", jod = "22", krypton = "24" }
local MAJORS_TO_OFFER = { 24, 22, 20, 18, 16, 14, 12 }
local FIRST_PNPM_THAT_SWITCHES = 10

-- What a tool of the wrong version makes a command say.
local SIGNS = {
  node = {
    'The engine "node" is incompatible',
    "ERR_UNKNOWN_BUILTIN_MODULE",
    "NODE_MODULE_VERSION",
    "node: bad option",
    "node.exe: bad option",
    "requires Node",
    "required Node",
    "You are using Node",
    "Your Node version is incompatible",
    "Unsupported Node",
    "at least Node",
    "Invalid devEngines.runtime",
    'Invalid engine "runtime"',
    "Required: { node",
  },
  manager = { "ERR_PNPM_BAD_PM_VERSION", "This project is configured to use", "packageManager" },
}

---@class Wish
---@field range string
---@field source string where the project says so
---@field strict? boolean npm refuses to work otherwise

---@param value any
---@return table
local function fields(value)
  return type(value) == "table" and value or {}
end

---What `engines`, `devEngines` and `packageManager` ask of each tool.
---@param manifest table
---@param wish fun(tool: any, range: any, source: string, strict: boolean?)
---@return string? manager the one that packageManager names
---@return string? version
local function read_manifest(manifest, wish)
  local manager, pinned = tostring(manifest.packageManager):match("^(%l+)@(%d+%.%d+%.%d+)")
  if manager then
    -- Within a major version, lock files and commands stay the same.
    wish(manager, pinned:match("%d+"), ("packageManager (%s)"):format(pinned))
  end
  for _, tool in ipairs(TOOLS) do
    if tool == "node" or (manager or tool) == tool then
      wish(tool, fields(manifest.engines)[tool], "engines")
    end
  end
  for _, field in ipairs({ "runtime", "packageManager" }) do
    local entry = fields(fields(manifest.devEngines)[field])
    -- A list of several names alternatives, which are not judged.
    entry = #entry == 1 and fields(entry[1]) or entry
    if entry.onFail ~= "ignore" and entry.onFail ~= "download" then
      wish(entry.name, entry.version or "*", "devEngines", entry.onFail ~= "warn")
    end
  end
  return manager, pinned
end

---A name that moves, such as `lts/*` or `node`, asks for no version in particular.
---@param probe pinsh.Probe
---@param wish fun(tool: any, range: any, source: string)
local function read_version_files(probe, wish)
  local function wish_node(word, file)
    wish("node", word:match("^v?(%d.*)") or LTS_NAMES[word:lower():match("^lts/(.*)")], file)
  end
  for _, name in ipairs({ ".nvmrc", ".node-version" }) do
    local text, file = project.read(probe, name)
    wish_node(text:gsub("#[^\n]*", ""):match("%S+") or "", file)
  end
  local text, file = project.read(probe, ".tool-versions")
  for tool, word in ("\n" .. text):gmatch("\n[ \t]*(%l+)[ \t]+([^%s#]+)") do
    if tool == "nodejs" or tool == "node" then
      wish_node(word, file)
    else
      wish(tool, word:match("^%d+"), file)
    end
  end
end

---The version of a tool that runs in the project.
---@param probe pinsh.Probe
---@param tool string
---@param pinned? string its version in packageManager
---@return { version: string?, missing: boolean? }
local function find_version(probe, tool, pinned)
  local shim = probe.shim(tool)
  if shim then
    return { version = shim == "Corepack" and pinned or nil }
  end
  local ran = probe.read({ tool, "--version" })
  local version = ran.exitCode == 0 and ran.stdout:match("%d+%.%d+%.%d+") or nil
  local switches = tool == "pnpm" and version and tonumber(version:match("%d+")) >= FIRST_PNPM_THAT_SWITCHES
    or tool == "yarn" and version and project.read(probe, ".yarnrc.yml"):find("yarnPath:")
  return { version = switches and pinned or version, missing = not ran.found }
end

---A version of Node to install: the one that is named, or the newest line with long-term support in the range.
---@param probe pinsh.Probe
---@param range string
---@return string
local function node_for(probe, range)
  if range:find("^%d[%d.]*$") then
    return range
  end
  for _, major in ipairs(MAJORS_TO_OFFER) do
    if probe.satisfies(major .. ".999.0", range) then
      return tostring(major)
    end
  end
  return range:match("%d[%d.]*%f[^%d]") or "lts"
end

---@param probe pinsh.Probe
---@return string
local function install_command(probe, tool, range, pinned)
  if tool == "yarn" and pinned and not pinned:find("^1%.") then
    return "corepack enable yarn"
  elseif tool == "node" and probe.which("fnm") then
    return "fnm use --install-if-missing " .. node_for(probe, range)
  elseif tool == "node" and (probe.env("NVM_DIR") or probe.which("nvm")) then
    local version = node_for(probe, range)
    return ("nvm install %s; nvm use %s"):format(version, version)
  elseif tool == "node" and probe.platform() == "windows" then
    return "winget install --exact --id OpenJS.NodeJS." .. node_for(probe, range):match("%w+")
  end
  local version = tool == "node" and node_for(probe, range) or pinned or range
  return npm.install_globally(probe, probe.quote(tool .. "@" .. version))
end

---The part of a failure that complains of this tool's version. npm only warns of `engines` unless it is told to be
---strict, so its warning explains nothing beside another error.
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param tool string
---@param range string the one that is not met
---@return string?
local function tie(probe, failure, tool, range)
  local without_warnings = Failure.new(("\n" .. failure.text):gsub("\nnpm [Ww][Aa][Rr][Nn] [^\n]*", ""))
  if without_warnings:has("err", "fail") then
    failure = without_warnings
  end
  if tool == "node" then
    -- If the output says which Node it needs, the project's own must be one of those.
    local needed = failure:match("[Rr]equired: {[^}]*node[\"']?: ?[\"']([^\"']+)", 'Expected version "([^"]+)"')
    local offered = (node_for(probe, range) .. ".999.0"):match("^%d+%.%d+%.%d+")
    local would_cure = not needed or needed == range or offered and probe.satisfies(offered, needed)
    return would_cure and failure:has(table.unpack(SIGNS.node)) or nil
  end
  return failure:match("[Rr]equired: {[^}]*%f[%w]" .. tool .. "%f[%W]", "Your " .. tool .. " version is incompatible")
    or failure:has(tool) and failure:has(table.unpack(SIGNS.manager))
end

---@param probe pinsh.Probe
---@param tool string
---@param found { version: string?, missing: boolean? }
---@param wish Wish
---@return pinsh.Verdict
---@return pinsh.Text
local function judge(probe, tool, found, wish)
  local items = { tool, found.version or "", wish.source, wish.range }
  local function say(en, zh)
    return { en = en, zh = zh, table.unpack(items) }
  end
  local is_range = probe.satisfies("0.0.0", wish.range) ~= nil
  if tool ~= "node" and wish.source == "engines" and (found.missing or not is_range) then
    return "ok", {} -- it binds only those who use that manager, and a word such as "use-pnpm" sends them away
  elseif not is_range then
    return "undiagnosed",
      say("{3} asks for {1} {4}, which is not a range.", "{3} 要求 {1} {4}，但这不是有效的版本范围。")
  elseif found.missing then
    return "warn", say("{3} asks for {1} {4}, and none is on PATH.", "{3} 要求 {1} {4}，但 PATH 中没有它。")
  elseif not found.version then
    return "undiagnosed",
      say(
        "{3} asks for {1} {4}, whose version could not be asked.",
        "{3} 要求 {1} {4}，但无法询问它的版本。"
      )
  elseif probe.satisfies(found.version, wish.range) then
    return "ok", say("{1} {2} meets {3}.", "{1} {2} 符合 {3}。")
  end
  return wish.strict and "fail" or "warn",
    say("{1} is {2}, but {3} asks for {4}.", "{1} 是 {2}，但 {3} 要求 {4}。")
end

---@type pinsh.Check
return {
  id = "E.7",
  level = "medium",
  title = { en = "Node and the package manager suit the project", zh = "Node 和包管理器符合项目要求" },
  about = {
    en = "Compares node, npm, pnpm and yarn with engines, devEngines and packageManager in the nearest \z
      package.json, and with .nvmrc, .node-version and .tool-versions, up to the top of the repository.",
    zh = "将 node、npm、pnpm 和 yarn 与最近的 package.json 中的 engines、devEngines、packageManager，\z
      以及 .nvmrc、.node-version 和 .tool-versions 比较，向上查到仓库顶层。",
  },
  quick = true,
  symptoms = {
    "EBADENGINE",
    "code EBADDEVENGINES",
    "ERR_PNPM_UNSUPPORTED_ENGINE",
    "ERR_PNPM_BAD_PM_VERSION",
    'The engine "node" is incompatible with this module',
    "This project is configured to use",
    [[This project's package.json defines "packageManager"]],
  },
  clues = { "Node.js v", table.unpack(SIGNS.node) },
  run = function(probe)
    local failure = Failure.read(probe)
    local source, unread = probe.read_file(project.find(probe, "package.json") or "package.json")
    local manifest, problem = probe.json(source or "{}")
    if problem or not source and unread ~= "ENOENT" then
      local detail = {
        en = "package.json cannot be read (see E.9): {1}.",
        zh = "无法读取 package.json（见 E.9）：{1}。",
        problem or unread,
      }
      return { verdict = "undiagnosed", detail = detail }
    end

    local wishes = { node = {}, npm = {}, pnpm = {}, yarn = {} } ---@type table<string, Wish[]>
    local function wish(tool, range, where, strict)
      if wishes[tool] and type(range) == "string" then
        table.insert(wishes[tool], { range = range:sub(1, 1000), source = where, strict = strict })
      end
    end
    read_version_files(probe, wish)
    local manager, pinned = read_manifest(fields(manifest), wish)
    local versions = probe.map(TOOLS, function(tool)
      return wishes[tool][1] and find_version(probe, tool, tool == manager and pinned or nil) or {}
    end)

    local said, commands = { fail = {}, warn = {}, undiagnosed = {}, ok = {} }, {}
    local explains
    for index, tool in ipairs(TOOLS) do
      local command
      for _, each in ipairs(wishes[tool]) do
        local verdict, sentence = judge(probe, tool, versions[index], each)
        if sentence.en then
          table.insert(said[verdict], sentence)
        end
        if (verdict == "warn" or verdict == "fail") and not explains then
          explains = tie(probe, failure, tool, each.range)
          if explains or not command then
            command = install_command(probe, tool, each.range, tool == manager and pinned or nil)
          end
          commands = explains and {} or commands
        end
      end
      commands[#commands + 1] = command
    end
    for _, verdict in ipairs({ "fail", "warn", "undiagnosed", "ok" }) do
      if said[verdict][1] then
        local fix = commands[1] and { command = table.concat(commands, "; ") }
        return {
          verdict = verdict,
          detail = { said.fail, said.warn, said.undiagnosed, said.ok },
          explains = explains,
          fix = fix,
        }
      end
    end
    local nothing = {
      en = "The workspace asks for no version of Node, npm, pnpm or yarn.",
      zh = "工作区没有指定 Node、npm、pnpm 或 yarn 的版本。",
    }
    return { verdict = "ok", detail = nothing }
  end,
}
