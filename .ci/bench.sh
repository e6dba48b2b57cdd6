#!/usr/bin/env bash
# ./dev bench [NAME...]: prints a Markdown table of figures and targets. Each name is a script in spec/bench.
# The name logs is followed by the folder of the labelled logs, which docs/performance.md says how to get.
set -euo pipefail
source .ci/lib.sh
source .ci/agents.sh
source .ci/toolchains.sh

install_peers() {
  cp "$top/spec/bench/peers/package.json" .
  quietly npm install --no-audit --no-fund --no-package-lock --ignore-scripts
}

# Loopback is the only network inside, as one of the peers calls out when it starts.
offline() {
  # shellcheck disable=SC2016
  unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
}

measure() {
  case $1 in
    agent) with_agents spec/bench/agent.mjs ;;
    dsh) bash .ci/with-dsh.sh node spec/bench/dsh.mjs ;;
    toolchains) with_toolchains spec/bench/toolchains.mjs ;;
    wine) ./dev wine pinsh-lua spec/bench/wine.lua ;;
    *) offline node "spec/bench/$1.mjs" "$top/build/bin/pinsh" ;;
  esac
}

build
need_node
need_packages iproute2
export PINSH_BENCH_PEERS=$cache/bench-peers
once "$PINSH_BENCH_PEERS" "$(sha256sum <spec/bench/peers/package.json)" install_peers

(($#)) || set -- latency rules dsh jobs output pipes toolchains sessions neighbours scaling rescue doctor agent wine
printf '%s\n' '| Measure | Result | Target | |' '|---|---|---|---|'
while (($#)); do
  if [[ $1 == logs ]]; then
    offline node spec/bench/logs.mjs "$top/build/bin/pinsh" "${2:?logs needs the folder of the labelled logs}"
    shift
  else
    measure "$1"
  fi
  shift
done
