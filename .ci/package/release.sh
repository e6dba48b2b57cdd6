#!/usr/bin/env bash
# release.sh FOLDER REPOSITORY_URL TAG: adds a Scoop manifest and the digests to the packages of ./dev package.
set -euo pipefail

cd "$1"
repository=$2 tag=$3 version=${3#v}
name=pinsh-$version-win32-x64
if [[ ! -f $name.zip ]]; then
  echo "release: $1 has no $name.zip. The tag must be v and the version in CMakeLists.txt." >&2
  exit 1
fi

jq --null-input --arg version "$version" --arg homepage "$repository" --arg name "$name" \
  --arg url "$repository/releases/download/$tag/$name.zip" --arg hash "$(sha256sum <"$name.zip" | cut -c -64)" '{
    $version,
    description: "A persistent, pinned bash and an environment doctor for coding agents",
    $homepage,
    license: "Apache-2.0, GPL-3.0-or-later",
    architecture: { "64bit": { $url, $hash, extract_dir: $name } },
    bin: "bin\\pinsh.exe",
    notes: "Run pinsh selftest, then pinsh setup."
  }' >pinsh.json
sha256sum -- *.zip *.tgz *.tar.gz pinsh.json >SHA256SUMS
