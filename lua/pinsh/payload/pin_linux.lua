-- Makes a Linux payload: one bash, under its two names.
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local manifest = require("pinsh.payload.manifest")
local path = require("pinsh.path")
local process = require("pinsh.process")
local sha256 = require("pinsh.core.sha256")
local source = require("pinsh.payload.source")
local uv = require("luv")
local version = require("pinsh.payload.version")

---@async
---@param bash string
---@return string bytes
local function read_bash(bash)
  local argv = { bash, "-c", 'printf %s "$BASH_VERSION"' }
  local result, problem = process.run({ argv = argv, env = {}, timeout_ms = 30000 })
  local bytes
  if result and result.stdout:find("^%d+%.%d+") then
    bytes, problem = fs.read(bash)
  end
  if not bytes or bytes:sub(1, 2) == "#!" then
    problem = bytes and "it is a script, and what it starts would stay unpinned" or problem or "it is not bash"
    errors.raise("missing-binary", "%s cannot be pinned: %s. Name a bash, such as /bin/bash.", bash, problem)
  end
  local too_old = version.find_fault(assert(bytes))
  if too_old then
    errors.raise("PIN_FAILED", "%s cannot be pinned: %s. Upgrade bash, or name a newer one.", bash, too_old)
  end
  return assert(bytes)
end

---A rename, since the old file may be running.
---@param file string
---@param content string
---@param mode integer
---@param draft string
---@param twin? string a file with that content, to link to where the file system can
---@return boolean? ok, string? problem
local function replace(file, content, mode, draft, twin)
  local ok, problem = fs.make_folders(path.parent(file), fs.SHARED_PROGRAM)
  if ok and not (twin and fs.link(twin, draft)) then
    ok, problem = fs.write(draft, content, { mode = mode })
  end
  if ok then
    ok, problem = fs.rename(draft, file)
  end
  fs.remove(draft)
  return ok, problem
end

---The manifest comes first, so that a folder left half written is still known for a payload.
---@param folder string
---@param bytes string
---@return boolean? ok, string? problem
local function write_payload(folder, bytes)
  for _, name in ipairs(fs.list(folder .. "/usr/bin")) do
    if name ~= "bash" and name ~= "sh" or not fs.type(folder .. "/" .. manifest.FILE) then
      return nil, ("%s has usr/bin/%s, which was not pinned there, so it was left alone"):format(folder, name)
    end
  end
  local digest, draft = sha256.text(bytes), ("%s/draft-%d"):format(folder, uv.os_getpid())
  local listed = manifest.new({ [source.BASH] = digest, ["usr/bin/sh"] = digest })
  local ok, problem = replace(folder .. "/" .. manifest.FILE, listed.text, fs.SHARED_FILE, draft)
  local twin
  for _, name in ipairs(listed.names) do
    if ok then
      ok, problem = replace(folder .. "/" .. name, bytes, fs.SHARED_PROGRAM, draft, twin)
      twin = folder .. "/" .. name
    end
  end
  return ok, problem
end

---Writes where the payload is looked for. The user's home stands in for an install root that is closed to them, or
---that npm replaces at each upgrade.
---@async
---@param options pinsh.EngineOptions
---@param bash string
return function(options, bash)
  local bytes, ok, problem = read_bash(bash), nil, nil
  if options.payload or not options.root:find("/node_modules/", 1, true) then
    ok, problem = write_payload(source.folder(options), bytes)
  end
  if not ok and not options.payload then
    ok, problem = write_payload(source.personal_folder(), bytes)
  end
  if not ok then
    errors.raise("PIN_FAILED", "The payload cannot be written: %s. Name another folder with --payload.", problem)
  end
end
