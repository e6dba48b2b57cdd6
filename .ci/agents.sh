# shellcheck shell=bash disable=SC2154 # sourced after lib.sh, which sets `top` and `cache`
# The real agent clients, for the clients lane and the agent benchmark.

install_agents() {
  cp "$top/spec/agents/package.json" . && quietly npm install --no-audit --no-fund --no-package-lock --ignore-scripts
}

# with_agents NODE_ARGUMENT...: runs Node beside the clients, with loopback as the only network and an empty environment.
with_agents() {
  need_packages iproute2 g++ git tmux
  need_conda agents-node nodejs=24
  local path=$cache/agents-node/bin:/usr/sbin:/usr/bin:/sbin:/bin
  PATH=$path once "$cache/agents" "$(<"$top/spec/agents/package.json")" install_agents
  # shellcheck disable=SC2016
  env -i PATH="$path" NO_COLOR=1 PINSH_AGENTS="$cache/agents/node_modules" PINSH="$top/build/bin/pinsh" \
    unshare --map-root-user --net sh -c 'ip link set lo up && exec node "$@"' sh "$@" </dev/null
}
