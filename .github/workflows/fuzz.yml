name: Fuzz

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Fuzz each target for twenty minutes
        run: bash .ci/run fuzz
        env:
          FUZZ_SECONDS: 1200
          FUZZ_SEED: "" # random
          JOBS: 4
      - name: Keep the inputs that failed
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: findings
          path: fuzz/artifacts
