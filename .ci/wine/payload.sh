# shellcheck shell=bash
# The payload that the specs use under Wine: real MSYS2 bash and gawk, a stand-in for coreutils, and a runtime that
# is patched to fork under Wine. It lives in the cache and is only ever mounted, so it cannot reach a package.

stock_runtime=2813d00f34d60d17b5b192acd3450720966fa103fb0669c3f69c36c67204a66b
patched_runtime=39064cc8deed56d531f956192e2935765b53af355f2c11f0d725c21c1e8f9cf6

# replace_bytes FILE FROM TO, in hexadecimal.
replace_bytes() {
  FROM=$2 TO=$3 perl -0777 -pi -e '$from = pack "H*", $ENV{FROM}; s/\Q$from\E/pack "H*", $ENV{TO}/e' "$1"
}

patch_runtime() {
  sha256sum --check --quiet <<<"$stock_runtime  $1"
  # Round the area for XSAVE up to 64 bytes, which some processors need.
  replace_bytes "$1" 4889d94883c3484829dc895c24244831c0 89d983cb3f83c3494829dc895c242431c0
  # Wine says that no pipe has room left, so read the pipe's size in its place.
  replace_bytes "$1" 8b4d3c8b15460a2b00 8b4d388b15460a2b00
  # A stack that was only reserved does not grow in a forked child, so make it writable.
  replace_bytes "$1" 488b897801000041b90100000041b800200000 488b897801000041b90400000041b800200000
  sha256sum --check --quiet <<<"$patched_runtime  $1"
}

build_test_payload() {
  local bin=$1/usr/bin programs tool
  programs=$(windows_programs)
  mkdir -p "$bin" "$1/usr/libexec" "$1/etc"
  cp "$programs"/Library/usr/bin/{bash,sh,awk,gawk,cygpath,iconv,kill,ps}.exe "$bin"
  cp "$programs"/Library/usr/bin/msys-{2.0,gcc_s-seh-1,gmp-10,iconv-2,intl-8,mpfr-6,ncursesw6,readline8}.dll "$bin"
  cp "$programs"/Library/usr/libexec/getprocaddr{32,64}.exe "$1/usr/libexec"
  patch_runtime "$bin/msys-2.0.dll"

  x86_64-w64-mingw32-gcc -O1 -Wall -Wextra -Werror -ffreestanding -nostdlib -e start -s -o "$1/userland.exe" \
    spec/windows/programs/{msys_start,userland}.c "$bin/msys-2.0.dll"
  while read -r tool; do
    cp "$1/userland.exe" "$bin/$tool.exe"
  done < <(grep -oP '\{"\K\w+(?=", )' spec/windows/programs/userland.c)
  rm "$1/userland.exe"

  printf '%s\n' 'none / cygdrive binary,posix=0,noacl,user 0 0' 'none /tmp usertemp binary,posix=0,noacl 0 0' \
    >"$1/etc/fstab"
  printf '%s\n' 'passwd: files' 'group: files' >"$1/etc/nsswitch.conf"
  (cd "$1" && sha256sum etc/* usr/*/* >checksums.sha256)
}

test_payload() {
  cached windows-test-payload build_test_payload .ci/wine/payload.sh spec/windows/programs/{msys*,userland.c}
}
