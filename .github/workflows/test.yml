name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # The steps come from .ci/run, so that a new one cannot be forgotten here.
  list:
    runs-on: ubuntu-latest
    outputs:
      steps: ${{ steps.list.outputs.steps }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: list
        shell: bash
        run: echo "steps=$(bash .ci/run --list | jq --raw-input --compact-output 'split(" ")')" >>"$GITHUB_OUTPUT"

  check:
    needs: list
    runs-on: ubuntu-latest
    # Debian has Chromium as a package, and a fixed Rust keeps new lints from failing old code.
    container: rust:1.95-bookworm
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        step: ${{ fromJSON(needs.list.outputs.steps) }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # cargo cannot install from a shallow clone
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: apt-get update --quiet && apt-get install --quiet --yes python3-venv
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add clippy rustfmt
      - run: bash .ci/run "$STEP"
        env:
          STEP: ${{ matrix.step }}

  # Linux has the same tests in the step `unit`.
  other-systems:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    steps:
      # The snapshots are compared byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup default 1.95
      - run: cargo test --locked
