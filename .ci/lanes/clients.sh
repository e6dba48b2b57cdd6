#!/usr/bin/env bash
# pinsh in six real agent clients, against a scripted model. Arguments are Node's test options and test files.
set -euo pipefail
source .ci/lib.sh
source .ci/agents.sh

[[ $* == *.test.mjs* ]] || set -- "$@" spec/agents/*.test.mjs

build
with_agents --test --test-reporter=spec --test-concurrency=2 "$@" | count_node_tests
