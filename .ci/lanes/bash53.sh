#!/usr/bin/env bash
# The shell's specs on bash 5.3, which Git for Windows has and Debian 12 lacks. Debian 14's static build runs anywhere.
set -euo pipefail
source .ci/lib.sh
source .ci/wine/lib.sh

[[ $* == *spec/* ]] ||
  set -- "$@" spec/shell/{handover,inputs,jobs,pipes,secrets,session,startup,state,stopping,terminal,traps}_spec.lua

bash=$(cached bash-5.3 fetch_newer_bash)/bash
if [[ $("$bash" --version) != *'version 5.3.'* ]]; then
  echo "$bash is not bash 5.3. Name a Debian suite that has it in .ci/wine/cross.sh." >&2
  exit 1
fi

build
root=$top/build/bash53
mkdir -p "$root/share/pinsh"
cp -r build/bin "$root"
ln -sfn "$top/checks" "$root/share/pinsh/checks"
quietly "$root/bin/pinsh" payload pin "$bash" --payload "$root/share/pinsh/payload"
run_specs "$root" "$@"
