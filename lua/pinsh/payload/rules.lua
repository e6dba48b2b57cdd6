-- What a Windows payload takes from Git for Windows or MSYS2. `pin` and the package builder both follow these rules,
-- and PROVENANCE.md states them.
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local imports = require("pinsh.payload.imports")
local path = require("pinsh.path")
local strings = require("pinsh.strings")
local version = require("pinsh.payload.version")

local rules = {}

---@class pinsh.Inventory
---@field required string[] a package is not built without them, and `pin` names those that it lacks
---@field optional string[]

---Not whoami: with no etc/passwd it knows no name, and Windows has its own.
---@type pinsh.Inventory
rules.INVENTORY = {
  required = strings.words([[
    awk base64 basename bash cat chmod cmp comm cp cut cygpath date diff dirname du env expr false find grep gzip head
    kill ln ls mkdir mktemp mv patch printf ps readlink realpath rm rmdir sed seq sh sha256sum sleep sort stat tail tar
    tee timeout touch tr true uname uniq wc which xargs]]),
  optional = strings.words([[
    bunzip2 bzip2 cksum clear column cygwin-console-helper dd df diff3 dos2unix echo egrep expand fgrep file fmt fold
    gawk getopt gunzip hostname iconv id install join locale md5sum mkfifo mount nl nohup nproc numfmt od paste printenv
    pwd sha1sum sha512sum shuf split start stty tac test tput truncate tty unix2dos unlink unxz unzip xxd xz xzcat yes
    zcat]]),
}

rules.RUNTIME = "usr/bin/msys-2.0.dll"

local UPGRADE = "Upgrade Git for Windows with `winget upgrade Git.Git`, or MSYS2 with `pacman -Syu`."

-- Git for Windows has xz only as a native program, outside usr.
local PREFIXES = { "usr", "ucrt64", "mingw64", "clangarm64" }

-- Files that keep their place, as the licences do.
local KEPT = {
  "LICENSE.txt",
  "etc/package-versions.txt",
  -- The runtime starts these to give a native program its Ctrl+C.
  "usr/libexec/getprocaddr32.exe",
  "usr/libexec/getprocaddr64.exe",
  "usr/libexec/getprocaddrarm64.exe",
  -- awk -i inplace
  "usr/lib/gawk/inplace.dll",
  "usr/share/awk/inplace.awk",
  -- What `file` knows
  "usr/share/misc/magic.mgc",
  -- tput and clear
  "usr/share/terminfo/64/dumb",
  "usr/share/terminfo/78/xterm",
  "usr/share/terminfo/78/xterm-256color",
}

-- Drives appear as /c, /tmp is the user's temp folder, and no start of bash waits for a domain controller.
rules.WRITTEN = {
  ["etc/fstab"] = "none / cygdrive binary,posix=0,noacl,user 0 0\nnone /tmp usertemp binary,posix=0,noacl 0 0\n",
  ["etc/nsswitch.conf"] = "passwd: files\ngroup: files\n",
}

---@alias pinsh.Origins table<string, string> the file to copy, by its name in the payload

---@param top string
---@param program string
---@return string? file the program or script
function rules.find_program(top, program)
  for _, prefix in ipairs(PREFIXES) do
    for _, suffix in ipairs({ ".exe", "" }) do
      local file = ("%s/%s/bin/%s%s"):format(top, prefix, program, suffix)
      if fs.type(file) == "file" then
        return file
      end
    end
  end
  -- MinGit has bash under its other name only.
  return program == "bash" and rules.find_program(top, "sh") or nil
end

---@param top string
---@return string? problem if its bash is too old
function rules.find_old_bash(top)
  return version.find_fault(fs.read(rules.find_program(top, "bash") or "") or "")
end

---@param folder string
---@param name string
---@return string? name as the folder spells it, since an import may have any letter case
local function find_library(folder, name)
  for _, child in ipairs(fs.list(folder)) do
    if child:lower() == name:lower() then
      return child
    end
  end
end

---Takes the DLLs that a file imports from `folder`, directly or through one another. The rest are Windows' own.
---@param origins pinsh.Origins
---@param file string
---@param folder string
local function take_libraries(origins, file, folder)
  local image, problem = fs.read(file)
  local names = image and imports(image)
  if not names then
    return errors.raise("PIN_FAILED", "%s cannot be pinned: %s.", file, problem or "it is not a whole 64-bit program")
  end
  for _, name in ipairs(names) do
    local library = origins["usr/bin/" .. name] and name or find_library(folder, name)
    if library and not origins["usr/bin/" .. library] then
      origins["usr/bin/" .. library] = folder .. "/" .. library
      take_libraries(origins, folder .. "/" .. library, folder)
    elseif not library and (name:find("^msys%-") or name:find("^lib")) then
      errors.raise("PIN_FAILED", "%s imports %s, which is not in %s.", path.name(file), name, folder)
    end
  end
end

---@param origins pinsh.Origins
---@param top string
---@param program string
---@return boolean found
local function take_program(origins, top, program)
  local file = rules.find_program(top, program)
  if file and file:find("%.exe$") then
    origins["usr/bin/" .. program .. ".exe"] = file
    take_libraries(origins, file, path.parent(file))
  elseif file then
    origins["usr/bin/" .. program] = file
  end
  return file ~= nil
end

---Chooses the files of a payload. Raises PIN_FAILED when bash is too old, or a program is damaged or lacks a library.
---@param top string a folder laid out as Git for Windows or MSYS2 is
---@param inventory pinsh.Inventory
---@return pinsh.Origins origins
---@return pinsh.Inventory lacking the programs that are not there
function rules.choose(top, inventory)
  local too_old = rules.find_old_bash(top)
  if too_old then
    errors.raise("PIN_FAILED", "The bash of %s cannot be pinned: %s. %s", top, too_old, UPGRADE)
  end
  local origins, lacking = {}, { required = {}, optional = {} }
  for _, kind in ipairs({ "required", "optional" }) do
    for _, program in ipairs(inventory[kind]) do
      if not take_program(origins, top, program) then
        table.insert(lacking[kind], program)
      end
    end
  end
  for _, name in ipairs(KEPT) do
    if fs.type(top .. "/" .. name) == "file" then
      origins[name] = top .. "/" .. name
      if name:find("%.dll$") then
        take_libraries(origins, origins[name], top .. "/usr/bin")
      end
    end
  end
  for _, prefix in ipairs(PREFIXES) do
    for _, name in ipairs(fs.list_files(top, prefix .. "/share/licenses")) do
      origins[name] = top .. "/" .. name
    end
  end
  return origins, lacking
end

return rules
