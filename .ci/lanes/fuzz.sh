#!/usr/bin/env bash
# ./dev test fuzz [SECONDS [TARGET...]]: runs the libFuzzer targets in spec/fuzz, for ten seconds each by default,
# and the target lua, which gives the parsers in spec/fuzz/parsers.lua a number of seeded inputs that takes about as long.
# The corpus grows in build/fuzz from run to run, and an input that fails is saved there.
set -euo pipefail
source .ci/lib.sh

renderer=$(echo core/text/{buffer,character,escape,utf8}.c core/terminal/{ansi,line,screen,sequence,style,terminal}.c)
declare -A sources=(
  [ansi]=$renderer
  [terminal]=$renderer
  [frame]="core/capture/frame.c core/capture/tail.c core/text/boundary.c core/text/escape.c"
  [words]="$(echo core/{text,terminal,capture,excerpt}/*.c) core/posix/text.c -luv"
  [sddl]="core/sddl.c core/sddl_words.c"
  [lua]=""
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

fuzz_c() {
  local files
  read -ra files <<<"${sources[$1]}"
  clang-14 -std=gnu11 -D_GNU_SOURCE -g -O1 -Wall -Wextra -Werror -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
    -iquote core "spec/fuzz/$1.c" "${files[@]}" -o "$work/fuzzer" &&
    "$work/fuzzer" -seed=1 -max_total_time="$seconds" -timeout=60 -dict="spec/fuzz/$1.dict" \
      -artifact_prefix="$work/" "$work/corpus"
}

fuzz_lua() {
  build && PINSH_FUZZ_ROUNDS=$((seconds * 200)) run_specs "$top/build" --run fuzz spec/fuzz
}

need_packages libuv1-dev clang-14 libclang-rt-14-dev libstdc++-12-dev
failed=0
for target in "${targets[@]}"; do
  work=build/fuzz/$target
  mkdir -p "$work/corpus"
  if [[ $target == lua ]]; then fuzz=fuzz_lua; else fuzz=fuzz_c; fi
  if "$fuzz" "$target" >"$work/log" 2>&1; then
    echo "$target: $(tail -n 1 "$work/log")"
  else
    tail -n 100 "$work/log" | sed "s/^/$target: /"
    failed=$((failed + 1))
  fi
done
echo "$((${#targets[@]} - failed)) passed, $failed failed"
((failed == 0))
