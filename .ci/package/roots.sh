# shellcheck shell=bash disable=SC2154 # sourced by package.sh, after .ci/wine/lib.sh
# What goes into the install root of each package.

# add_documents ROOT DEBIAN_PACKAGE...: the manual, our licence, and those of the packages that are linked in.
add_documents() {
  local name
  mkdir -p "$1/licenses"
  cp -r LICENSE README.md PROVENANCE.md docs "$1"
  need_packages unicode-data # the table of character widths is made from it
  for name in "${@:2}" unicode-data; do
    cp "/usr/share/doc/$name/copyright" "$1/licenses/$name.txt"
  done
  # Debian's notices and Git for Windows both name these without giving their text.
  for name in GPL-2 GPL-3 LGPL-2.1 LGPL-3; do
    cp "/usr/share/common-licenses/$name" "$1/licenses/$name.txt"
  done
}

install_linux() {
  quietly cmake --install build --prefix "$1" --strip
  add_documents "$1" liblua5.4-dev lua-luv-dev lua-cjson-dev libuv1-dev nettle-dev lua-argparse
}

install_windows() {
  local dependencies
  dependencies=$(windows_dependencies)
  build_windows
  SOURCE_DATE_EPOCH=$(source_date) quietly cmake --install build-windows --prefix "$1" --strip
  add_documents "$1" mingw-w64-common lua-argparse
  cp -r "$dependencies/share/licenses/." "$1/licenses"
}

# sign_windows ROOT: signs our own programs, if there is a command for it. The payload stays as its makers built it.
# It is a command because the key of a public certificate never leaves its token or its signing service.
sign_windows() {
  [[ -n ${SIGNING_COMMAND-} ]] || return 0
  local file unsigned
  for file in "$1"/bin/*; do
    progress "signing ${file##*/}"
    unsigned=$(sha256sum <"$file")
    if ! bash -euo pipefail -c "$SIGNING_COMMAND" sign "$file" >&2 || [[ $(sha256sum <"$file") == "$unsigned" ]]; then
      echo "package: SIGNING_COMMAND did not sign ${file##*/}. It must replace the file \"\$1\", and exit 0." >&2
      return 1
    fi
  done
}

# copy_engine ROOT FOLDER: the part of an install root that the npm package needs, which is all but the C library.
copy_engine() {
  mkdir -p "$2/bin"
  find "$1/bin" \( -name pinsh -o -name pinsh.exe \) -exec cp -t "$2/bin" {} +
  cp -r "$1/share" "$1/licenses" "$2"
}

# The MSYS2 runtime that the specs patch for Wine is wrong on Windows. It is known by its digest, under any name.
refuse_test_runtime() {
  local found
  found=$(cd "$1" && find . -type f -exec sha256sum {} + | sed -n "s|^$patched_runtime  \./||p")
  if [[ -n $found ]]; then
    echo "package: refusing to pack $found: it is the test-only MSYS2 runtime, patched for Wine." >&2
    return 1
  fi
}
