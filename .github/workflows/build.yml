# Tests and packages on every platform. A tag such as v1.2.3 publishes the packages as a release.
# docs/platforms.md says how much of this has been run.
name: Build

on:
  push:
    branches: [main]
    tags: ["v[0-9]*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        # Each platform builds on its own kind of machine, so that its tests and its binary can run.
        include:
          - { platform: linux-x64, runner: ubuntu-24.04, host: x86_64-unknown-linux-gnu }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, host: aarch64-unknown-linux-gnu }
          - { platform: darwin-x64, runner: macos-15-intel, host: x86_64-apple-darwin }
          - { platform: darwin-arm64, runner: macos-15, host: aarch64-apple-darwin }
          - { platform: win32-x64, runner: windows-2025, host: x86_64-pc-windows-msvc }
          - { platform: win32-arm64, runner: windows-11-arm, host: aarch64-pc-windows-msvc }
    env:
      PLATFORM: ${{ matrix.platform }}
      # The host is spelled out, because an Arm machine can also run an x64 compiler.
      RUSTUP_TOOLCHAIN: 1.100.1-${{ matrix.host }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update

      - name: Test
        run: cargo test --locked --no-fail-fast

      - name: Build the binary and the extension
        working-directory: editors/vscode
        run: |
          npm ci --no-audit --no-fund
          npm run package -- --profile dist
      - name: Collect the packages, and try the binary
        run: |
          mkdir packages archive
          cp "editors/vscode/snake-lsp-$PLATFORM.vsix" packages
          cp editors/vscode/server/* LICENSE README.md archive
          archive/snake-lsp check fixtures/contest
      - name: Check that the binary needs no shared C library
        if: runner.os == 'Linux'
        run: |
          readelf --dynamic archive/snake-lsp > dynamic.txt
          if grep NEEDED dynamic.txt; then exit 1; fi
      - name: Make a tar archive
        if: runner.os != 'Windows'
        run: tar -czf "packages/snake-lsp-$PLATFORM.tar.gz" -C archive snake-lsp LICENSE README.md
      - name: Make a zip archive
        if: runner.os == 'Windows'
        shell: pwsh
        run: Compress-Archive -Path archive/* -DestinationPath "packages/snake-lsp-${env:PLATFORM}.zip"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: packages
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
          path: packages
      - name: Check that the tag names the packages' version
        run: |
          tar -xzf packages/snake-lsp-linux-x64.tar.gz snake-lsp
          binary=$(./snake-lsp --version)
          extension=$(unzip -p packages/snake-lsp-linux-x64.vsix extension/package.json | jq -r .version)
          echo "The tag is $GITHUB_REF_NAME, the binary is $binary, and the extension is $extension."
          test "$binary" = "snake-lsp ${GITHUB_REF_NAME#v}"
          test "$extension" = "${GITHUB_REF_NAME#v}"
      - name: Publish
        working-directory: packages
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum snake-lsp-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md." snake-lsp-* SHA256SUMS
