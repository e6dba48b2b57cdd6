# shellcheck shell=bash disable=SC2154 # sourced by lint.sh, which sets `fix` and `cache`

# StyLua is its makers' own build from npm: conda-forge's reads only Lua 5.1.
lint_lua_format() {
  need_npm_tools
  if $fix; then stylua "$@"; else stylua --check --output-format unified "$@"; fi
}

lint_lua() {
  need_packages lua-check
  luacheck --quiet --no-color --codes --formatter plain "$@"
}

# Only fs.lua knows how to reach a long path on Windows.
lint_file_calls() {
  ! grep --with-filename --line-number '\.fs_[a-z]' "$@" | grep -v '^lua/pinsh/fs\.lua:' |
    sed 's/$/  <- use pinsh.fs/' | grep .
}

# The checker always reads the whole source. Only what it finds in the given files is reported.
lint_lua_types() {
  need_conda lint-lua lua-language-server=3.17.1
  PATH=$cache/lint-lua/bin:$PATH
  need_packages jq
  local work found
  work=$(mktemp -d)
  quietly lua-language-server --check "$top" --checklevel Warning --check_format json --check_out_path "$work/found" \
    --logpath "$work/log" --metapath "$cache/lint-lua/meta" 2>"$work/output" || [[ -s $work/found ]] || {
    cat "$work/output" >&2
    rm -r "$work"
    return 1
  }
  found=$(jq -r 'objects | to_entries[] | . as $found | $ARGS.positional[] as $file
    | select($found.key | endswith("/" + $file))
    | $found.value[] | "\($file):\(.range.start.line + 1): \(.message | split("\n")[0]) [\(.code)]"' \
    --args "$@" <"$work/found")
  rm -r "$work"
  [[ -z $found ]] || ! echo "$found"
}
