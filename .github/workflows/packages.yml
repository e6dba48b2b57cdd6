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
    env:
      SIGNS: ${{ secrets.SIGNING_CERTIFICATE != '' && github.ref_type == 'tag' }}
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - name: Provide the signing certificate
        if: env.SIGNS == 'true'
        env:
          CERTIFICATE: ${{ secrets.SIGNING_CERTIFICATE }}
        run: |
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/certificate.p12"
          echo "SIGNING_CERTIFICATE=$RUNNER_TEMP/certificate.p12" >>"$GITHUB_ENV"
      - name: Build, and sign if there is a certificate
        env:
          SIGNING_PASSWORD: ${{ env.SIGNS == 'true' && secrets.SIGNING_PASSWORD || '' }}
          SIGNING_TIMESTAMP_URL: ${{ vars.SIGNING_TIMESTAMP_URL }}
        run: |
          ./dev package --out dist
          ./dev package --out dist --without-payload
      - run: bash .ci/package/spec-kit.sh kit
      - uses: actions/upload-artifact@v4
        with: { name: packages, path: dist }
      - uses: actions/upload-artifact@v4
        with: { name: spec-kit, path: kit }

  windows:
    needs: packages
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: packages, path: dist }
      - uses: actions/download-artifact@v4
        with: { name: spec-kit, path: kit }
      - name: Unpack the zip
        run: |
          unzip -q dist/pinsh-*-win32-x64.zip -d zip
          mv zip/pinsh-* unpacked
          cp -r unpacked/share/pinsh/payload kit/share/pinsh
      # From here on PowerShell, so that nothing inherits the environment of the runner's own Git Bash.
      - name: The zip passes its selftest
        shell: pwsh
        run: unpacked/bin/pinsh.exe selftest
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
          pinsh selftest

  native-build:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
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
          build/bin/pinsh.exe selftest

  release:
    if: github.ref_type == 'tag'
    needs: [windows, native-build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: packages, path: dist }
      - run: bash .ci/package/release.sh dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$GITHUB_REF_NAME"
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
