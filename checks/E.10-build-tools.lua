local Failure = require("helpers.failure")
local commands = require("helpers.commands")
local faults = require("helpers.faults")
local project = require("helpers.project")

local COMPILERS =
  { cc = true, gcc = true, ["g++"] = true, ["c++"] = true, make = true, ["x86_64-linux-gnu-gcc"] = true }
local MISSING_PROGRAM = {
  "Error: not found: (make)",
  "make[%[%]%d]*: ([%w_+-]+): No such file",
  "make[%[%]%d]*: ([%w_+-]+): Command not found",
  "linker `([%w_+-]+)` not found",
  "command '([%w_+-]+)' failed: No such file",
}
local NO_VISUAL_STUDIO = {
  "Could not find any Visual Studio installation",
  "Microsoft Visual C++ 14.0 or greater is required",
  "linker `link.exe` not found",
}
local NO_DAEMON =
  { "Cannot connect to the Docker daemon", "failed to connect to the docker API", "error during connect:" }

local INSTALL_BUILD_TOOLS = "winget install --exact --id Microsoft.VisualStudio.2022.BuildTools --override \z
  '--passive --wait --add Microsoft.VisualStudio.Workload.VCTools --includeRecommended'"

---@param probe pinsh.Probe
---@return boolean found the C++ tools, in a folder that Visual Studio's installer offers
local function has_visual_cpp(probe)
  for _, variable in ipairs({ "ProgramFiles", "ProgramFiles(x86)" }) do
    for _, year in ipairs({ "18", "2022", "2019", "2017" }) do
      local top = ("%s\\Microsoft Visual Studio\\%s\\"):format(probe.env(variable) or "C:\\Program Files", year)
      if probe.exists(top) then
        for _, edition in ipairs({ "BuildTools", "Community", "Professional", "Enterprise" }) do
          if probe.exists(top .. edition .. "\\VC\\Tools\\MSVC") then
            return true
          end
        end
      end
    end
  end
  return probe.which("cl") ~= nil
end

---Visual Studio can lie anywhere, and Rust can use another linker, so only a failure shows that it is missing.
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
local function judge_visual_studio(probe, failure)
  local explains = probe.platform() == "windows" and failure:has(table.unpack(NO_VISUAL_STUDIO))
  if explains and not has_visual_cpp(probe) then
    return {
      detail = {
        en = "Visual Studio's C++ tools are not installed, and native code needs them.",
        zh = "没有安装 Visual Studio 的 C++ 工具，而编译本机代码需要它们。",
      },
      explains = explains,
      command = INSTALL_BUILD_TOOLS,
      needsAdmin = true,
    }
  end
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
local function judge_compiler(probe, failure)
  if probe.platform() == "windows" then
    return nil
  end
  local named, not_found = failure:all(MISSING_PROGRAM), failure:missing_commands()
  table.move(not_found, 1, #not_found, #named + 1, named)
  local needed = project.find(probe, "binding.gyp") and { "make", "g++" }
    or project.find(probe, "Cargo.toml") and { "cc" }
    or {}
  for _, names in ipairs({ named, needed }) do
    for _, name in ipairs(names) do
      if COMPILERS[name] and not probe.which(name) then
        return {
          detail = {
            en = "{1} is not on PATH, and native code needs it.",
            zh = "PATH 中没有 {1}，而编译本机代码需要它。",
            name,
          },
          explains = names == named and name,
          command = commands.install(probe, { name = name, apt = "build-essential", dnf = "gcc-c++ make" }),
          needsAdmin = true,
        }
      end
    end
  end
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
local function judge_docker(probe, failure)
  if not failure:has(table.unpack(NO_DAEMON)) then
    return nil
  end
  local stopped = { en = "Docker's daemon is not running.", zh = "Docker 的守护进程没有运行。" }
  local pipe, socket = failure:has("pipe/docker"), failure:match("unix://(/[^%s;]*[^%s;.])")
  if pipe and probe.platform() == "windows" then
    local listed = probe.read({ "tasklist", "/NH", "/FI", "IMAGENAME eq com.docker.backend.exe" })
    local app = (probe.env("ProgramFiles") or "C:\\Program Files") .. "\\Docker\\Docker\\Docker Desktop.exe"
    local is_stopped = listed.exitCode == 0 and not listed.stdout:find("com.docker", 1, true)
    return is_stopped and { detail = stopped, explains = pipe, command = "Start-Process " .. probe.quote(app) } or nil
  elseif socket and not probe.stat(socket) then
    local is_own, chosen = socket:find("^/run/user/"), probe.env("DOCKER_HOST") and not socket:find("/run/")
    return {
      detail = { stopped, { en = "There is no socket at {1}.", zh = "{1} 处没有套接字。", socket } },
      explains = socket,
      command = is_own and "systemctl --user start docker" or "sudo systemctl start docker",
      needsAdmin = not is_own,
      note = chosen and {
        en = "DOCKER_HOST chose that socket; unset it if it is stale.",
        zh = "该套接字由 DOCKER_HOST 指定；如果它已过时，请删除该变量。",
      } or nil,
    }
  end
end

---@type pinsh.Check
return {
  id = "E.10",
  level = "medium",
  title = { en = "The tools that build the project are there", zh = "构建项目所需的工具齐全" },
  about = {
    en = "Looks for make and a compiler where the project has binding.gyp or Cargo.toml. For a failure, it also looks \z
      for Visual Studio's C++ tools and for Docker's daemon.",
    zh = "项目中有 binding.gyp 或 Cargo.toml 时查找 make 和编译器。解释故障时还会查找 Visual Studio 的 C++ 工具和 Docker 的守护进程。",
  },
  quick = true,
  symptoms = {
    "Error: not found: make",
    "linker `cc` not found",
    NO_DAEMON[1],
    NO_DAEMON[2],
    table.unpack(NO_VISUAL_STUDIO),
  },
  clues = {
    NO_DAEMON[3],
    "cc: No such file or directory",
    "++: No such file or directory",
    "cc' failed: No such file",
    table.unpack(Failure.NOT_FOUND_CLUES),
  },
  run = function(probe)
    local fine = { en = "No build tool is known to be missing.", zh = "没有发现缺失的构建工具。" }
    return faults.first({ judge_visual_studio, judge_docker, judge_compiler }, probe, Failure.read(probe))
      or { verdict = "ok", detail = fine }
  end,
}
