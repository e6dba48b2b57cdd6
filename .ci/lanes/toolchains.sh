#!/usr/bin/env bash
# What the model reads of real compilers, test runners and linters. Arguments are Node's test options.
set -euo pipefail
source .ci/lib.sh
source .ci/toolchains.sh

build
with_toolchains --test --test-reporter=spec "$@" spec/toolchains/*.test.mjs | count_node_tests
