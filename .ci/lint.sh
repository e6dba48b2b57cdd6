#!/usr/bin/env bash
# ./dev lint [--fix] [FILE_OR_FOLDER...]: formatters and linters on all code, and type checkers on the source.
# --fix lets the formatters rewrite files. Every tool runs, even after one has failed.
set -euo pipefail
source .ci/lib.sh
source .ci/lint/c.sh
source .ci/lint/lua.sh
source .ci/lint/javascript.sh

fix=false
paths=()
for argument; do
  if [[ $argument == --fix ]]; then
    fix=true
  elif [[ -e $argument ]]; then
    paths+=("$argument")
  else
    echo "lint: $argument is neither --fix nor a path in $top" >&2
    exit 2
  fi
done

files=()
while IFS= read -r -d '' file; do
  if [[ -f $file ]]; then files+=("$file"); fi
done < <(git ls-files -z --cached --others --exclude-standard --deduplicate -- "${paths[@]}")
wait $!

lint_shell() {
  need_packages shellcheck
  shellcheck --shell bash --format gcc "$@"
}

lint_workflows() {
  need_packages shellcheck
  need_conda lint-workflows actionlint=1.7.12
  "$cache/lint-workflows/bin/actionlint" -oneline "$@"
}

# step TOOL PATTERN: runs the function lint_TOOL on the files that match the regular expression, if there are any.
failed=()
step() {
  local file chosen=()
  for file in "${files[@]}"; do
    if [[ $file =~ $2 ]]; then chosen+=("$file"); fi
  done
  ((${#chosen[@]} > 0)) || return 0
  echo "lint: $1 (${#chosen[@]} files)" >&2
  # In the background, because a tested command would run without `set -e`.
  "lint_$1" "${chosen[@]}" </dev/null &
  wait $! || failed+=("$1")
}

step c_format '\.[ch]$'
step lua_format '\.lua$|^\.(busted|luacheckrc)$'
step javascript_format '\.([cm]?js|ts)$'
step shell '\.(sh|bash)$|^(dev|\.ci/run)$'
step workflows '^\.github/workflows/'
step lua '\.lua$'
step file_calls '^(lua|checks)/.*\.lua$'
step javascript '\.[cm]?js$'
step lua_types '^(lua|checks)/.*\.lua$'
step javascript_types '^runtime/.*\.([cm]?js|ts)$'
step c '\.c$'

if ((${#failed[@]} > 0)); then
  echo "lint: failed: ${failed[*]}. ./dev lint --fix mends the formatting." >&2
  exit 1
fi
echo "lint: ${#files[@]} files are clean" >&2
