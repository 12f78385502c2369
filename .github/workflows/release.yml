# Pushing the tag vVERSION makes a GitHub release with the binaries, the wheels and the npm
# package. Started by hand, it only builds them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUST: "1.95"

jobs:
  test:
    uses: ./.github/workflows/test.yml

  native:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      matrix:
        include:
          # With musl, one binary runs on every distribution.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: plandiff${{ matrix.suffix }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup default "$RUST" && rustup target add "$TARGET"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update --quiet && sudo apt-get install --quiet --yes musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >>"$GITHUB_ENV"
      - name: Build the command
        run: |
          cargo build --locked --release --target "$TARGET"
          cp "target/$TARGET/release/$PROGRAM" .
          "./$PROGRAM" diff corpus/plans/seed-helm3-crash/plan.json
          mkdir dist
          tar -czf "dist/plandiff-$TARGET.tar.gz" "$PROGRAM" README.md CHANGELOG.md LICENSE-*
      - name: Build the wheel, and hold it to its command
        uses: pypa/cibuildwheel@v3.2.1
        with:
          package-dir: bindings/python
          output-dir: dist
        env:
          # One abi3 wheel serves every later Python.
          CIBW_BUILD: cp311-*
          CIBW_ARCHS: auto64
          CIBW_SKIP: "*-musllinux_*"
          CIBW_BEFORE_ALL_LINUX: >-
            curl --proto =https --silent --show-error --fail https://sh.rustup.rs |
            sh -s -- -y --profile minimal --default-toolchain ${{ env.RUST }}
          CIBW_ENVIRONMENT_LINUX: PATH=$HOME/.cargo/bin:$PATH
          CIBW_ENVIRONMENT_MACOS: MACOSX_DEPLOYMENT_TARGET=11.0
          CIBW_TEST_COMMAND: >-
            python {project}/bindings/cases.py plandiff . &&
            python -m unittest discover --start-directory {package}/tests
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  npm:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup default "$RUST" && rustup target add wasm32-unknown-unknown
      - run: npm ci && npm pack && node example.js ../../corpus/plans/helm-values-deep-key/plan.json
        working-directory: bindings/js
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: bindings/js/plandiff-*.tgz
          if-no-files-found: error

  release:
    if: github.event_name == 'push'
    needs: [test, native, npm]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      # The tests hold the versions of the command and of both packages to each other.
      - name: Check that the tag is the version
        run: test -f "plandiff-${GITHUB_REF_NAME#v}.tgz"
      - name: Publish
        run: |
          sha256sum plandiff-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes plandiff-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
