name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    # Debian has Chromium as a package, and a fixed Rust keeps new lints from failing old code.
    container: rust:1.95-bookworm
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        steps: [scripts javascript lint docs library, unit programs, minimum_rust package, fuzz]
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
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add clippy rustfmt
      - run: bash .ci/run ${{ matrix.steps }}
