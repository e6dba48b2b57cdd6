local commands = require("helpers.commands")
local windows = require("helpers.windows")

local SETX_LIMIT = 1024
local EDIT = "rundll32 'sysdm.cpl,EditEnvironmentVariables'"
local STORES = {
  {
    key = [[HKLM\System\CurrentControlSet\Control\Session Manager\Environment]],
    name = { en = "The machine's PATH", zh = "系统 PATH" },
    needsAdmin = true,
  },
  { key = [[HKCU\Environment]], name = { en = "The user's PATH", zh = "用户 PATH" } },
}

---The command that stores the same text again, as the type in which Windows expands variables.
local function retype(probe, store)
  local key = probe.quote((store.key:gsub("\\", ":\\", 1)))
  local text = ("(Get-Item -LiteralPath %s).GetValue('Path', '', 'DoNotExpandEnvironmentNames')"):format(key)
  return ("New-ItemProperty -LiteralPath %s -Name Path -PropertyType ExpandString -Force -Value %s"):format(key, text)
end

---What is wrong with one of the two saved values.
---@param probe pinsh.Probe
---@return pinsh.Text? fault
---@return string? command
local function judge_value(probe, store)
  local saved = probe.registry(store.key, "Path")
  local text = saved and saved.value
  if not saved then
    return nil
  elseif saved.type ~= "REG_SZ" and saved.type ~= "REG_EXPAND_SZ" then
    return {
      en = "{1} is a {2}, which Windows ignores.",
      zh = "{1} 的类型是 {2}，Windows 会忽略它。",
      store.name,
      saved.type,
    },
      EDIT
  end
  ---@cast text string
  local variable = text:match("%%[^%%;\\]+%%")
  if variable and saved.type == "REG_SZ" then
    return {
      en = "{1} is saved as REG_SZ, so {2} in it is never expanded.",
      zh = "{1} 保存为 REG_SZ，其中的 {2} 不会展开。",
      store.name,
      variable,
    },
      retype(probe, store)
  elseif select(2, text:gsub('"', "")) % 2 == 1 then
    return {
      en = "{1} has a stray quote, which hides the folders after it.",
      zh = "{1} 中有多余的引号，其后的文件夹会失效。",
      store.name,
    },
      EDIT
  elseif utf8.len(text) == SETX_LIMIT and not probe.exists(text:match("[^;]*$")) then
    return {
      en = "{1} ends after exactly 1024 characters, where setx cuts it.",
      zh = "{1} 恰好在 1024 个字符处结束，这是 setx 截断的位置。",
      store.name,
    },
      EDIT
  end
end

---The saved folders that exist and that this process does not search.
---@param probe pinsh.Probe
---@param saved string[]
---@return string[]
local function lacking_folders(probe, saved)
  local known, lacking = {}, {}
  for entry in (probe.env("PATH") or ""):lower():gsub('"', ""):gsub("/", "\\"):gmatch("[^;]+") do
    known[entry:match("^(.*[^\\ ])") or ""] = true
  end
  for _, folder in ipairs(saved) do
    -- Looking at a network share would connect to it.
    if not known[folder:lower()] and (folder:find("^\\\\") or probe.exists(folder)) then
      table.insert(lacking, folder)
    end
    known[folder:lower()] = true
  end
  return lacking
end

---@type pinsh.Check
return {
  id = "B.3",
  level = "medium",
  windowsOnly = true,
  title = {
    en = "The saved PATH is sound, and this process has it",
    zh = "保存的 PATH 完好，且当前进程已获得它",
  },
  about = {
    en = "Reads the machine's and the user's PATH from the registry, and compares them with this process's. \z
      A program keeps the PATH that it started with, so it does not find a tool installed since.",
    zh = "从注册表读取系统和用户的 PATH，并与当前进程的比较。程序沿用启动时的 PATH，所以找不到之后安装的工具。",
  },
  run = function(probe)
    local detail, remedies, needs_admin = {}, {}, false
    local function add(fault, command, as_admin)
      table.insert(detail, fault)
      table.insert(remedies, command)
      needs_admin = needs_admin or as_admin == true
    end

    for _, store in ipairs(STORES) do
      local fault, command = judge_value(probe, store)
      if fault then
        add(fault, command, store.needsAdmin)
      end
    end
    local saved = probe.stored_path().folders
    if #detail == 0 and not (table.concat(saved, ";") .. ";"):lower():find("\\system32;") then
      add({ en = "The saved PATH lacks System32.", zh = "保存的 PATH 中没有 System32。" }, EDIT, true)
    end
    local lacking = lacking_folders(probe, saved)
    if #lacking > 0 then
      add({
        en = "This process lacks {1}, which a new terminal has.",
        zh = "当前进程的 PATH 中没有 {1}，而新终端中有。",
        table.concat(lacking, "; "),
      }, windows.extend_path(probe, lacking))
    end

    if #detail == 0 then
      local whole = {
        en = "This process has every saved folder that exists.",
        zh = "保存的 PATH 中存在的文件夹，当前进程都有。",
      }
      return { verdict = "ok", detail = whole }
    end
    local note = {
      en = "Then restart the agent's host from a new terminal. A new type counts from the next sign-in.",
      zh = "然后从新终端重启智能体的宿主。类型的更改在下次登录后生效。",
    }
    return {
      verdict = "warn",
      detail = detail,
      fix = { command = commands.join(remedies), needsAdmin = needs_admin, note = note },
    }
  end,
}
