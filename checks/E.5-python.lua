local names = { "python", "python3", "py" }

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
  title = { en = "No Python command is a stub or broken", zh = "没有占位或损坏的 Python 命令" },
  about = {
    en = "Asks python, python3 and py for their version. The Microsoft Store's stub is on PATH but fails or says \z
      nothing.",
    zh = "询问 python、python3 和 py 的版本。Microsoft Store 的占位程序在 PATH 中，但会失败或没有输出。",
  },
  symptoms = {
    "Python was not found; run without arguments to install",
  },
  run = function(probe)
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
