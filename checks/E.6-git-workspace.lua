local Failure = require("helpers.failure")
local git = require("helpers.git")

local LOCKS = { "index.lock", "HEAD.lock", "config.lock", "packed-refs.lock", "shallow.lock" }

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param said string
---@return pinsh.Finding
local function judge_refusal(probe, failure, said)
  local foreign = said:match("dubious ownership in repository at '([^\r\n]*)'")
    or said:match("unsafe repository %('([^\r\n]*)' is owned")
  if foreign then
    return {
      verdict = "fail",
      detail = {
        en = "git refuses {1}, because another user owns it.",
        zh = "{1} 属于另一个用户，git 拒绝使用它。",
        foreign,
      },
      evidence = said,
      explains = failure:match("'" .. foreign:gsub("%p", "%%%0") .. "'"),
      fix = {
        command = "git config --global --add safe.directory " .. probe.quote(foreign),
        risk = "medium",
        note = {
          en = "Only if you trust its owner: the repository's hooks and config then run as you.",
          zh = "请仅在信任其所有者时执行：之后仓库的钩子和配置会以你的身份运行。",
        },
      },
    }
  elseif said:find("bad [%a ]*config") then
    local detail = { en = "git cannot read its config; see C.5.", zh = "git 无法读取其配置，见 C.5。" }
    return { verdict = "undiagnosed", detail = detail, evidence = said }
  elseif said:find("not a git repository (or any", 1, true) and not probe.exists(".git") then
    return {
      verdict = "ok",
      detail = { en = "The workspace is not in a repository.", zh = "工作区不在仓库中。" },
    }
  end
  return {
    verdict = probe.confined() and said:find("denied") and "undiagnosed" or "fail",
    detail = { en = "git cannot open the workspace's repository.", zh = "git 无法打开工作区的仓库。" },
    evidence = said,
    fix = { command = ("git -C %s status"):format(probe.quote(probe.workspace())) },
  }
end

---@param probe pinsh.Probe
---@param folder string the repository's own
---@return string[]
local function find_locks(probe, folder)
  local locks = {}
  for _, name in ipairs(LOCKS) do
    if probe.exists(folder .. "/" .. name) then
      table.insert(locks, folder .. "/" .. name)
    end
  end
  if probe.exists(".git/refs") and probe.workspace_holds(".git/refs") then
    for _, name in ipairs((probe.glob(".git/refs/**/*.lock"))) do
      table.insert(locks, folder .. name:sub(#".git" + 1))
    end
  end
  return locks
end

---@type pinsh.Check
return {
  id = "E.6",
  level = "high",
  title = { en = "git can use the workspace", zh = "git 能使用工作区" },
  about = {
    en = "Has git open the workspace's repository, which it refuses when another user owns the folder, and looks \z
      for lock files that a killed git left behind.",
    zh = "让 git 打开工作区的仓库（文件夹属于其他用户时它会拒绝），并查找被终止的 git 遗留的锁文件。",
  },
  quick = true,
  symptoms = {
    "detected dubious ownership in repository",
    "fatal: unsafe repository (",
    ".lock': File exists",
    "could not lock config file",
    "Another git process seems to be running",
  },
  run = function(probe)
    local failure, opened = Failure.read(probe), git.open_repository(probe)
    if not opened.found then
      return {
        verdict = "undiagnosed",
        detail = { en = "git is not on PATH; see E.2.", zh = "PATH 中没有 git，见 E.2。" },
      }
    elseif opened.exitCode ~= 0 then
      return judge_refusal(probe, failure, opened.stderr)
    end

    local folder = opened.stdout:match("[^\r\n]*")
    local locks = find_locks(probe, folder)
    if #locks == 0 then
      return {
        verdict = "ok",
        detail = {
          en = "git opens {1}, and it is not locked.",
          zh = "git 可以打开 {1}，且它未被锁定。",
          folder,
        },
      }
    end
    local explains
    for _, lock in ipairs(locks) do
      local named = failure:names(lock) or lock:find("/config%.lock$") and failure:has(".git/config: File exists")
      if named then
        locks, explains = { lock }, named
        break
      end
    end
    local words = {}
    for index, lock in ipairs(locks) do
      words[index] = probe.quote(lock)
    end
    return {
      verdict = "warn",
      detail = {
        en = "git cannot write while {1} exists. Unless a git is running, it was left behind.",
        zh = "只要 {1} 存在，git 就无法写入。如果没有 git 在运行，它就是遗留下来的。",
        table.concat(locks, ", "),
      },
      explains = explains,
      fix = {
        command = probe.platform() == "windows" and "Remove-Item -LiteralPath " .. table.concat(words, ", ")
          or "rm " .. table.concat(words, " "),
        risk = "medium",
        note = {
          en = "First make sure that no git or editor is at work on it.",
          zh = "请先确认没有 git 或编辑器正在操作该仓库。",
        },
      },
    }
  end,
}
