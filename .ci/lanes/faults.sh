#!/usr/bin/env bash
# The doctor against real faults, as an ordinary user in namespaces of their own, with loopback as the only network.
set -euo pipefail
source .ci/lib.sh

build
need_packages lua-busted iproute2 git curl openssl openssh-client gnupg make g++ locales \
  python3-venv python3-pip cargo default-jdk-headless maven
need_conda agents-node nodejs=24
need_conda faults openssh docker-cli
need_modules "$top/spec/support/managers"
once "$cache/faults-locales" zh_CN.GBK localedef -f GBK -i zh_CN ./zh_CN.GBK

folder=$(mktemp -d)
trap 'rmdir "$folder"' EXIT
# The mounts and the servers end with the namespaces.
env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8 FAULTS="$folder" TOP="$top" CACHE="$cache" \
  unshare --map-root-user --net --mount --pid --fork --kill-child --mount-proc sh spec/faults/enter.sh \
  "$top/build/bin/pinsh-lua" spec/support/busted.lua spec/faults/proof.lua "$@" </dev/null
