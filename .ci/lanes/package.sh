#!/usr/bin/env bash
# The payload builder and the packages, as their users get them. The Windows ones run under Wine.
set -euo pipefail
source .ci/lib.sh
source .ci/wine/lib.sh

need_packages unzip bzip2 jq osslsigncode
need_node
build
build_windows
in_wine cmd /c exit # so that no spec waits for Wine to be set up
MSYS2_FILES=$(windows_programs)/Library
TEST_PAYLOAD=$(test_payload)
export MSYS2_FILES TEST_PAYLOAD
run_specs "$top/build" --run package "$@"
