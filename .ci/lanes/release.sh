#!/usr/bin/env bash
# What was made with a release, or written against it, still works. Each release is built from git's history.
set -euo pipefail
source .ci/lib.sh

releases=(4c94d1dd9d7435491e211f48b3db67824d69e6b7 8967b3dce32a1cb6b09ed5aef865b26dadaf2abe)

# build_release COMMIT: leaves its sources in source/, its install in root/, and its example, compiled against that
# install, as host.
build_release() {
  mkdir source &&
    git -C "$top" archive "$1" | tar -x -C source &&
    quietly cmake -S source -B build -G Ninja -DPINSH_SPECS=OFF &&
    quietly cmake --build build &&
    quietly cmake --install build --prefix "$PWD/root" &&
    quietly cc source/docs/example/host.c -o host -pthread -Iroot/include -Lroot/lib -lpinsh &&
    rm -r build
}

build
export RELEASES=
for commit in "${releases[@]}"; do
  if ! git cat-file -e "$commit^{commit}" 2>/dev/null; then
    echo "dev: the released commit $commit is not in this checkout. In a shallow clone, run: git fetch --unshallow" >&2
    exit 1
  fi
  once "$cache/release-${commit:0:7}" "$commit" build_release "$commit"
  RELEASES+=$cache/release-${commit:0:7}$'\n'
done
run_specs "$top/build" --run release "$@"
