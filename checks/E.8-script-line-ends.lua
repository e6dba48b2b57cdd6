local Failure = require("helpers.failure")
local paths = require("helpers.paths")
local project = require("helpers.project")

local MOST_READS, MOST_SHOWN, MOST_IN_COMMAND = 200, 5, 20
local SCRIPT_ENDINGS = { sh = true, bash = true, py = true, js = true, mjs = true, cjs = true, rb = true, pl = true }

-- Bytes pass through Latin-1 unchanged, whatever the script's own encoding is.
local CONVERT_ON_WINDOWS = '$latin = [Text.Encoding]::GetEncoding(28591); %s | ForEach-Object { \z
  $text = $latin.GetString([IO.File]::ReadAllBytes($_)); \z
  [IO.File]::WriteAllBytes($_, $latin.GetBytes($text.Replace("`r`n", "`n"))) }'

---@param name string
---@return boolean
local function is_script_by_name(name)
  name = name:lower()
  return (name:find("%.sh$") or name:find("%.bash$") or name:find("%.husky/[%l-]+$")) ~= nil
end

---git knows the line ends of any number of files at once, and leaves out what the project ignores.
---@param probe pinsh.Probe
---@param patterns string[]
---@return string[]? crlf the scripts that have CRLF; nil if git cannot tell
---@return string[] unsure files that have it, and may be scripts
local function ask_git(probe, patterns)
  local argv = { "git", "ls-files", "-z", "--eol", "--cached", "--others", "--exclude-standard", "--" }
  for _, pattern in ipairs(patterns) do
    table.insert(argv, ":(glob)" .. pattern)
  end
  table.insert(argv, ":(glob,exclude)**/node_modules/**")
  local listed, crlf, unsure = probe.read(argv), {}, {}
  for ends, name in listed.stdout:gmatch("w/(%S*)[^\t]*\t([^\0]*)") do
    if ends == "crlf" or ends == "mixed" then
      table.insert(is_script_by_name(name) and crlf or unsure, name)
    end
  end
  return listed.exitCode == 0 and crlf or nil, unsure
end

---Adds to `crlf` those of the files that are scripts and have CRLF.
---@param probe pinsh.Probe
---@param names string[]
---@param crlf string[]
---@return boolean complete every script among them was read
local function read_files(probe, names, crlf)
  local reads, complete = 0, true
  for _, name in ipairs(names) do
    if is_script_by_name(name) or not name:find("%.[^/]*$") then
      reads = reads + 1
      if reads > MOST_READS then
        return false
      end
      local text, problem = probe.read_file(name)
      if text and text:find("\r\n", 1, true) and (is_script_by_name(name) or text:find("^#![^\n]*sh%f[%s]")) then
        table.insert(crlf, name)
      elseif is_script_by_name(name) and problem and problem ~= "ENOENT" and problem ~= "EISDIR" then
        complete = false
      end
    end
  end
  return complete
end

---@param probe pinsh.Probe
---@param patterns string[]
---@return string[] crlf
---@return boolean complete
local function find_crlf(probe, patterns)
  local crlf, unsure, cut
  if probe.exists(".git") then
    crlf, unsure = ask_git(probe, patterns)
  end
  if not crlf then
    crlf = {}
    unsure, cut = probe.glob("{" .. table.concat(patterns, ",") .. ",}")
  end
  return crlf, read_files(probe, unsure, crlf) and not cut
end

-- How a shell's complaint about a script goes on, when a CR is the cause.
local SIGNS = {
  "\r",
  "\\r",
  "%^M",
  "[Ss]yntax error",
  "[Ii]llegal option",
  "invalid option",
  "^[%a ]*%d+: : not found",
}
local UNSTARTABLE = { "^not found", "^cannot execute: required file", "^No such file", "bad interpreter" }

---@param text string
---@param patterns string[]
---@return boolean
local function has_any(text, patterns)
  for _, pattern in ipairs(patterns) do
    if text:find(pattern) then
      return true
    end
  end
  return false
end

---The script that a line of the failure complains of, as in `sh: 1: ./a.sh: not found`, if CRLF makes it fail so.
---@param probe pinsh.Probe
---@param line string
---@return string? file
---@return string? name as the line has it
local function script_in_line(probe, line)
  local rest = line:gsub("^[%w/.-]*sh: line %d+: (%S*/)", "%1"):gsub("^[%w/.-]*sh: %d+: (%S*/)", "%1")
  rest = rest:gsub("^[%w/-]*sh: (%S*/)", "%1")
  local name, complaint = rest:match("^(%a?:?[^:]+): (.*)")
  local is_unstartable = name and has_any(complaint, UNSTARTABLE)
  local file = (is_unstartable or name and has_any(complaint, SIGNS)) and paths.in_workspace(probe, name)
  local text = file and probe.read_file(file) or ""
  local is_shell = file and (is_script_by_name(file) or text:find("^#![^\n]*sh%f[%s]"))
  if
    text:find("^#![^\n]*\r\n") and is_unstartable or is_shell and not is_unstartable and text:find("\r\n", 1, true)
  then
    return file or nil, name
  end
end

