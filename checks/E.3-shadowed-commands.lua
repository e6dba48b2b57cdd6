local COMMANDS = { "npm", "pnpm", "dsh" }

---The `.cmd` in another folder that a script in npm's roaming folder hides from a new terminal.
---@param installs pinsh.Install[]
---@param roaming string in lower case
---@return pinsh.Install?
local function hidden_install(installs, roaming)
  local first = installs[1]
  if first and first.extension == ".ps1" and first.folder:lower() == roaming then
    for _, install in ipairs(installs) do
      if install.extension == ".cmd" and install.folder ~= first.folder then
        return install
      end
    end
  end
end

---@type pinsh.Check
return {
  id = "E.3",
  level = "low",
  windowsOnly = true,
  title = { en = "No stray script hides npm, pnpm or dsh", zh = "npm、pnpm 和 dsh 没有被其他脚本遮蔽" },
  about = {
    en = "Looks for a .ps1 in npm's roaming folder that comes before a .cmd of the same command in another folder. "
      .. "Files side by side in one folder are one install.",
    zh = "检查 npm 漫游文件夹中的 .ps1 是否排在另一个文件夹中同名命令的 .cmd 之前。同一文件夹中的几个文件算作一次安装。",
  },
  run = function(probe)
    local roaming = (probe.env("APPDATA") or ""):lower():gsub("/", "\\"):gsub("\\+$", "") .. "\\npm"
    local detail, example = {}, nil
    for _, name in ipairs(COMMANDS) do
      local installs = probe.lookup_saved(name)
      local hidden = hidden_install(installs, roaming)
      if hidden then
        example = example or name
        table.insert(detail, { en = "{1} hides {2}.", zh = "{1} 遮蔽了 {2}。", installs[1].path, hidden.path })
      end
    end
    if not example then
      return {
        verdict = "ok",
        detail = {
          en = "No script in npm's roaming folder hides another install.",
          zh = "npm 漫游文件夹中的脚本没有遮蔽其他安装。",
        },
      }
    end

    local repair = probe.repair("E.3")
    return {
      verdict = "warn",
      detail = detail,
      fix = {
        command = repair or ("Get-Command %s -All"):format(example),
        autoApplicable = repair ~= nil,
        note = repair and { en = "Open a new terminal afterwards.", zh = "完成后请打开新终端。" }
          or {
            en = "No order of the user PATH helps. Remove one of the installs; if scripts are refused, see D.1.",
            zh = "调整用户 PATH 的顺序没有帮助。请删除不需要的那个安装；如果脚本被拒绝运行，请看 D.1。",
          },
      },
    }
  end,
}
