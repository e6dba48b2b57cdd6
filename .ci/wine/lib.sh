# shellcheck shell=bash
# Runs Windows programs under Wine 10, in a Debian 13 root kept in the cache. Source .ci/lib.sh first.
# shellcheck disable=SC2154 # cache

# shellcheck source=cross.sh
source .ci/wine/cross.sh
# shellcheck source=payload.sh
source .ci/wine/payload.sh

# Takes the arguments of sandbox.sh. WINE_TIMEOUT bounds the run, in seconds.
sandbox() {
  timeout --foreground --verbose --signal KILL "${WINE_TIMEOUT:-1800}" \
    unshare --mount --net --pid --fork --kill-child bash .ci/wine/sandbox.sh "$@"
}

# Debian 12's own Wine 8 cannot make the pipes that MSYS needs.
build_wine_root() {
  need_packages debootstrap
  local mirror
  mirror=$(debian_mirror)
  unshare --mount debootstrap --variant=minbase trixie "$1" "$mirror"
  DEBIAN_FRONTEND=noninteractive chroot "$1" apt-get install --yes --no-install-recommends wine wine64
  chroot "$1" apt-get clean
  mkdir "$1/prefix"
  WINEDLLOVERRIDES='mscoree=;' sandbox "$1" --keep -- wineboot --init
}

# Prints the folder with Node and npm, PowerShell 7 in powershell/, and the stock MSYS2 files in Library/.
windows_programs() {
  CONDA_OVERRIDE_WIN=10 need_conda windows-programs --platform win-64 \
    m2-bash=5.2.037.2 m2-msys2-runtime=3.6.1.4 m2-gawk powershell=7.5.4 nodejs=22 && echo "$cache/windows-programs"
}

# Prints the folder with Python, which also brings Microsoft's own ucrtbase.dll.
windows_python() {
  CONDA_OVERRIDE_WIN=10 need_conda windows-python --platform win-64 python=3.13 && echo "$cache/windows-python"
}

build_relay() {
  x86_64-w64-mingw32-gcc -O1 -Wall -Wextra -Werror -s -o "$1/relay.exe" spec/windows/programs/relay.c -lshlwapi
}

# in_wine [--bind FOLDER PLACE]... PROGRAM [ARGUMENT]...: runs a program in a fresh copy of the prefix, starting in
# the checkout, which is on drive Z: under its own path. The programs above are on PATH, in C:\programs and C:\python.
in_wine() {
  if ((EUID != 0)); then
    echo "Wine runs in a chroot, which needs root. Run this with sudo." >&2
    return 1
  fi
  need_packages iproute2 gcc libc6-dev gcc-mingw-w64-x86-64-win32 lua-busted
  local root programs python payload relay mounts=()
  root=$(cached wine-root build_wine_root)
  programs=$(windows_programs)
  python=$(windows_python)
  payload=$(test_payload)
  relay=$(cached windows-relay build_relay spec/windows/programs/relay.c)
  while [[ $1 == --bind ]]; do
    mounts+=("${@:1:3}")
    shift 3
  done
  WINE_START=$PWD sandbox "$root" "${mounts[@]}" --bind "$PWD" "$PWD" \
    --copy /usr/share/lua /usr/share/lua \
    --copy "$programs" /prefix/drive_c/programs \
    --copy "$python" /prefix/drive_c/python \
    --copy "$relay" /prefix/drive_c/relay \
    --copy "$payload" "$PWD/build-windows/share/pinsh/payload/win32-x64" \
    -- 'C:\relay\relay.exe' "$@"
}