---env names only the interpreter, with its CR, so every script that starts so is meant.
---@param probe pinsh.Probe
---@param interpreter string
---@param patterns string[]
---@return string[]
local function scripts_of(probe, interpreter, patterns)
  local names, found = probe.glob("{*," .. table.concat(patterns, ",") .. "}"), {}
  for index = 1, math.min(#names, MOST_READS) do
    local ending = names[index]:match("%.(%w+)$")
    local text = (not ending or SCRIPT_ENDINGS[ending]) and probe.read_file(names[index]) or ""
    if text:match("^#![^\n]*env +([%w._-]+)\r\n") == interpreter then
      table.insert(found, names[index])
    end
  end
  return found
end

---@param probe pinsh.Probe
---@param patterns string[]
---@return string[] crlf the scripts that the failure is about
---@return string? explains
local function failed_scripts(probe, patterns)
  local failure = Failure.read(probe)
  local said, interpreter = failure:match("(env: [^%w\n]*([%w._-]+)\\r)")
  if interpreter then
    return scripts_of(probe, interpreter, patterns), said
  end
  for line in failure.text:gmatch("[^\n]+") do
    local file, name = script_in_line(probe, line)
    if file then
      return { file }, name
    end
  end
  return {}
end

---Whether git would put the CRs back at the next checkout.
---@param probe pinsh.Probe
---@return boolean
local function git_converts(probe)
  return project.find(probe, ".git") ~= nil
    and probe.read({ "git", "config", "--type=bool", "--get", "core.autocrlf" }).stdout:find("^true") ~= nil
end

---@param probe pinsh.Probe
---@param names string[]
---@return pinsh.Advice
local function advice(probe, names)
  local words, rules, on_windows = {}, {}, probe.platform() == "windows"
  for index = 1, math.min(#names, MOST_IN_COMMAND) do
    words[index] = probe.quote(probe.workspace() .. "/" .. names[index])
    -- In a pattern, `?` stands for any byte that would need an escape.
    rules[index] = probe.quote("/" .. names[index]:gsub("[^%w/._-]", "?") .. " text eol=lf")
  end
  local command = on_windows and CONVERT_ON_WINDOWS:format(table.concat(words, ", "))
    or [[sed -i 's/\r$//' ]] .. table.concat(words, " ")
  local notes = {
    #names > MOST_IN_COMMAND and { en = "It converts the first {1}.", zh = "只转换前 {1} 个。", MOST_IN_COMMAND }
      or {},
  }
  if git_converts(probe) then
    local attributes = probe.quote(probe.workspace() .. "/.gitattributes")
    command = command
      .. (
        on_windows
          and ("; [IO.File]::AppendAllText(%s, (('', %s, '') -join \"`n\"))"):format(
            attributes,
            table.concat(rules, ", ")
          )
        or ("; printf '%%s\\n' '' %s >>%s"):format(table.concat(rules, " "), attributes)
      )
    notes[2] = {
      en = "git's core.autocrlf would bring CRLF back, so it also adds the files to .gitattributes.",
      zh = "git 的 core.autocrlf 会再次加上 CRLF，所以此命令还会把这些文件写入 .gitattributes。",
    }
  end
  return { command = command, note = notes }
end

---@type pinsh.Check
return {
  id = "E.8",
  level = "medium",
  title = { en = "Scripts have LF line ends", zh = "脚本都使用 LF 换行" },
  about = {
    en = "Looks at the line ends of the workspace's shell scripts. bash takes a CR for part of the last word of \z
      each line, and git's core.autocrlf puts one there on checkout.",
    zh = "检查工作区中 shell 脚本的换行符。bash 会把 CR 当作每行最后一个词的一部分，而 git 的 core.autocrlf 会在检出时加上它。",
  },
  options = {
    patterns = {
      "**/*.sh",
      "**/*.bash",
      ".husky/*",
      ".githooks/*",
      "bin/*",
      "script/*",
      "scripts/*",
      "gradlew",
      "mvnw",
      "configure",
    },
  },
  quick = true,
  symptoms = {
    [[\r': command not found]],
    [[\r': No such file or directory]],
    [[$'do\r']],
    [[$'in\r']],
    [[$'{\r']],
    "^M: bad interpreter",
    "cannot execute: required file not found",
    "set: -: invalid option",
    "set: pipefail: invalid option name",
  },
  clues = {
    ": not found",
    ": Syntax error: ",
    "syntax error: unexpected end of file",
    "Illegal option",
    "bad interpreter",
  },
  run = function(probe, options)
    local complete, crlf, explains = true, failed_scripts(probe, options.patterns)
    if #crlf == 0 then
      explains, crlf, complete = nil, find_crlf(probe, options.patterns)
    end

    if #crlf > 0 then
      table.sort(crlf)
      local shown = table.concat(crlf, ", ", 1, math.min(#crlf, MOST_SHOWN))
      local more = #crlf > MOST_SHOWN and { en = " and {1} more", zh = " 及另外 {1} 个", #crlf - MOST_SHOWN } or ""
      return {
        verdict = "warn",
        detail = {
          en = "These scripts have CRLF line ends: {1}{2}.",
          zh = "这些脚本使用 CRLF 换行：{1}{2}。",
          shown,
          more,
        },
        explains = explains,
        fix = advice(probe, crlf),
      }
    elseif not complete then
      local partial = {
        en = "Not every script could be read; those that were have LF.",
        zh = "未能读取全部脚本；已读取的都使用 LF。",
      }
      return { verdict = "undiagnosed", detail = partial }
    end
    return {
      verdict = "ok",
      detail = { en = "No script with CRLF was found.", zh = "没有发现使用 CRLF 的脚本。" },
    }
  end,
}
