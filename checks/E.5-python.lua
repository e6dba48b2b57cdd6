local Failure = require("helpers.failure")
local commands = require("helpers.commands")
local faults = require("helpers.faults")
local project = require("helpers.project")

local names = { "python", "python3", "py" }

local CODE_PAGES = [[HKLM\System\CurrentControlSet\Control\Nls\CodePage]]
local STORE_STUB = "Python was not found; run without arguments to install"

---Python's name for the encoding in which it opens a file when it is told none.
---@param probe pinsh.Probe
---@return string?
local function default_codec(probe)
  if probe.platform() == "windows" then
    local page = tostring((probe.registry(CODE_PAGES, "ACP") or {}).value)
    return page == "936" and "gbk" or page:find("^125%d$") and "charmap" or "cp" .. page
  end
  local locale = probe.env("LC_ALL") or probe.env("LC_CTYPE") or probe.env("LANG") or ""
  return locale:lower():match("%.([%w-]+)")
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
local function judge_encoding(probe, failure)
  local codec = failure:match("'([%w-]+)' codec can't %a%acode")
  if codec and codec ~= "utf-8" and codec == default_codec(probe) and probe.env("PYTHONUTF8") ~= "1" then
    return {
      detail = {
        en = "Python reads and writes text in this system's encoding ({1}), and not in UTF-8.",
        zh = "Python 按本系统的编码（{1}）读写文本，而不是 UTF-8。",
        codec,
      },
      explains = codec .. "' codec",
      command = commands.set_variable(probe, "PYTHONUTF8", "1"),
      note = {
        en = 'In code of your own, pass encoding="utf-8" to open() instead.',
        zh = '如果是你自己的代码，请改为给 open() 传入 encoding="utf-8"。',
      },
    }
  end
end

---The file by which a distribution keeps pip out of one of the Pythons on PATH.
---@param probe pinsh.Probe
---@return string?
local function management_marker(probe)
  for _, install in ipairs(probe.lookup("python3")) do
    local prefix, name = probe.stat(install.path).path:match("^(.*)/bin/(python3%.%d+)$")
    local marker = prefix and ("%s/lib/%s/EXTERNALLY-MANAGED"):format(prefix, name)
    if marker and probe.exists(marker) then
      return marker
    end
  end
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
local function judge_pip(probe, failure)
  local explains = not probe.env("VIRTUAL_ENV") and failure:has("externally-managed-environment")
  local marker = explains and management_marker(probe)
  if marker then
    local venv = project.find(probe, ".venv/bin/activate", "venv/bin/activate")
    return {
      detail = {
        en = "The system manages this Python's packages ({1}), and no virtual environment is active.",
        zh = "这个 Python 的软件包由系统管理（{1}），且没有激活虚拟环境。",
        marker,
      },
      explains = explains,
      command = venv and ". " .. probe.quote(venv) or "python3 -m venv .venv && . .venv/bin/activate",
    }
  end
end

---@param probe pinsh.Probe
---@return pinsh.Advice
local function advice(probe, broken, any_works)
  if probe.platform() ~= "windows" then
    return { command = "ls -l " .. probe.quote(probe.which(broken) or broken) }
  end
  return {
    command = any_works and "Start-Process 'ms-settings:advanced-apps'"
      or "winget install --exact --id Python.Python.3.13",
    note = {
      en = "Under App execution aliases in Settings, turn off python.exe and python3.exe.",
      zh = "在“设置”的“应用执行别名”中关闭 python.exe 和 python3.exe。",
    },
  }
end

---@type pinsh.Check
return {
  id = "E.5",
  level = "low",
  title = { en = "Every Python command works", zh = "Python 命令都能正常工作" },
  about = {
    en = "Asks python, python3 and py for their version. The Microsoft Store's stub is on PATH but fails or says \z
      nothing. For a failure, it also looks at the default encoding and at who manages pip's packages.",
    zh = "询问 python、python3 和 py 的版本。Microsoft Store 的占位程序在 PATH 中，但会失败或没有输出。解释故障时还会查看默认编码，以及 pip 的软件包由谁管理。",
  },
  quick = true,
  symptoms = { STORE_STUB, "externally-managed-environment", "'gbk' codec can't", "'charmap' codec can't" },
  clues = { "codec can't decode", "codec can't encode" },
  run = function(probe)
    local failure = Failure.read(probe)
    local explained = failure.given and faults.first({ judge_encoding, judge_pip }, probe, failure)
    if explained then
      return explained
    end

    local runs = probe.map(names, function(name)
      return probe.read({ name, "--version" })
    end)

    local broken, working, first = {}, {}, nil
    for index, run in ipairs(runs) do
      local name, said = names[index], run.stdout .. run.stderr
      if run.exitCode == 0 and said:find("%S") then
        working[#working + 1] =
          { en = "{1} runs ({2}).", zh = "{1} 可以运行（{2}）。", name, said:match("%d[%w.]*") or "?" }
      elseif run.found then
        first = first or { name = name, said = said }
        broken[#broken + 1] = {
          en = "{1} is a stub or broken: it gave no version (exit code {2}).",
          zh = "{1} 是占位程序或已损坏：没有给出版本（退出码 {2}）。",
          name,
          run.exitCode,
        }
      end
    end
    if first then
      return {
        verdict = "warn",
        detail = { broken, working },
        evidence = first.said,
        explains = failure:has(STORE_STUB),
        fix = advice(probe, first.name, #working > 0),
      }
    end
    return {
      verdict = "ok",
      detail = #working > 0 and working
        or { en = "No Python is on PATH; see E.2.", zh = "PATH 中没有 Python，见 E.2。" },
    }
  end,
}
