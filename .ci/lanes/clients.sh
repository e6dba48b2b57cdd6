#!/usr/bin/env bash
# pinsh in four real agent clients, against a scripted model. Arguments are Node's test options.
set -euo pipefail
source .ci/lib.sh
source .ci/agents.sh

build
with_agents --test --test-reporter=spec "$@" spec/agents/clients.test.mjs | count_node_tests
