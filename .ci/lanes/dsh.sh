#!/usr/bin/env bash
# The plugin in the real DeepSeek Harness, against a scripted model. Arguments are spec files and Node's test options.
set -euo pipefail
source .ci/lib.sh

(($#)) || set -- spec/dsh/*.test.mjs
NO_COLOR=1 bash .ci/with-dsh.sh node --test --test-concurrency=1 --test-timeout=900000 --test-reporter=spec "$@" </dev/null |
  count_node_tests
