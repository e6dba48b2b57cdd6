#!/usr/bin/env bash
# What was made with the last release, or written against it, still works. The release is built from git's history.
set -euo pipefail
source .ci/lib.sh

released=4c94d1dd9d7435491e211f48b3db67824d69e6b7

if ! git cat-file -e "$released^{commit}" 2>/dev/null; then
  echo "dev: the released commit $released is not in this checkout. In a shallow clone, run: git fetch --unshallow" >&2
  exit 1
fi

# Leaves its sources in source/, its install in root/, and its example compiled against that install as host.
build_release() {
  mkdir source &&
    git -C "$top" archive "$released" | tar -x -C source &&
    quietly cmake -S source -B build -G Ninja -DPINSH_SPECS=OFF &&
    quietly cmake --build build &&
    quietly cmake --install build --prefix "$PWD/root" &&
    quietly cc source/docs/example/host.c -o host -pthread -Iroot/include -Lroot/lib -lpinsh &&
    rm -r build
}

build
export RELEASE=$cache/release
once "$RELEASE" "$released" build_release
run_specs "$top/build" --run release "$@"
