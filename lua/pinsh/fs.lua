-- Every file call. io.open cannot take a UTF-8 path on Windows, nor luv's own calls a long one.
-- A failure is nil, a message and the error's name, such as "ENOENT".
local async = require("pinsh.async")
local path = require("pinsh.path")
local sha256 = require("pinsh.core.sha256")
local strings = require("pinsh.strings")
local system = require("pinsh.core.system")
local uv = require("luv")

local fs = {
  PRIVATE_FILE = tonumber("600", 8),
  PRIVATE_FOLDER = tonumber("700", 8),
  SHARED_FILE = tonumber("644", 8),
  SHARED_PROGRAM = tonumber("755", 8), -- and a folder
}

-- Windows refuses a longer path in its plain form. A shorter one stays plain, as error messages quote it.
local MAX_PLAIN_PATH = 240

local RENAME_WAIT_MS, RENAME_PAUSE_MS = 30000, 50

local BLOCK_BYTES, ENTRIES_PER_READ = 65536, 256
local PERMISSIONS = tonumber("777", 8)

---A path as the system's calls need it. Wine has no limit on length, so it does not show the lack of this.
---@param name string
---@return string
local function reachable(name)
  return #name > MAX_PLAIN_PATH and path.literal(name) or name
end

---@class pinsh.Stat
---@field type string
---@field size integer
---@field mode integer
---@field uid integer
---@field gid integer
---@field dev integer
---@field ino integer
---@field nlink integer
---@field mtime { sec: integer, nsec: integer }
---@field birthtime { sec: integer, nsec: integer }

---@param name string
---@return pinsh.Stat? stat of what a link leads to
---@return string? problem, string? code
function fs.stat(name)
  return uv.fs_stat(reachable(name))
end

---@param name string
---@return pinsh.Stat? stat of a link itself
---@return string? problem, string? code
function fs.lstat(name)
  return uv.fs_lstat(reachable(name))
end

---@param stat? pinsh.Stat
---@return string version that changes when the file is written, replaced, made or removed
function fs.version(stat)
  return stat and ("%d %d %d %d"):format(stat.ino, stat.size, stat.mtime.sec, stat.mtime.nsec) or "absent"
end

---@param name string
---@return string? type "file", "directory" and so on, following links; nil when nothing is there
function fs.type(name)
  local stat = fs.stat(name)
  return stat and stat.type
end

---Several times quicker than `fs.type`, above all on Windows.
---@param name string
---@return boolean
function fs.is_folder(name)
  return uv.fs_access(reachable(name) .. (system.platform == "win32" and "\\" or "/"), 0) == true
end

---@param name string
---@param mode string any of "R", "W" and "X". Windows allows "X" for every file.
---@return boolean
function fs.access(name, mode)
  return uv.fs_access(reachable(name), mode) == true
end

---@param name string
---@return string? real absolute, with forward slashes and no link in it
---@return string? problem, string? code
function fs.real_path(name)
  local real, problem, code = uv.fs_realpath(reachable(name))
  return real and path.slashed(real), problem, code
end

---Whether two paths lead to one place. Text cannot tell: a folder may be spelled with a link, in another case, or
---by a short name such as RUNNER~1.
---@param first string
---@param second string
---@return boolean
function fs.same_place(first, second)
  if first == second then
    return true
  end
  local real = fs.real_path(first)
  return real ~= nil and real == fs.real_path(second)
end

---@param name string
---@return string? target as the link spells it
---@return string? problem, string? code
function fs.read_link(name)
  return uv.fs_readlink(reachable(name))
end

---@param name string
---@return { bavail: integer, bsize: integer, files: integer, ffree: integer }? volume as statfs describes it
---@return string? problem, string? code
function fs.volume(name)
  return uv.fs_statfs(reachable(name))
end

---@param name string
---@param meanwhile? fun() other work, which may not wait. It runs while another thread reads the file.
---@return string? digest SHA256, in hex
---@return string? problem
function fs.digest(name, meanwhile)
  return sha256.file(reachable(name), meanwhile)
end

---@param name string
---@param flags string|integer as fopen's, with "x" to fail if the file exists; or libuv's own
---@param mode? integer for a new file; private by default
---@return integer? file, string? problem, string? code
function fs.open(name, flags, mode)
  return uv.fs_open(reachable(name), flags, mode or fs.PRIVATE_FILE)
end

---@param file integer
function fs.close(file)
  uv.fs_close(file)
end

---@param file integer
---@return pinsh.Stopper closer closes the file once: when called, or when a `<close>` variable lets go of it
function fs.closer(file)
  local open = true
  return async.stopper(function()
    if open then
      open = false
      fs.close(file)
    end
  end)
end

---@param file integer
---@return pinsh.Stat? stat, string? problem, string? code
function fs.fstat(file)
  return uv.fs_fstat(file)
end

