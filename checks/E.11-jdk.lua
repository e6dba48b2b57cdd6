local Failure = require("helpers.failure")
local commands = require("helpers.commands")
local faults = require("helpers.faults")
local paths = require("helpers.paths")
local project = require("helpers.project")

local BAD_HOME = {
  "JAVA_HOME environment variable is not defined correctly",
  "JAVA_HOME is not defined correctly",
  "JAVA_HOME is set to an invalid directory",
  "JAVA_HOME is not set and no 'java' command",
}
local NO_COMPILER = "No compiler is provided in this environment"
local DEFAULT_RELEASE = 21
local CLASS_VERSION_OFFSET = 44 -- the class files of Java 21 have version 65

---@param probe pinsh.Probe
---@param home string
---@param program string
---@return boolean
local function has_program(probe, home, program)
  return probe.exists(home .. "/bin/" .. program .. (probe.platform() == "windows" and ".exe" or ""))
end

---@param probe pinsh.Probe
---@param detail pinsh.Text
---@param explains? string
---@param release? integer
---@return helpers.Fault
local function needs_install(probe, detail, explains, release)
  local package = {
    name = "jdk",
    winget = ("EclipseAdoptium.Temurin.%d.JDK"):format(release or DEFAULT_RELEASE),
    apt = release and ("openjdk-%d-jdk"):format(release) or "default-jdk",
    dnf = ("java-%s-openjdk-devel"):format(release or "latest"),
  }
  return { detail = detail, explains = explains, command = commands.install(probe, package), needsAdmin = true }
end

---Points JAVA_HOME at the JDK that is on PATH, or else installs one.
---@param probe pinsh.Probe
---@param detail pinsh.Text
---@param explains? string
---@return helpers.Fault
local function needs_jdk(probe, detail, explains)
  local javac = probe.which("javac")
  local home = javac and paths.parent(paths.parent(probe.stat(javac).path) or "")
  if not home then
    return needs_install(probe, detail, explains)
  elseif not probe.exists(home .. "/release") then -- a launcher, such as Oracle's javapath
    return { detail = detail, explains = explains, command = commands.unset(probe, { "JAVA_HOME" }) }
  end
  local command = commands.set_variable(probe, "JAVA_HOME", probe.quote(home))
  return { detail = detail, explains = explains, command = command }
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
local function judge_home(probe, failure)
  local home, explains = probe.env("JAVA_HOME"), failure:has(table.unpack(BAD_HOME))
  local is_needed = project.find(probe, "pom.xml", "build.gradle", "build.gradle.kts")
  if home and (explains or is_needed) and not has_program(probe, home, "java") then
    return needs_jdk(
      probe,
      { en = "JAVA_HOME is {1}, which has no bin/java.", zh = "JAVA_HOME 是 {1}，但其中没有 bin/java。", home },
      explains
    )
  end
  explains = explains or failure:has(NO_COMPILER)
  for _, name in ipairs(failure:missing_commands()) do
    explains = explains or (name == "java" or name == "javac") and not probe.which(name) and name or nil
  end
  if home and (is_needed or failure:has(NO_COMPILER)) and not has_program(probe, home, "javac") then
    local detail = {
      en = "JAVA_HOME is {1}, a runtime without a compiler.",
      zh = "JAVA_HOME 是 {1}，它只是运行时，没有编译器。",
      home,
    }
    return needs_jdk(probe, detail, failure:has(NO_COMPILER))
  elseif not home and (explains or is_needed) and not probe.which("javac") then
    local detail =
      { en = "JAVA_HOME is not set, and no JDK is on PATH.", zh = "未设置 JAVA_HOME，PATH 中也没有 JDK。" }
    return needs_install(probe, detail, explains)
  end
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
local function judge_release(probe, failure)
  local release = failure:match("release version (%d%d?) not supported", "invalid %a+ release: (%d%d?)%f[%D]")
  local class = failure:match("%(class file version (%d%d%d?)%.")
  local wanted = math.tointeger(tonumber(release) or class and tonumber(class) - CLASS_VERSION_OFFSET)
  local java, home = wanted and probe.which("java"), probe.env("JAVA_HOME")
  local of_home = home and probe.stat(home)
  -- Only the java on PATH can be asked, and builds prefer JAVA_HOME's.
  if not java or of_home and probe.stat(java).path:sub(1, #of_home.path) ~= of_home.path then
    return nil
  end
  local said = probe.read({ "java", "-XX:-UsePerfData", "-version" }).stderr
  local version = tonumber(said:match('version "1%.(%d+)') or said:match('version "(%d+)'))
  if version and version < wanted then
    local detail =
      { en = "Java is {1}, and this needs {2}.", zh = "Java 版本为 {1}，而这里需要 {2}。", version, wanted }
    return needs_install(probe, detail, release or class, wanted)
  end
end

---@type pinsh.Check
return {
  id = "E.11",
  level = "medium",
  title = { en = "A Java project has its JDK", zh = "Java 项目有可用的 JDK" },
  about = {
    en = "Where the project has a Maven or Gradle file, looks for java and javac in JAVA_HOME, or else on PATH. For a \z
      failure, it also compares Java's version with the one that is named.",
    zh = "项目中有 Maven 或 Gradle 文件时，在 JAVA_HOME（未设置时在 PATH）中查找 java 和 javac。解释故障时还会比较 Java 的版本与其中提到的版本。",
  },
  quick = true,
  symptoms = { NO_COMPILER, "UnsupportedClassVersionError", "invalid target release", table.unpack(BAD_HOME) },
  clues = { "release version", "invalid source release", table.unpack(Failure.NOT_FOUND_CLUES) },
  run = function(probe)
    local fine = { en = "No JDK that the project needs is missing.", zh = "项目需要的 JDK 没有缺失。" }
    return faults.first({ judge_release, judge_home }, probe, Failure.read(probe)) or { verdict = "ok", detail = fine }
  end,
}
