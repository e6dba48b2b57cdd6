-- What E.9 finds wrong with a Node project's dependencies.
local commands = require("helpers.commands")
local npm = require("helpers.npm")
local paths = require("helpers.paths")
local project = require("helpers.project")

local node_faults = {}

local MISSING_MODULE = {
  "Cannot find module '([^'\n]+)'",
  "Cannot find package '([^'\n]+)'",
  "Can't resolve '([^'\n]+)'",
  'Failed to resolve import "([^"\n]+)"',
}
-- The packages of the usual commands that have another name.
local PACKAGES = { tsc = "typescript", ng = "@angular/cli", nest = "@nestjs/cli", playwright = "@playwright/test" }

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param file string a package.json
---@return table manifest
---@return helpers.Fault?
local function read_manifest(probe, failure, file)
  local source = probe.read_file(file)
  local manifest, problem = probe.json(source or "{}")
  if not problem then
    return type(manifest) == "table" and manifest or {}
  end
  return {}, {
    verdict = "fail",
    detail = { en = "{1} is not valid JSON: {2}", zh = "{1} 不是有效的 JSON：{2}", file, problem },
    explains = failure:has("EJSONPARSE", "JSON_PARSE", "INVALID_PACKAGE_CONFIG", "Error parsing")
      and failure:has("package.json"),
    command = commands.edit(probe, file, math.tointeger(tonumber(problem:match("in line (%d+)"))) or 1),
  }
end

---The package.json that counts: the nearest to the file that could not import something, or else to the workspace.
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return string? file
---@return boolean is_ours the failure is not known to come from a file outside the workspace
local function find_manifest(probe, failure)
  local importer = failure:match("Require stack:\n%- ([^\n]+)", "' imported from ([^\n]+)")
  local folder = importer and paths.in_workspace(probe, paths.parent(importer) or importer)
  local is_ours = not importer or folder ~= nil or probe.workspace_holds(importer)
  while folder and not folder:find("node_modules") do
    if probe.exists(folder .. "/package.json") then
      return folder .. "/package.json", true
    end
    folder = paths.parent(folder)
  end
  return project.find(probe, "package.json"), is_ours
end

---@param probe pinsh.Probe
---@param folder string? of the manifest, if that is below the workspace
---@param name string
---@return boolean
local function is_installed(probe, folder, name)
  while folder do
    if probe.exists(folder .. "/node_modules/" .. name) then
      return true
    end
    folder = paths.parent(folder)
  end
  return project.find(probe, "node_modules/" .. name) ~= nil
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
function node_faults.dependencies(probe, failure)
  local file, is_ours = find_manifest(probe, failure)
  if not file then
    return nil
  end
  local manifest, invalid = read_manifest(probe, failure, file)
  if invalid or project.find(probe, ".pnp.cjs", ".pnp.js") then
    return invalid
  end
  local declared = {}
  for _, field in ipairs({ "dependencies", "devDependencies" }) do
    if type(manifest[field]) == "table" then
      for name in pairs(manifest[field]) do
        declared[name] = true
      end
    end
  end
  local below = not file:find("^%a?:?[/\\]") and paths.parent(file) or nil
  local manager = tostring(manifest.packageManager):match("^(%l+)@") or project.package_manager(probe)
  local folder_option = manager == "npm" and " --prefix " or manager == "pnpm" and " --dir " or " --cwd "
  local is_apart = below and not project.find(probe, "package.json")
  local install = manager .. " install" .. (is_apart and folder_option .. probe.quote(below or "") or "")

  local wanted = failure:all(MISSING_MODULE)
  local commands_wanted = failure:missing_commands()
  table.move(commands_wanted, 1, #commands_wanted, #wanted + 1, wanted)
  for _, text in ipairs(wanted) do
    local name = not declared[text] and PACKAGES[text] or text:match("^@[^/]+/[^/]+") or text:match("^[^/]*")
    if is_ours and declared[name] and not is_installed(probe, below, name) then
      return {
        detail = {
          en = "{1} asks for {2}, which is not installed.",
          zh = "{1} 需要 {2}，但它尚未安装。",
          file,
          name,
        },
        explains = text,
        command = install,
      }
    end
  end
  if next(declared) and not is_installed(probe, below, "") then
    return {
      detail = {
        en = "{1} has dependencies, and there is no node_modules.",
        zh = "{1} 声明了依赖，但没有 node_modules。",
        file,
      },
      command = install,
    }
  end
end

---@param probe pinsh.Probe
---@param scope? string
---@return string? url without a login, and with a closing slash
local function registry_of(probe, scope)
  local url = scope and npm.written(probe, scope .. ":registry")
    or npm.written(probe, "registry")
    or probe.npm_config().registry
  return url and (url:gsub("//[^/]*@", "//"):gsub("/*$", "/", 1))
end

---A lock file keeps the address of each package, so it outlives the mirror that it was made with. The only server
---that is tried is one that both the failure and the lock file name.
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
function node_faults.lock_file(probe, failure)
  local url = failure:match("(https?://%S+/%-/%S+%.tgz)") or ""
  local mirror, scope = url:match("^(.*/)(@[^/]+)/[^/]+/%-/")
  mirror = mirror or url:match("^(.*/)[^/]+/%-/")
  local lock = mirror and select(2, project.package_manager(probe))
  local registry = lock and registry_of(probe, scope)
  if not (lock and registry) or registry:match("^%a+://[^/]*") == mirror:match("^%a+://[^/]*") then
    return nil
  elseif not (probe.read_file(lock) or ""):find(url, 1, true) then
    return nil
  end
  local scheme, host, port = mirror:match("^(%a+)://([^/:]+):?(%d*)")
  local is_dead = not probe.listening(host, math.tointeger(tonumber(port)) or scheme == "http" and 80 or 443)
    or scheme == "https" and failure:has("CERT_HAS_EXPIRED") and probe.tls(mirror).curl.exitCode ~= 0
  -- Behind a proxy no server can be reached directly, and that says nothing of it.
  local is_direct = not (
    npm.written(probe, "https-proxy")
    or npm.written(probe, "proxy")
    or probe.env("HTTPS_PROXY")
    or probe.env("https_proxy")
  )
  if is_dead and (is_direct or failure:has("CERT_HAS_EXPIRED")) then
    return {
      detail = {
        en = "{1} fetches packages from {2}, which cannot be reached, and not from your registry, {3}.",
        zh = "{1} 从 {2} 下载软件包，而不是你的软件源 {3}，但前者无法访问。",
        lock,
        mirror,
        registry,
      },
      explains = url,
      command = commands.replace(probe, probe.stat(lock).path, mirror, registry),
      risk = "medium",
      note = { en = "The versions and their checksums stay as they are.", zh = "版本和校验值保持不变。" },
    }
  end
end

return node_faults