---@param file integer open for writing
---@param size integer
---@return boolean? ok, string? problem, string? code
function fs.truncate(file, size)
  return uv.fs_ftruncate(file, size)
end

---@param file integer
---@param most_bytes integer
---@param offset? integer by default, where the last read ended
---@return string? block empty at the end of the file
---@return string? problem, string? code
function fs.read_block(file, most_bytes, offset)
  return uv.fs_read(file, most_bytes, offset or -1)
end

---@param name string
---@param max_bytes? integer a larger file is refused with EFBIG
---@return string? content, string? problem, string? code
function fs.read(name, max_bytes)
  local file, problem, code = fs.open(name, "r")
  if not file then
    return nil, problem, code
  end
  local _ <close> = fs.closer(file)
  local blocks, size = {}, 0
  repeat
    local block
    block, problem, code = fs.read_block(file, BLOCK_BYTES)
    if not block then
      return nil, problem .. ": " .. name, code
    end
    size = size + #block
    if max_bytes and size > max_bytes then
      return nil, ("EFBIG: over %d bytes: %s"):format(max_bytes, name), "EFBIG"
    end
    table.insert(blocks, block)
  until block == ""
  return table.concat(blocks)
end

---Writes all of `content` to an open file.
---@param file integer
---@param content string
---@return boolean? ok, string? problem, string? code
function fs.write_all(file, content)
  while content ~= "" do
    local written, problem, code = uv.fs_write(file, content, -1)
    if code == "EAGAIN" then
      uv.sleep(1) -- a standard stream that another program has made non-blocking
    elseif not written then
      return nil, problem, code
    end
    content = content:sub((written or 0) + 1)
  end
  return true
end

---@class pinsh.WriteOptions
---@field mode? integer for a new file; private by default
---@field exclusive? boolean fail with EEXIST rather than replace a file
---@field durable? boolean on the disk before returning

---@param name string
---@param content string
---@param options? pinsh.WriteOptions
---@return boolean? ok, string? problem, string? code
function fs.write(name, content, options)
  options = options or {}
  local file, problem, code = fs.open(name, options.exclusive and "wx" or "w", options.mode)
  if not file then
    return nil, problem, code
  end
  local ok
  ok, problem, code = fs.write_all(file, content)
  if ok and options.durable then
    ok, problem, code = uv.fs_fsync(file)
  end
  uv.fs_close(file)
  return ok, problem and problem .. ": " .. name, code
end

---Copies the bytes alone, so the new file takes its label and rights from its new folder.
---@param from string
---@param to string must not exist
---@param mode? integer private by default
---@return boolean? ok, string? problem, string? code
function fs.copy(from, to, mode)
  local input, output, block, problem, code
  input, problem, code = fs.open(from, "r")
  local _ <close> = input and fs.closer(input)
  if input then
    output, problem, code = fs.open(to, "wx", mode)
  end
  if not (input and output) then
    return nil, problem, code
  end
  local _ <close> = fs.closer(output)
  local ok
  repeat
    block, problem, code = fs.read_block(input, BLOCK_BYTES)
    if not block then
      return nil, problem, code
    end
    ok, problem, code = fs.write_all(output, block)
  until not ok or block == ""
  return ok, problem, code
end

---Whether two files can be read and have the same bytes. This is several times faster than a digest.
---@param first string
---@param second string
---@return boolean
function fs.same(first, second)
  return sha256.same(reachable(first), reachable(second))
end

---Gives a file a second name.
---@param existing string
---@param name string
---@return boolean? ok, string? problem, string? code
function fs.link(existing, name)
  return uv.fs_link(reachable(existing), reachable(name))
end

---@param name string
---@param mode integer
---@return boolean? ok, string? problem, string? code
function fs.chmod(name, mode)
  return uv.fs_chmod(reachable(name), mode)
end

---Windows has no such owner, and there it does nothing.
---@param name string
---@param owner { uid: integer, gid: integer }
---@return boolean? ok, string? problem, string? code
function fs.chown(name, owner)
  return uv.fs_chown(reachable(name), owner.uid, owner.gid)
end

---Sets the time of the last change to now.
---@param name string
---@return boolean? ok, string? problem, string? code
function fs.touch(name)
  return uv.fs_utime(reachable(name), os.time(), os.time())
end

---Makes a private folder with a name that nobody can foresee.
---@param prefix string its path, up to six random characters
---@return string? folder with forward slashes
---@return string? problem, string? code
function fs.make_temp_folder(prefix)
  local folder, problem, code = uv.fs_mkdtemp(reachable(prefix .. "XXXXXX"))
  return folder and path.slashed(folder), problem, code
end

