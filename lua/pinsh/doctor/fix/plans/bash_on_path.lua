-- B.2: puts the folder of Git Bash on the user's PATH: at its end, or before WSL's launcher if that is there too.
local quote = require("pinsh.doctor.quote")
local search_path = require("pinsh.search_path")
local user_path = require("pinsh.doctor.fix.plans.user_path")

---The WSL launcher that a plain `bash` would start in a new terminal, if it would start one.
---@param machine pinsh.Machine
---@return pinsh.Install?
local function wsl_in_front(machine)
  local first = search_path.find("bash", machine.stored_path().folders, machine.env("PATHEXT"))[1]
  local folder = first and first.folder:lower() or ""
  if folder:find("\\system32$") or folder:find("\\windowsapps$") then
    return first
  end
end

---The user's PATH with `folder` put before the entry at `index`, or else at the end.
---@param old string
---@param entries pinsh.PathEntry[]
---@param folder string
---@param index? integer
---@return string new
---@return string expression PowerShell that gives it
local function with_folder(old, entries, folder, index)
  if not index then
    local addition = (old:find("[^;]$") and ";" or "") .. folder
    return old .. addition, user_path.CURRENT .. " + " .. quote.powershell(addition)
  end
  local rest = user_path.text_of(entries, index)
  -- The command finds the entry by its text, so pasting it later keeps what was added meanwhile.
  local expression = ("[regex]::new('(?<=^|;)(?=' + [regex]::Escape(%s) + '(;|$))').Replace(%s, %s, 1)"):format(
    quote.powershell(entries[index].text),
    user_path.CURRENT,
    quote.powershell(folder:gsub("%$", "$$") .. ";")
  )
  return old:sub(1, #old - #rest) .. folder .. ";" .. rest, expression
end

---@type pinsh.Fix
return {
  title = { en = "Put Git Bash on PATH", zh = "把 Git Bash 加入 PATH" },
  windowsOnly = true,
  propose = function(machine)
    local bash, old, stored = machine.git_bash(), user_path.read(), machine.stored_path()
    if not bash then
      return nil, { en = "Git Bash is not installed (see B.1).", zh = "没有安装 Git Bash（请看 B.1）。" }
    end
    local wsl = wsl_in_front(machine)
    if wsl and user_path.position(stored.machine, wsl.folder) then
      return nil,
        {
          en = "A plain `bash` starts WSL's launcher, {1}, from the machine's PATH. No user PATH comes before that.",
          zh = "直接输入 `bash` 会启动 WSL 的启动器 {1}。它在系统 PATH 中，用户 PATH 无法排在它前面。",
          wsl.path,
        }
    elseif not wsl and (bash.onPath or bash.onStoredPath) then
      return nil, { en = "Git Bash is on PATH already.", zh = "Git Bash 已经在 PATH 中。" }
    elseif not old or bash.folder:find(";") or old.text ~= user_path.text_of(stored.user) then
      return nil,
        { en = "The user PATH cannot safely be edited as text.", zh = "用户 PATH 无法安全地按文本编辑。" }
    end

    local state = { en = "{1} is not on PATH.", zh = "{1} 不在 PATH 中。", bash.folder }
    if wsl then
      state = {
        en = "A plain `bash` starts WSL's launcher, {1}. Afterwards it starts {2}, and `wsl` still starts WSL.",
        zh = "直接输入 `bash` 会启动 WSL 的启动器 {1}。修复后它会启动 {2}，`wsl` 仍可启动 WSL。",
        wsl.path,
        bash.path,
      }
    end
    return user_path.propose({
      state = state,
      verify = function(fresh)
        local found = fresh.git_bash()
        return found ~= nil and found.onStoredPath and not wsl_in_front(fresh)
      end,
    }, old, with_folder(old.text, stored.user, bash.folder, wsl and user_path.position(stored.user, wsl.folder)))
  end,
}
