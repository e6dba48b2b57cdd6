# shellcheck shell=bash
# What the dev script and the lanes share. Everything here writes to stderr only.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Tools and downloads that outlive a checkout.
cache=${PINSH_DEV_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pinsh-dev}
mkdir -p "$cache"

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# take_turn NAME: waits until no other lane holds this name, and holds it until the calling subshell ends.
take_turn() {
  exec 9>"$cache/$1.lock"
  flock 9
}

# need_packages NAME...: installs those of Debian's packages that are missing.
need_packages() (
  local present
  present=$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed) || true
  ((present < $#)) || return 0
  take_turn apt
  echo "dev: installing $*" >&2
  as_root apt-get -o DPkg::Lock::Timeout=600 update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -o DPkg::Lock::Timeout=600 install -y -qq --no-install-recommends "$@" >&2 </dev/null 9>&-
)

# once FOLDER KEY COMMAND...: fills a folder by running the command in it, unless it was already filled for this key.
once() (
  local folder=$1 key=$2
  shift 2
  take_turn "${folder##*/}"
  [[ -f $folder/.ready && $(<"$folder/.ready") == "$key" ]] && exit
  rm -rf "$folder"
  mkdir -p "$folder"
  cd "$folder" && "$@" >&2 9>&- && printf %s "$key" >"$folder/.ready"
)

# need_conda NAME SPEC...: makes $cache/NAME a conda-forge environment with these packages.
need_conda() {
  local name=$1
  shift
  once "$cache/$name" "$*" create_conda "$cache/$name" "$@"
}

create_conda() {
  if ! command -v micromamba >/dev/null; then
    echo "dev: this needs micromamba on PATH, to install from conda-forge: ${*:2}"
    return 1
  fi
  cd / && rmdir "$1" && micromamba create -y -q -p "$1" --override-channels -c conda-forge "${@:2}"
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || {
    echo "$output" >&2
    return 1
  }
}

# build [FOLDER [CMAKE_OPTION...]]: builds for this machine, into build/ by default.
# shellcheck disable=SC2120
build() (
  local folder=${1:-$top/build}
  need_packages gcc libc6-dev cmake ninja-build pkgconf \
    lua5.4 liblua5.4-dev lua-luv-dev lua-cjson-dev libuv1-dev nettle-dev lua-argparse
  take_turn "${folder##*/}"
  [[ -f $folder/build.ninja ]] || quietly cmake -S "$top" -B "$folder" -G Ninja "${@:2}"
  quietly cmake --build "$folder"
)

# need_node: Node and npm. A machine that has them from elsewhere keeps its own.
need_node() {
  command -v npm >/dev/null || need_packages nodejs npm
}

# need_modules FOLDER: installs the npm packages that a folder's package.json pins, in that folder.
need_modules() (
  need_node
  take_turn modules
  cmp -s "$1/package.json" "$1/node_modules/.installed" && return
  (cd "$1" && quietly npm install --no-audit --no-fund --no-package-lock --ignore-scripts)
  cp "$1/package.json" "$1/node_modules/.installed"
)

# count_node_tests: passes the report of Node's test runner through, and ends it as every lane ends.
count_node_tests() {
  local line summary='^ℹ (pass|fail|cancelled) ([0-9]+)$'
  local -A counts=()
  while IFS= read -r line; do
    printf '%s\n' "$line"
    if [[ $line =~ $summary ]]; then counts[${BASH_REMATCH[1]}]=${BASH_REMATCH[2]}; fi
  done
  echo "${counts[pass]-0} passed, $((${counts[fail]-0} + ${counts[cancelled]-0})) failed"
}

# run_specs BUILD_FOLDER [BUSTED_ARGUMENT...]: runs the native specs, or the ones named, on that build.
run_specs() {
  need_packages lua-busted git make procps curl openssl strace bubblewrap python3 gnupg pinentry-curses bsdutils vim-tiny less whiptail
  need_modules "$top/spec/clients"
  need_modules "$top/spec/support/managers"
  "$1/bin/pinsh-lua" spec/support/busted.lua "${@:2}" </dev/null
}
