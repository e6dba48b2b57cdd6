#!/usr/bin/env bash
# The specs, on the Windows build under Wine. Every spec in a file runs, except those tagged #linux.
# `--shard 1/2` as the first arguments runs every second file, so that two runs can share the work.
set -euo pipefail
source .ci/lib.sh
source .ci/wine/lib.sh

# Prints every spec file. Those of the doctor and the C API mostly need Linux programs, so they count only with a
# spec that is tagged #windows.
find_specs() {
  local file
  find spec -name node_modules -prune -o -name '*_spec.lua' -print | sort | while read -r file; do
    if [[ $file != spec/@(doctor|checks|embedding)/* ]] || grep -q '#windows' "$file"; then
      echo "$file"
    fi
  done
}

shard=1/1
if [[ ${1-} == --shard ]]; then
  shard=$2
  shift 2
fi
if [[ $* != *spec/* ]]; then
  mapfile -t files < <(find_specs | sed -n "${shard/\//\~}p")
  set -- "$@" "${files[@]}"
fi

need_modules "$top/spec/clients"
build_windows
in_wine "Z:$top/build-windows/bin/pinsh-lua.exe" spec/windows/busted.lua --run windows "$@" </dev/null