---Makes a folder and its missing parents.
---@param name string absolute, with forward slashes
---@param mode? integer private by default
---@return boolean? ok, string? problem, string? code
function fs.make_folders(name, mode)
  mode = mode or fs.PRIVATE_FOLDER
  local ok, problem, code = uv.fs_mkdir(reachable(name), mode)
  if code == "ENOENT" and path.parent(name) ~= name then
    ok, problem, code = fs.make_folders(path.parent(name), mode)
    if ok then
      ok, problem, code = uv.fs_mkdir(reachable(name), mode)
    end
  end
  if ok or fs.type(name) == "directory" then
    return true
  end
  return nil, problem, code
end

---On Windows a virus scanner or the search index holds a new file for a moment. That fails a rename of the file, onto
---it, or of its folder, so there a refusal is tried again for half a minute. Other tasks run meanwhile.
---@param from string
---@param to string
---@param wait_ms? integer in place of the half minute, where a lasting refusal is to be expected
---@return boolean? ok, string? problem, string? code
function fs.rename(from, to, wait_ms)
  local ms_left = system.platform == "win32" and (wait_ms or RENAME_WAIT_MS) or 0
  while true do
    local ok, problem, code = uv.fs_rename(reachable(from), reachable(to))
    if ms_left <= 0 or code ~= "EPERM" and code ~= "EBUSY" then
      return ok, problem, code
    end
    async.pause(RENAME_PAUSE_MS)
    ms_left = ms_left - RENAME_PAUSE_MS
  end
end

---Puts a folder's entries on the disk. Windows cannot, and journals its renames itself.
---@param folder string
local function flush_folder(folder)
  local handle = fs.open(folder, "r")
  if handle then
    uv.fs_fsync(handle)
    uv.fs_close(handle)
  end
end

---Gives a file new content in one step: a reader, even after a power cut, finds all of the old or all of the new.
---A link to the file stays a link, the file keeps its permissions, and missing folders are made private.
---Writers that may meet on one name take a lock first, as they share the draft.
---@param name string absolute, with forward slashes
---@param content string
---@param mode? integer for a new file; private by default
---@return boolean? ok, string? problem, string? code
function fs.replace(name, content, mode)
  name = fs.real_path(name) or name
  local draft, old = name .. ".pinsh-draft", fs.stat(name)
  fs.remove(draft)
  local ok, problem, code = fs.make_folders(path.parent(name))
  if ok then
    ok, problem, code = fs.write(draft, content, { mode = not old and mode or nil, exclusive = true, durable = true })
  end
  if ok and old then
    ok, problem, code = fs.chmod(draft, old.mode & PERMISSIONS)
  end
  if ok then
    ok, problem, code = fs.rename(draft, name)
  end
  if not ok then
    fs.remove(draft)
    return nil, problem, code
  end
  flush_folder(path.parent(name))
  flush_folder(path.parent(path.parent(name)))
  return true
end

---Not with scandir, whose request luv 1.44 never lets go of.
---@param folder string
---@return table<string, string> types by name. A "directory" may be a link to one, and an "unknown" anything.
function fs.entries(folder)
  local types, opened = {}, uv.fs_opendir(reachable(folder), nil, ENTRIES_PER_READ)
  if opened then
    repeat
      local batch = opened:readdir()
      for _, entry in ipairs(batch or {}) do
        types[entry.name] = entry.type or "unknown"
      end
    until not batch
    opened:closedir()
  end
  return types
end

---@param folder string
---@return string[] names sorted; none when the folder cannot be read
function fs.list(folder)
  return strings.sorted_keys(fs.entries(folder))
end

---Every file below a folder, at any depth. A link to a folder is not followed.
---@param top string
---@param below? string the folder to list, relative to `top`; by default `top` itself
---@return string[] names relative to `top`
function fs.list_files(top, below)
  local names = {}
  local function visit(prefix)
    for _, child in ipairs(fs.list(top .. "/" .. prefix)) do
      local name = prefix .. child
      local stat = fs.lstat(top .. "/" .. name)
      if stat and stat.type == "directory" then
        visit(name .. "/")
      elseif fs.type(top .. "/" .. name) == "file" then
        table.insert(names, name)
      end
    end
  end
  visit(below and below .. "/" or "")
  return names
end

---Removes one file or link, never a folder.
---@param name string
---@return boolean? ok, string? problem, string? code
function fs.unlink(name)
  return uv.fs_unlink(reachable(name))
end

---Removes a file, or a folder with all that it holds, read-only or not. It follows no link.
---@param name string
---@return boolean gone
function fs.remove(name)
  local literal = path.literal(name)
  local stat = uv.fs_lstat(literal)
  if not stat then
    uv.fs_unlink(literal) -- on Windows libuv cannot stat a Unix socket or a WSL link, yet can remove it
    return true
  elseif stat.type ~= "directory" then
    return uv.fs_unlink(literal) or false
  end
  uv.fs_chmod(literal, fs.PRIVATE_FOLDER)
  for _, child in ipairs(fs.list(literal)) do
    fs.remove(name .. "/" .. child)
  end
  return uv.fs_rmdir(literal) or false
end

return fs
