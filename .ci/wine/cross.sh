# shellcheck shell=bash
# The MinGW cross build. Source .ci/lib.sh first, and run from the top of the checkout.
# shellcheck disable=SC2154 # top and cache

# Prints the address of the Debian mirror that apt uses.
debian_mirror() {
  local mirror
  # shellcheck disable=SC2016 # apt expands the format
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  if [[ -z $mirror ]]; then
    echo "apt knows no Debian mirror. Run apt-get update, then try again." >&2
    return 1
  fi
  echo "$mirror"
}

# cached NAME RECIPE INPUT...: prints the cache folder that the function RECIPE fills, and runs RECIPE if it has not
# run for these input files. The inputs are in the folder's name, so checkouts of different versions do not collide.
cached() {
  local key folder
  key=$({ declare -f "$2" && cat /dev/null "${@:3}"; } | sha256sum)
  folder=$cache/$1-${key:0:12}
  once "$folder" "$key" follow_recipe "$2" "$folder" && echo "$folder"
}

# In a shell of its own, since set -e has no effect on a function that is called as a condition.
follow_recipe() {
  echo "dev: preparing $2"
  # shellcheck disable=SC2016
  quietly env -C "$top" bash -euo pipefail -c 'source .ci/lib.sh; source .ci/wine/lib.sh; "$@"' recipe "$@"
}

# private_apt FOLDER SOURCE... -- ARGUMENT...: runs apt-get in a folder, on other sources than the machine's. A source
# is a type and a suite, such as "deb-src trixie".
private_apt() {
  local folder=$1 state=$1/apt mirror
  mirror=$(debian_mirror)
  mkdir -p "$state/lists/partial"
  while shift && [[ $1 != -- ]]; do
    echo "${1% *} [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror ${1#* } main"
  done >"$state/sources.list"
  local options=(-o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state")
  apt-get "${options[@]}" update
  env -C "$folder" apt-get "${options[@]}" "${@:2}"
  rm -r "$state"
}

# Puts Debian's archives of the releases in core/cmake/dependencies/pins.cmake into $1.
fetch_sources() {
  local name
  local -A packages=([lua]=lua5.4/trixie [uv]=libuv1/trixie [luv]=lua-luv/trixie [cjson]=lua-cjson/bookworm
    [argparse]=lua-argparse/bookworm)
  private_apt "$1" 'deb-src trixie' 'deb-src bookworm' -- source --download-only --tar-only "${packages[@]}"
  for name in "${!packages[@]}"; do
    mv "$1/${packages[$name]%/*}"_*.orig.tar.gz "$1/$name.tar.gz"
  done
}

fetch_newer_bash() {
  private_apt "$1" 'deb forky' -- download bash-static/forky
  dpkg-deb --fsys-tarfile "$1"/*.deb | tar -x --to-stdout ./usr/bin/bash-static >"$1/bash"
  chmod +x "$1/bash"
}

build_dependencies() {
  mkdir "$1/sources"
  fetch_sources "$1/sources"
  cmake -G Ninja -S core/cmake/dependencies -B "$1/build" --toolchain "$PWD/core/cmake/mingw.cmake" \
    -DARCHIVES="$1/sources" --install-prefix "$1"
  cmake --build "$1/build" --target install
  rm -r "$1/build"
}

# Prints the prefix that holds Lua, libuv, luv, cjson and argparse for Windows, with their licences in share/licenses.
windows_dependencies() {
  need_packages gcc-mingw-w64-x86-64-win32 debian-archive-keyring cmake ninja-build lua5.4
  cached windows-dependencies build_dependencies core/cmake/dependencies/*
}

# Prints the time of the last commit, which dates the programs, so that the same sources give the same bytes.
source_date() {
  git -C "$top" log -1 --format=%ct 2>/dev/null || date +%s
}

# build_windows [FOLDER [CMAKE_OPTION...]]: builds for Windows, into build-windows/ by default.
# shellcheck disable=SC2120
build_windows() (
  local folder=${1:-$top/build-windows} dependencies
  dependencies=$(windows_dependencies)
  take_turn "${folder##*/}"
  grep -qsF "$dependencies" "$folder/build.ninja" || quietly cmake -S "$top" -B "$folder" -G Ninja \
    --toolchain "$top/core/cmake/mingw.cmake" -DPINSH_DEPENDENCIES="$dependencies" "${@:2}"
  SOURCE_DATE_EPOCH=$(source_date) quietly cmake --build "$folder"
)
