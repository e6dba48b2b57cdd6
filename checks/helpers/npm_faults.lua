-- What C.5 finds wrong with npm's config.
local commands = require("helpers.commands")
local npm = require("helpers.npm")
local paths = require("helpers.paths")

local npm_faults = {}

local FILE_KEYS = { cafile = true, certfile = true, keyfile = true, ["script-shell"] = true }

-- Since version 9, npm makes no request while one of these is not tied to a registry.
local UNSCOPED_LOGINS = { _auth = true, _authToken = true, _password = true, username = true }

---@param probe pinsh.Probe
---@param file string
---@return string
local function convert_to_utf8(probe, file)
  local command = probe.platform() == "windows" and "[IO.File]::WriteAllText(%s, [IO.File]::ReadAllText(%s))"
    or [[text=$(iconv -f UTF-16 -t UTF-8 %s) && printf '%%s\n' "$text" >%s]]
  return command:format(probe.quote(file), probe.quote(file))
end

---npm reads `cafile` as it starts, and an empty one is the current folder. It cannot then remove the setting itself.
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
function npm_faults.unstartable(probe, failure)
  for _, file in ipairs(probe.npm_files()) do
    for index = #file.settings, 1, -1 do
      local setting = file.settings[index]
      local value = setting.key == "cafile" and setting.value
      if value then
        if (probe.stat(value == "" and "." or value) or {}).type ~= "directory" then
          return nil
        end
        local drop = probe.platform() == "windows"
            and "[IO.File]::WriteAllText(%s, ([IO.File]::ReadAllText(%s) -replace '(?m)^\\s*cafile\\s*=.*'))"
          or "sed -i --follow-symlinks '/^ *cafile *=/d' %s"
        return {
          verdict = "fail",
          detail = {
            en = "cafile in {1}:{2} is empty or names a folder, so every npm command fails.",
            zh = "{1}:{2} 中的 cafile 为空或指向文件夹，所有 npm 命令都会失败。",
            file.path,
            setting.line,
          },
          explains = failure:has("Exit prior to config file resolving", "npm error code EISDIR"),
          command = drop:format(probe.quote(file.path), probe.quote(file.path)),
        }
      end
    end
  end
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param config pinsh.NpmConfig
---@param file pinsh.NpmFile
---@param setting pinsh.NpmSetting
---@return helpers.Fault?
local function judge_setting(probe, failure, config, file, setting)
  local key, place = setting.key, file.path .. ":" .. setting.line
  local edit = commands.edit(probe, file.path, setting.line)
  if not key then
    return {
      detail = {
        en = "{1} is not key=value, so npm ignores it.",
        zh = "{1} 不是 key=value 形式，npm 会忽略它。",
        place,
      },
      command = edit,
    }
  elseif UNSCOPED_LOGINS[key] then
    return {
      detail = {
        en = "{1} in {2} names no registry, which npm 9 and later refuse.",
        zh = "{2} 中的 {1} 没有指明软件源，npm 9 及以上会拒绝。",
        key,
        place,
      },
      explains = failure:has("Invalid auth configuration found"),
      command = npm.command(probe, config, "config fix"),
    }
  end
  for _, name in ipairs(setting.variables) do
    if not probe.env(name) then
      return {
        detail = {
          en = "{1} uses ${{2}}, which is not set.",
          zh = "{1} 用到了 ${{2}}，但它未设置。",
          place,
          name,
        },
        explains = failure:has("${" .. name .. "}"),
        command = edit,
      }
    end
  end
  local value = setting.value or ""
  local is_path = key ~= "script-shell" or value:find("[/\\]")
  if FILE_KEYS[key:match("[^:]*$")] and is_path and value ~= "null" and paths.is_missing(probe, value) then
    return {
      detail = paths.names_nothing(key, place, value),
      explains = failure:is_from("npm") and failure:names(value),
      command = npm.removal(probe, config, key, file.location),
    }
  end
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param config pinsh.NpmConfig
---@return helpers.Fault[]
function npm_faults.find(probe, failure, config)
  local overridden, found = {}, {}
  for _, file in ipairs(config.files or {}) do
    if file.utf16 then
      table.insert(found, {
        detail = {
          en = "{1} is saved as UTF-16, so npm ignores all of it.",
          zh = "{1} 保存为 UTF-16，npm 会忽略其全部内容。",
          file.path,
        },
        command = convert_to_utf8(probe, file.path),
      })
    end
    for index = #file.settings, 1, -1 do
      local setting = file.settings[index]
      if not overridden[setting.key or file] then
        overridden[setting.key or file] = true -- of a file's bad lines, one is enough
        found[#found + 1] = judge_setting(probe, failure, config, file, setting)
      end
    end
  end
  return found
end

---npm's cache or global folder, if the failure is that npm may not write there. Neither is a fault until then: the
---global folder of a system's Node belongs to root.
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
function npm_faults.unwritable(probe, failure)
  local path = failure:has("code EACCES", "code EPERM")
    and failure:match("npm error path ([^\n]+)", "npm ERR! path ([^\n]+)")
  local folder = path and paths.nearest_existing(probe, path)
  if not (path and folder) or folder.writable or probe.confined() or probe.workspace_holds(path) then
    return nil
  elseif path:find("[/\\]_cacache") or path:find("[/\\]_npx") then
    local _, location = npm.written(probe, "cache")
    local cache = probe.home() .. (probe.platform() == "windows" and "\\.npm-cache" or "/.cache/npm")
    return {
      detail = {
        en = "This user may not write to npm's cache ({1}), as happens after npm was run as an administrator.",
        zh = "当前用户无法写入 npm 的缓存（{1}），以管理员身份运行过 npm 后常会如此。",
        folder.path,
      },
      explains = path,
      command = npm.setting(probe, {}, "cache", cache, location == "env" and location or nil),
    }
  elseif
    path:find("[/\\]lib[/\\]node_modules")
    or path:find("[/\\]nodejs[/\\]")
    or path:find("/bin/[^/]+$")
    or path:find("/lib$")
  then
    return {
      detail = {
        en = "This user may not write to {1}, where npm installs global packages.",
        zh = "当前用户无法写入 {1}，而 npm 把全局软件包装在那里。",
        folder.path,
      },
      explains = path,
      command = npm.use_own_prefix(probe),
    }
  end
end

return npm_faults
