-- Stand-ins for the two Git for Windows archives, made from real MSYS2 files and laid out as the real ones are.
local env = require("pinsh.env")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local sha256 = require("pinsh.core.sha256")

local archives = {}

archives.msys2 = assert(env.get("MSYS2_FILES"), "run these specs with ./dev test package")

local LAY_OUT = [[
  mkdir -p minimal/{usr/bin,etc,mingw64/share/licenses/zlib} full/{usr/{lib,share},etc,mingw64/bin,dev} archives
  cp -r "$MSYS2_FILES"/usr/{bin,libexec} full/usr
  cp -r "$MSYS2_FILES"/usr/lib/gawk full/usr/lib
  cp -r "$MSYS2_FILES"/usr/share/{licenses,awk} full/usr/share
  # A native program with a library of its own, in the place of xz.
  x86_64-w64-mingw32-gcc -s -shared -o full/mingw64/bin/liblzma-5.dll -xc - <<<'int five(void) { return 5; }'
  x86_64-w64-mingw32-gcc -s -o full/mingw64/bin/xz.exe full/mingw64/bin/liblzma-5.dll -xc - \
    <<<'int five(void); int main(void) { return five(); }'
  cp full/usr/bin/{sh.exe,awk.exe,msys-2.0.dll} minimal/usr/bin
  cp full/usr/bin/ps.exe minimal/usr/bin/ssh.exe
  cp full/usr/bin/ps.exe 'full/usr/bin/[.exe'
  ln -f full/usr/bin/awk.exe full/usr/bin/gawk.exe
  ln -s /proc/self/fd full/dev/fd
  echo '#!/bin/sh' >full/usr/bin/egrep
  echo licence | tee minimal/LICENSE.txt >minimal/mingw64/share/licenses/zlib/LICENSE
  echo 'bash 5.2' >minimal/etc/package-versions.txt
  printf '%s\n' 'bash 5.2' 'tar 1.35' >full/etc/package-versions.txt
]]

local PACK = [[
  (cd minimal && cmake -E tar cf ../archives/minimal.zip --format=zip -- *)
  tar -cf archives/full.tar.bz2 -I "bzip2 -1" -C full usr etc mingw64 dev
]]

local PINS = [[
set(RELEASE_URL "file:///no/such/release")
set(MINIMAL_ARCHIVE minimal.zip)
set(MINIMAL_SHA256 %s)
set(FULL_ARCHIVE full.tar.bz2)
set(FULL_SHA256 %s)
set(REQUIRED_PROGRAMS %s)
set(OPTIONAL_PROGRAMS egrep start xz zcat)
]]

--- `change` is a bash script that runs in the folder that holds minimal/ and full/, before they are packed.
function archives.make(options)
  options = options or {}
  local folder = scratch.folder()
  local made = program.run({ "bash", "-ec", LAY_OUT .. (options.change or "") .. "\n" .. PACK }, { cwd = folder })
  assert(made.code == 0, made.stderr)
  local set = { folder = folder .. "/archives", pins = folder .. "/pins.cmake" }
  local minimal, full = sha256.file(set.folder .. "/minimal.zip"), sha256.file(set.folder .. "/full.tar.bz2")
  assert(fs.write(set.pins, PINS:format(minimal, full, options.programs or "awk bash cygpath gawk kill ps sh")))
  return set
end

return archives
