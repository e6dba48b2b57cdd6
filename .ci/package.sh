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
  --linux-only       build the Linux archive, and an npm package with the Linux engine alone
SIGNING_COMMAND, if set, is a bash command that signs the Windows program "$1" in place.
USAGE
  exit 2
}

out=build/packages archives=$cache/git-for-windows url='' pins='' variant='' linux_only=false
while (($# > 0)); do
  case $1:$# in
    --without-payload:*) variant=-no-payload ;;
    --linux-only:*) linux_only=true ;;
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

progress() {
  echo "package: [$SECONDS s] $*" >&2
}

# pack NAME FOLDER: packs a folder of the stage. The package gets its name only when it is whole.
pack() {
  progress "packing $1"
  if [[ $1 == *.zip ]]; then
    env -C "$stage" LC_ALL=C.UTF-8 cmake -E tar cf "$out/$1.part" --format=zip "$2"
  else
    tar -czf "$out/$1.part" -C "$stage" --sort=name --owner=0 --group=0 --numeric-owner "$2"
  fi
  mv "$out/$1.part" "$out/$1"
  echo "$out/$1"
}

pack_windows() {
  if [[ -z $variant ]]; then
    progress "making the payload from the Git for Windows archives"
    if ! cmake -DOUT="$stage/$windows/share/pinsh/payload" -DARCHIVES="$archives" -DURL="$url" -DPINS="$pins" \
      -P runtime/payload.cmake >&2; then
      echo "package: no payload could be made from the Git for Windows archives, so there is no Windows zip and no" \
        "npm package. Give their folder with --archives DIR, or leave them out with --without-payload or --linux-only." >&2
      exit 1
    fi
  fi
  refuse_test_runtime "$stage"
  progress "building for Windows, which takes a few minutes the first time"
  install_windows "$stage/$windows"
  sign_windows "$stage/$windows"
  pack "$windows$variant.zip" "$windows"
}

progress "building for Linux"
build
version=$(build/pinsh --version)
version=${version#pinsh }
platform=linux-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
linux=pinsh-$version-$platform
windows=pinsh-$version-win32-x64

install_linux "$stage/$linux"
pack "$linux.tar.gz" "$linux"

bash .ci/stage-dsh.sh "$top/build/pinsh" "$stage/package"
cp PROVENANCE.md "$stage/package"
copy_engine "$stage/$linux" "$stage/package/engine/$platform"
if $linux_only; then
  variant=-$platform
else
  pack_windows
  copy_engine "$stage/$windows" "$stage/package/engine/win32-x64"
fi
pack "dsh-pinsh-$version$variant.tgz" package
