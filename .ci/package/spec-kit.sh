#!/usr/bin/env bash
# spec-kit.sh FOLDER: what a Windows machine needs beside a checkout to run the specs. It is an install root with no
# payload, and with the specs' programs in bin/ and busted in lua/.
set -euo pipefail
source .ci/lib.sh
source .ci/wine/cross.sh

need_packages lua-busted
build_windows
SOURCE_DATE_EPOCH=$(source_date) quietly cmake --install build-windows --prefix "$1"
cp build-windows/bin/*.exe "$1/bin"
mkdir -p "$1/lua"
tar -c --dereference --ignore-failed-read -C /usr/share/lua/5.4 . | tar -x -C "$1/lua"
