#!/usr/bin/env bash
# Runs a Windows program in the Wine root. The caller makes fresh mount, network and PID namespaces, so every process
# ends with this script and only loopback can be reached.
#
#   sandbox.sh ROOT [--keep] [--bind FOLDER PLACE | --copy FOLDER PLACE]... -- PROGRAM [ARGUMENT]...
#
# --keep writes to ROOT itself; without it, changes to the prefix are dropped. --bind shares a folder for real, and
# --copy shows one whose changes are dropped.
set -euo pipefail

image=$1
shift
scratch=$image.mount
root=$scratch/root
layers=0
user=tester

# Shows the folder $1 at $2, with its changes kept in memory.
mount_copy() {
  local layer=$scratch/$((layers += 1))
  mkdir -p "$layer/upper" "$layer/work" "$2"
  mount -t overlay overlay -o "lowerdir=$1,upperdir=$layer/upper,workdir=$layer/work,xino=on" "$2"
}

mount_shared() {
  mkdir -p "$2"
  mount --rbind "$1" "$2"
}

# Renames the template's user. Many real profiles have a space or Chinese in their path, and so should ours.
rename_user() {
  local prefix=$root/prefix escaped='\\x6d4b\\x8bd5 user' # as Wine's registry files spell it
  user='测试 user'
  mv "$prefix/drive_c/users/tester" "$prefix/drive_c/users/$user"
  sed -i "s/\\\\tester\\b/\\\\$escaped/" "$prefix"/{system,user}.reg
}

mkdir -p "$scratch"
mount -t tmpfs tmpfs "$scratch"
if [[ $1 == --keep ]]; then
  mount_shared "$image" "$root"
  shift
else
  mount_copy "$image" "$root"
  rename_user
fi
mount_shared /dev "$root/dev"
mount_shared /sys "$root/sys"
mount -t proc proc "$root/proc"
mount -t tmpfs tmpfs "$root/tmp"
while [[ $1 != -- ]]; do
  case $1 in
    --bind) mount_shared "$2" "$root$3" ;;
    --copy) mount_copy "$2" "$root$3" ;;
  esac
  shift 3
done
shift
ip link set lo up

environment=(
  PATH=/usr/bin:/bin HOME=/root "USER=$user" LC_ALL=C.UTF-8
  XDG_RUNTIME_DIR=/tmp WINEPREFIX=/prefix "WINEDEBUG=${WINEDEBUG:--all}"
  "WINEDLLOVERRIDES=${WINEDLLOVERRIDES:-}mshtml=;winedbg.exe=d;winemenubuilder.exe=d"
  'WINEPATH=C:\programs;C:\programs\powershell;C:\python'
  POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off
)
for name in "${!PINSH_@}"; do
  environment+=("$name=${!name}")
done
inside() {
  env -i "${environment[@]}" "$(command -v chroot)" "$root" env -C "${WINE_START:-/}" "$@"
}

gcc -shared -fPIC -O1 -Wall -Wextra -Werror -D_GNU_SOURCE -o "$root/tmp/server_guard.so" .ci/wine/server_guard.c

# Wine's services start apart from the program, so that they hold none of its streams.
inside LD_PRELOAD=/tmp/server_guard.so /usr/lib/wine/wineserver64 --persistent </dev/null >/dev/null 2>"$scratch/server.log"
inside /usr/lib/wine/wine64 cmd /c exit </dev/null >/dev/null 2>&1

# A program whose server has died waits for ever.
inside /usr/lib/wine/wineserver64 --wait </dev/null &
server=$!
inside /usr/lib/wine/wine64 "$@" <&0 &
status=0
wait -n -p ended || status=$?
if ((ended == server)); then
  printf '\n%s\n' "Wine's server died. It said:" "$(tail "$scratch/server.log")" >&2
  exit 1
fi
inside /usr/lib/wine/wineserver64 --kill || true
exit "$status"
