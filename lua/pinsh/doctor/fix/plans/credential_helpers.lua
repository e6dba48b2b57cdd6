-- C.4: takes the dead helpers out of the user's global git config, and leaves no host cut off by their reset line.
local git = require("pinsh.doctor.facts.git")
local home = require("pinsh.home")
local quote = require("pinsh.doctor.quote")
local stores = require("pinsh.doctor.fix.stores")

---The file that `git config --global` writes, and so gh.
---@param machine pinsh.Machine
---@return string
local function global_config(machine)
  local user = home.user() or machine.home()
  local usual, xdg = user .. "/.gitconfig", (machine.env("XDG_CONFIG_HOME") or user .. "/.config") .. "/git/config"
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
    if removable(helper) and helper.effect ~= "cleared" then
      table.insert(found, helper)
    end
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
      if not removable(other) and other.state ~= "reset" then
        return false
      end
      served = removable(other)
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
      if safe then
        table.insert(hosts, host)
      end
    end
  end
  return hosts
end

---The numbers of the lines that empty a `helper` in a `credential` section, and all the file's lines.
---@param config string
---@return integer[] numbers
---@return string[] lines with their line ends
local function reset_lines(config)
  local numbers, lines, section = {}, {}, ""
  for line in config:gmatch("[^\n]*\n?") do
    table.insert(lines, line)
    local plain = line:lower():gsub("^\u{FEFF}", ""):gsub("[#;].*", ""):gsub('[%s"]', "")
    section = plain:match("^%[(.*)") or section
    if plain == "helper=" and section:find("^credential") then
      table.insert(numbers, #lines)
    end
  end
  return numbers, lines
end

---The step that deletes only some of a key's reset lines, which `git config` cannot: to it they are all alike.
---@param platform string
---@param store pinsh.Store
---@param resets pinsh.CredentialHelper[] all of the file's, in order
---@param unwanted table<pinsh.CredentialHelper, true>
---@return pinsh.Step? step nil if the lines cannot be told for certain, so that all of them stay
local function deletion(platform, store, resets, unwanted)
  local numbers, lines = reset_lines(assert(stores.read(store)).bytes)
  local deleted = {}
  for index, number in ipairs(numbers) do
    if #numbers == #resets and unwanted[resets[index]] then
      lines[number] = ""
      table.insert(deleted, number)
    end
  end
  if deleted[1] then
    local by_hand = "git config --file %s --edit  # delete line %s, an empty helper"
    local command = by_hand:format(quote.on(platform, store.path), table.concat(deleted, " and "))
    return { command = command, by_hand = true, store = store, content = { bytes = table.concat(lines) } }
  end
end

---The steps that remove orphaned reset lines from one file.
---@param platform string
---@param store pinsh.Store
---@param resets pinsh.CredentialHelper[] all of the file's, in order
---@param is_orphan table<pinsh.CredentialHelper, true>
---@return pinsh.Step? first it is made from the file as it is now, so it must come before any other
---@return pinsh.Step[] rest
local function reset_steps(platform, store, resets, is_orphan)
  local key_is_needed, among_needed, steps = {}, {}, {}
  for _, reset in ipairs(resets) do
    key_is_needed[reset.key] = key_is_needed[reset.key] or not is_orphan[reset]
  end
  for _, reset in ipairs(resets) do
    if is_orphan[reset] and key_is_needed[reset.key] then
      among_needed[reset] = true
    elseif is_orphan[reset] then
      -- A pattern, because PowerShell 5.1 drops an empty argument.
      table.insert(steps, { argv = { "git", "config", "--file", store.path, "--unset-all", reset.key, "^$" } })
    end
  end
  return next(among_needed) and deletion(platform, store, resets, among_needed), steps
end

---The steps that take out the dead helpers and their reset lines, and the files that those change.
---@param machine pinsh.Machine
---@param helpers pinsh.CredentialHelper[]
---@param left_to_gh fun(helper: pinsh.CredentialHelper, store: pinsh.Store): boolean
---@return pinsh.Step[] steps
---@return pinsh.Store[] touched
local function removals(machine, helpers, left_to_gh)
  local steps, touched, files, resets, is_orphan = {}, {}, {}, {}, {}
  for index, helper in ipairs(helpers) do
    local store = helper.scope == "global" and helper.file and stores.file(helper.file)
    if store and removable(helper) then
      local argv = { "git", "config", "--file", store.path, "--fixed-value", "--unset-all", helper.key, helper.value }
      table.insert(steps, { argv = argv })
      table.insert(touched, store)
    elseif store and helper.state == "reset" then
      if not resets[store.path] then
        resets[store.path] = {}
        table.insert(files, store)
      end
      table.insert(resets[store.path], helper)
      is_orphan[helper] = not left_to_gh(helper, store) and orphaned(helpers, index)
    end
  end
  for _, store in ipairs(files) do
    local first, rest = reset_steps(machine.platform(), store, resets[store.path], is_orphan)
    if first then
      table.insert(steps, 1, first)
    end
    table.move(rest, 1, #rest, #steps + 1, steps)
    if first or rest[1] then
      table.insert(touched, store)
    end
  end
  return steps, touched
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

    local steps, touched = removals(machine, helpers, function(helper, store)
      return rewritten[helper.key] and store.path == global.path
    end)
    for _, host in ipairs(hosts) do
      table.insert(steps, { argv = { "gh", "auth", "setup-git", "--hostname", host } })
      table.insert(touched, 1, global)
    end
    local before = {}
    for _, helper in ipairs(helpers) do
      if helper.scope == "global" and helper.file then
        table.insert(before, ("%s: %s=%s"):format(stores.file(helper.file).path, helper.key, helper.value))
      end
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
      if line:find("%S") and not line:lower():find("^%s*helper%s*=") then
        table.insert(kept, line)
      end
    end
    return table.concat(kept, "\n")
  end,
}
