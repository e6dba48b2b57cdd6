#!/usr/bin/env bash
# Builds the Linux archive, the Windows zip and the npm package.
set -euo pipefail
source .ci/lib.sh
source .ci/wine/lib.sh
source .ci/package/roots.sh

usage() {
  cat >&2 <<'USAGE'
usage: ./dev package [OPTION]...
  --out DIR          where the packages go (default: build/packages)
  --archives DIR     where the Git for Windows archives are, or are downloaded to
  --url BASE         a mirror to download them from
  --pins FILE        other pins than runtime/payload/pins.cmake
  --without-payload  build the Windows packages without bash, for users who pin their own Git's
SIGNING_CERTIFICATE (a PKCS #12 file), SIGNING_PASSWORD and SIGNING_TIMESTAMP_URL sign the Windows programs.
USAGE
  exit 2
}

out=build/packages archives=$cache/git-for-windows url='' pins='' variant=''
while (($# > 0)); do
  case $1:$# in
    --without-payload:*) variant=-no-payload ;;
    *:1) usage ;;
    --out:*) out=$2 && shift ;;
    --archives:*) archives=$2 && shift ;;
    --url:*) url=$2 && shift ;;
    --pins:*) pins=$2 && shift ;;
    *) usage ;;
  esac
  shift
done

mkdir -p "$out"
out=$(realpath "$out")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
umask 022

# pack NAME FOLDER: packs a folder of the stage. The package gets its name only when it is whole.
pack() {
  if [[ $1 == *.zip ]]; then
    env -C "$stage" LC_ALL=C.UTF-8 cmake -E tar cf "$out/$1.part" --format=zip "$2"
  else
    tar -czf "$out/$1.part" -C "$stage" --sort=name --owner=0 --group=0 --numeric-owner "$2"
  fi
  mv "$out/$1.part" "$out/$1"
  echo "$out/$1"
}

build
version=$(build/pinsh --version)
version=${version#pinsh }
platform=linux-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
linux=pinsh-$version-$platform
windows=pinsh-$version-win32-x64

install_linux "$stage/$linux"
pack "$linux.tar.gz" "$linux"

if [[ -z $variant ]]; then
  if ! cmake -DOUT="$stage/$windows/share/pinsh/payload" -DARCHIVES="$archives" -DURL="$url" -DPINS="$pins" \
    -P runtime/payload.cmake >&2; then
    echo "package: no payload could be made from the Git for Windows archives, so there is no Windows zip and no npm" \
      "package. Give their folder with --archives DIR, or ask for packages without bash with --without-payload." >&2
    exit 1
  fi
fi
refuse_test_runtime "$stage"
install_windows "$stage/$windows"
sign_windows "$stage/$windows"
pack "$windows$variant.zip" "$windows"

bash .ci/stage-dsh.sh "$top/build/pinsh" "$stage/package"
cp PROVENANCE.md "$stage/package"
copy_engine "$stage/$linux" "$stage/package/engine/$platform"
copy_engine "$stage/$windows" "$stage/package/engine/win32-x64"
pack "dsh-pinsh-$version$variant.tgz" package
