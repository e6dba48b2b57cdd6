# Builds the packages from the real Git for Windows archives, tries them on real Windows, and releases them on a tag.
name: Packages

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  packages:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory "$PWD"
      - name: Build, and on a tag sign if there is a command for it
        env:
          SIGNING_COMMAND: ${{ github.ref_type == 'tag' && vars.SIGNING_COMMAND || '' }}
          SIGNING_SECRET: ${{ github.ref_type == 'tag' && secrets.SIGNING_SECRET || '' }}
        run: |
          ./dev package --out dist
          ./dev package --out dist --without-payload
      - run: bash .ci/package/spec-kit.sh kit
      - uses: actions/upload-artifact@v7
        with: { name: packages, path: dist }
      - uses: actions/upload-artifact@v7
        with: { name: spec-kit, path: kit }

  windows:
    needs: packages
    runs-on: windows-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with: { name: packages, path: dist }
      - uses: actions/download-artifact@v8
        with: { name: spec-kit, path: kit }
      - name: Unpack the zip
        run: |
          unzip -q dist/pinsh-*-win32-x64.zip -d zip
          mv zip/pinsh-* unpacked
          cp -r unpacked/share/pinsh/payload kit/share/pinsh
      # From here on PowerShell, so that nothing inherits the environment of the runner's own Git Bash.
      - name: The zip passes its selftest
        shell: pwsh
        run: unpacked/bin/pinsh.exe selftest --seconds 900 --strict
      - name: The specs pass on the zip's payload
        if: ${{ !cancelled() }}
        shell: pwsh
        run: kit/bin/pinsh-lua.exe spec/windows/busted.lua --run real-windows
      - name: The npm package without a payload pins the installed Git
        if: ${{ !cancelled() }}
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          npm install --global (Get-Item dist/dsh-pinsh-*-no-payload.tgz).FullName
          pinsh payload pin
          pinsh selftest --seconds 900 --strict

  native-build:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          pacboy: gcc:p cmake:p ninja:p
      - shell: msys2 {0}
        run: cmake -B build -G Ninja && cmake --build build
      - shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          build/bin/pinsh.exe payload pin
          build/bin/pinsh.exe selftest --seconds 900 --strict

  release:
    if: github.ref_type == 'tag'
    needs: [windows, native-build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with: { name: packages, path: dist }
      - run: bash .ci/package/release.sh dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$GITHUB_REF_NAME"
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
