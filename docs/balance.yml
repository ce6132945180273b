# Copy this to .github/workflows/balance.yml. Set the repository variable PLAYTEST_GIT to the
# address that you cloned playtest from, and PLAYTEST_REV to the commit that you use.
name: Balance
on: [push, pull_request]
permissions:
  contents: read
jobs:
  balance:
    runs-on: ubuntu-latest
    env:
      SOURCE: ${{ vars.PLAYTEST_GIT }}
      REV: ${{ vars.PLAYTEST_REV }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/playtest
          key: playtest-${{ vars.PLAYTEST_REV }}
      - run: command -v playtest || cargo install --locked --git "$SOURCE" --rev "$REV"
      - run: playtest check scenarios --out results
      - if: ${{ !cancelled() }}
        run: cat results/summary.md >> "$GITHUB_STEP_SUMMARY"
