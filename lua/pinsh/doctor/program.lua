-- How an allowed program is started, so that it only reads: no shell, no cache, no log, no download.
local allowlist = require("pinsh.doctor.probe.allowlist")
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local search_path = require("pinsh.doctor.search_path")
local system = require("pinsh.core.system")
local uv = require("luv")

local program = {}

local WINDOWS = system.platform == "win32"
local NETWORK_SECONDS = 8
local LARGEST_SHIM = 16 << 10

local QUIET_ENV = {
  COREPACK_ENABLE_NETWORK = "0",
  GIT_OPTIONAL_LOCKS = "0",
  NODE_COMPILE_CACHE = false,
  NODE_DISABLE_COMPILE_CACHE = "1",
  NoDefaultCurrentDirectoryInExePath = "1",
  PYTHONDONTWRITEBYTECODE = "1",
  PYTHON_MANAGER_AUTOMATIC_INSTALL = "false",
  SSLKEYLOGFILE = false,
}

---Further arguments, by program.
local QUIET_ARGUMENTS = {
  npm = {
    "--cache=" .. (WINDOWS and [[\\.\nul]] or "/dev/null"),
    "--logs-max=0",
    "--timing=false",
    "--update-notifier=false",
    "--fetch-retries=0",
    "--fetch-timeout=" .. NETWORK_SECONDS * 1000,
  },
  pnpm = { "--config.manage-package-manager-versions=false" },
  curl = { "--max-time", tostring(NETWORK_SECONDS) },
}

---Corepack fills its cache the moment that one of its shims runs.
---@param file string
---@return boolean
local function is_corepack_shim(file)
  local real = uv.fs_realpath(file) or file
  return (real .. (fs.read(real, LARGEST_SHIM) or "")):find("corepack[/\\]dist") ~= nil
end

---Only cmd.exe can run a batch file. Each word reaches it in a variable, whose value it does not expand again.
---@param launch pinsh.RunOptions
local function through_cmd(launch)
  local words = {}
  for index, word in ipairs(launch.argv) do
    local name = "PINSH_WORD_" .. index
    launch.env[name] = '"' .. word:gsub('(\\*)"', '%1%1""'):gsub("\\*$", "%0%0", 1) .. '"'
    words[index] = "%" .. name .. "%"
  end
  local cmd = (env.get("SystemRoot") or [[C:\Windows]]) .. [[\System32\cmd.exe]]
  launch.argv = { cmd }
  launch.command_line = ('"%s" /d /q /v:off /s /c "%s"'):format(cmd, table.concat(words, " "))
end

---@param file string the program's absolute path
---@param argv string[]
---@return pinsh.RunOptions
function program.launch(file, argv)
  local name = allowlist.name(argv[1])
  if (name == "pnpm" or name == "npm") and is_corepack_shim(file) then
    errors.raise("E_PROBE_UNSAFE", "%s is a Corepack shim, which may download %s when it runs", file, name)
  end
  local launch = { argv = { file, table.unpack(argv, 2) }, env = env.with(QUIET_ENV) }
  table.move(QUIET_ARGUMENTS[name] or {}, 1, #(QUIET_ARGUMENTS[name] or {}), #argv + 1, launch.argv)
  -- A script finds its interpreter on PATH too, and must not find one in the workspace.
  for variable, value in pairs(launch.env) do
    if variable:upper() == "PATH" then
      launch.env[variable] = table.concat(search_path.folders(value), path.list_separator)
    end
  end
  if WINDOWS and (file:lower():find("%.cmd$") or file:lower():find("%.bat$")) then
    through_cmd(launch)
  end
  return launch
end

return program
