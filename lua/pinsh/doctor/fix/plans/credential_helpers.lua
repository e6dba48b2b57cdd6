-- C.4: takes the dead helpers out of the user's global git config, and leaves no host cut off by their reset line.
local git = require("pinsh.doctor.facts.git")
local stores = require("pinsh.doctor.fix.stores")

---The file that `git config --global` writes, and so gh.
---@param machine pinsh.Machine
---@return string
local function global_config(machine)
  local drive, folder = machine.env("HOMEDRIVE"), machine.env("HOMEPATH")
  local share = machine.platform() == "windows" and drive and folder and drive .. folder
  local home = machine.env("HOME") or share and machine.exists(share) and share or machine.home()
  local usual, xdg = home .. "/.gitconfig", (machine.env("XDG_CONFIG_HOME") or home .. "/.config") .. "/git/config"
  return machine.env("GIT_CONFIG_GLOBAL") or not machine.exists(usual) and machine.exists(xdg) and xdg or usual
end

---@param helper pinsh.CredentialHelper
---@return string? host what to give gh, if this is a line that gh wrote
local function gh_host(helper)
  local name = ("/" .. helper.program):lower():gsub("%.exe$", "")
  local host = (helper.url or ""):match("^https://(%w[%w.-]*:?%d*)/?$")
  if name:find("[/\\]gh$") and helper.value:find("%sauth%s+git%-credential%s*$") then
    return host == "gist.github.com" and "github.com" or host
  end
end

---The keys whose every value gh replaces when it sets up `host`.
---@param host string
---@return table<string, true>
local function gh_keys(host)
  return {
    ["credential.https://" .. host .. ".helper"] = true,
    ["credential.https://gist." .. host .. ".helper"] = true,
  }
end

---@param helper pinsh.CredentialHelper
---@return boolean
local function removable(helper)
  return helper.state == "dead" and helper.scope == "global" and helper.file ~= nil
end

---@param helpers pinsh.CredentialHelper[]
---@return pinsh.CredentialHelper[] those of the user's that git trips over
local function troubles(helpers)
  local found = {}
  for _, helper in ipairs(helpers) do
    found[#found + 1] = removable(helper) and helper.effect ~= "cleared" and helper or nil
  end
  return found
end

---Whether the reset line at `index` served dead helpers alone, and hides nothing dead that would stay.
---@param helpers pinsh.CredentialHelper[]
---@param index integer
---@return boolean
local function orphaned(helpers, index)
  local reset, served = helpers[index], false
  for at, other in ipairs(helpers) do
    if at > index and other.key == reset.key and other.scope == "global" then
      if not removable(other) then
        return false
      end
      served = true
    elseif at < index and other.state == "dead" and not removable(other) then
      if git.covers(other, reset) or git.covers(reset, other) then
        return false
      end
    end
  end
  return served
end

---The hosts that gh will set up again: where its own line died, and it would overwrite no working helper.
---@param machine pinsh.Machine
---@param helpers pinsh.CredentialHelper[]
---@return string[]
local function hosts_for_gh(machine, helpers)
  local hosts, seen = {}, {}
  for _, helper in ipairs(troubles(helpers)) do
    local host = gh_host(helper)
    if host and not seen[host] and machine.which("gh") then
      seen[host] = true
      local keys, safe = gh_keys(host), true
      for _, other in ipairs(helpers) do
        safe = safe and not (keys[other.key] and other.scope == "global" and other.state == "working")
      end
      hosts[#hosts + 1] = safe and host or nil
    end
  end
  return hosts
end

---@type pinsh.Fix
return {
  title = { en = "Remove dead git credential helpers", zh = "移除失效的 Git 凭据助手" },

  propose = function(machine)
    local helpers = machine.credential_helpers() or {}
    local state = {}
    for index, helper in ipairs(troubles(helpers)) do
      state[index] = { en = "{1} does not exist.", zh = "{1} 不存在。", helper.program }
    end
    if #state == 0 then
      return nil,
        { en = "Your global git config has no dead helper.", zh = "你的全局 git 配置中没有失效的助手。" }
    end

    local hosts, global = hosts_for_gh(machine, helpers), stores.file(global_config(machine))
    local rewritten = {}
    for _, host in ipairs(hosts) do
      for key in pairs(gh_keys(host)) do
        rewritten[key] = true
      end
    end

    local before, touched, removals, resets = {}, { hosts[1] and global }, {}, {}
    for index, helper in ipairs(helpers) do
      if helper.scope == "global" and helper.file then
        local store = stores.file(helper.file)
        before[#before + 1] = ("%s: %s=%s"):format(store.path, helper.key, helper.value)
        local config = { "git", "config", "--file", store.path }
        local kept_for_gh = rewritten[helper.key] and store.path == global.path
        if removable(helper) then
          removals[#removals + 1] =
            { argv = table.move({ "--fixed-value", "--unset-all", helper.key, helper.value }, 1, 4, 5, config) }
          touched[#touched + 1] = store
        elseif helper.state == "reset" and not kept_for_gh and orphaned(helpers, index) then
          -- A pattern, because PowerShell 5.1 drops an empty argument.
          resets[#resets + 1] = { argv = table.move({ "--unset-all", helper.key, "^$" }, 1, 3, 5, config) }
          touched[#touched + 1] = store
        end
      end
    end

    local steps = table.move(resets, 1, #resets, #removals + 1, removals)
    for _, host in ipairs(hosts) do
      steps[#steps + 1] = { argv = { "gh", "auth", "setup-git", "--hostname", host } }
    end
    return {
      state = state,
      scope = { en = "your global git config", zh = "你的全局 git 配置" },
      before = before,
      stores = touched,
      steps = steps,
      verify = function(fresh)
        local left = fresh.credential_helpers()
        return left ~= nil and #troubles(left) == 0
      end,
    }
  end,

  -- git and gh add and remove helper lines and their sections, and nothing else.
  untouched_part = function(config)
    local kept = {}
    for line in config:gsub("%[%s*[Cc]redential[^\n]-%]", ""):gmatch("[^\r\n]+") do
      kept[#kept + 1] = line:find("%S") and not line:lower():find("^%s*helper%s*=") and line or nil
    end
    return table.concat(kept, "\n")
  end,
}
