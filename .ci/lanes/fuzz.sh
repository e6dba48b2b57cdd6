#!/usr/bin/env bash
# ./dev test fuzz [SECONDS [TARGET...]]: runs the libFuzzer targets in spec/fuzz, for ten seconds each by default.
# The corpus grows in build/fuzz from run to run, and an input that fails is saved there.
set -euo pipefail
source .ci/lib.sh

renderer=$(echo core/stream/{ansi,buffer,character,escape,line,screen,sequence,style,terminal}.c)
declare -A sources=(
  [ansi]=$renderer
  [terminal]=$renderer
  [frame]="core/stream/frame.c core/stream/tail.c core/stream/boundary.c core/stream/escape.c"
  [sddl]="core/sddl.c core/sddl_words.c"
)
seconds=${1:-10}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=("${!sources[@]}")
for target in "${targets[@]}"; do
  if [[ ! $seconds =~ ^[1-9][0-9]*$ || ! -v sources[$target] ]]; then
    echo "usage: ./dev test fuzz [SECONDS [TARGET...]], where the targets are: ${!sources[*]}" >&2
    exit 2
  fi
done

need_packages clang-14 libclang-rt-14-dev libstdc++-12-dev
failed=0
for target in "${targets[@]}"; do
  work=build/fuzz/$target
  mkdir -p "$work/corpus"
  read -ra files <<<"${sources[$target]}"
  clang-14 -std=gnu11 -g -O1 -Wall -Wextra -Werror -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
    -iquote core "spec/fuzz/$target.c" "${files[@]}" -o "$work/fuzzer"
  if "$work/fuzzer" -seed=1 -max_total_time="$seconds" -timeout=60 -dict="spec/fuzz/$target.dict" \
    -artifact_prefix="$work/" "$work/corpus" 2>"$work/log"; then
    echo "$target: $(tail -n 1 "$work/log")"
  else
    tail -n 50 "$work/log"
    failed=$((failed + 1))
  fi
done
echo "$((${#targets[@]} - failed)) passed, $failed failed"
((failed == 0))
