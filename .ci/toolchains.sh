# shellcheck shell=bash disable=SC2154 # sourced after lib.sh, which sets `top` and `cache`
# Real compilers, test runners and linters, for the toolchains lane and its benchmark.

install_toolchains() {
  cp "$top/spec/toolchains/package.json" . && quietly npm install --no-audit --no-fund --no-package-lock --ignore-scripts
}

# with_toolchains NODE_ARGUMENT...: runs Node beside the tools, with no network and an empty environment.
with_toolchains() {
  need_packages iproute2 gcc g++ make git cargo python3-pytest default-jdk-headless junit4 unicode-data
  need_conda agents-node nodejs=24
  local path=$cache/agents-node/bin:/usr/sbin:/usr/bin:/sbin:/bin
  PATH=$path once "$cache/toolchains" "$(<"$top/spec/toolchains/package.json")" install_toolchains
  # shellcheck disable=SC2016
  env -i PATH="$path" NO_COLOR=1 PINSH_TOOLCHAINS="$cache/toolchains/node_modules" PINSH="${PINSH:-$top/build/bin/pinsh}" \
    unshare --map-root-user --net sh -c 'ip link set lo up && exec node "$@"' sh "$@" </dev/null
}
