name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cargo/registry
            target
          key: cargo-${{ runner.os }}-${{ hashFiles('Cargo.lock', 'Cargo.toml') }}
      - run: rustup update stable && bash .ci/run
        env:
          # The runner's own Chromium, which is not a snap.
          CHROMIUM: /usr/bin/chromium
      - name: Show the balance check
        if: ${{ !cancelled() && hashFiles('out/ci/check/summary.md') != '' }}
        run: cat out/ci/check/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: out/ci
          if-no-files-found: ignore
