local MOST_READS, MOST_SHOWN, MOST_IN_COMMAND = 200, 5, 20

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
---@param names string[]
---@return string
local function convert_command(probe, names)
  local words = {}
  for index = 1, math.min(#names, MOST_IN_COMMAND) do
    words[index] = probe.quote(probe.workspace() .. "/" .. names[index])
  end
  if probe.platform() == "windows" then
    return CONVERT_ON_WINDOWS:format(table.concat(words, ", "))
  end
  return [[sed -i 's/\r$//' ]] .. table.concat(words, " ")
end

---@type pinsh.Check
return {
  id = "E.8",
  level = "medium",
  title = { en = "No shell script has CRLF line ends", zh = "没有 shell 脚本使用 CRLF 换行" },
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
  symptoms = {
    [[\r': command not found]],
    [[sh\r': No such file or directory]],
    [[sh\r’: No such file or directory]],
    [[$'do\r']],
    [[$'in\r']],
    [[$'{\r']],
    "^M: bad interpreter",
    "cannot execute: required file not found",
    "set: -: invalid option",
    "set: pipefail: invalid option name",
  },
  run = function(probe, options)
    local crlf, unsure, cut
    if probe.exists(".git") then
      crlf, unsure = ask_git(probe, options.patterns)
    end
    if not crlf then
      crlf = {}
      unsure, cut = probe.glob("{" .. table.concat(options.patterns, ",") .. ",}")
    end
    local complete = read_files(probe, unsure, crlf) and not cut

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
        fix = {
          command = convert_command(probe, crlf),
          note = {
            en = "It converts up to {1}. The line `*.sh text eol=lf` in .gitattributes keeps them so.",
            zh = "一次最多转换 {1} 个。在 .gitattributes 中加入 `*.sh text eol=lf` 可保持 LF。",
            MOST_IN_COMMAND,
          },
        },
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
