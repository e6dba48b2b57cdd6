#!/usr/bin/env bash
# The reader of commands against shfmt and bash, on generated commands. PINSH_COMMANDS says how many.
set -euo pipefail
source .ci/lib.sh

need_conda shfmt go-shfmt=3.12.0
build
SHFMT=$cache/shfmt/bin/shfmt run_specs "$top/build" "$@" spec/syntax/oracles.lua
