# Copy this to .github/workflows/balance.yml, and fill in SOURCE and REV. They stand here, and not in
# the repository's variables, which a pull request from a fork cannot read.
name: Balance
on: [push, pull_request]
permissions:
  contents: read
env:
  SOURCE: ""  # The address that you cloned playtest from
  REV: ""  # The commit of it that you use
jobs:
  balance:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - id: restore
        uses: actions/cache/restore@v5
        with:
          path: ~/.cargo/bin/playtest
          key: playtest-ubuntu-24.04-${{ env.REV }}
      - if: steps.restore.outputs.cache-hit != 'true'
        run: |
          rustup update stable
          cargo install --locked --git "${SOURCE:?fill in SOURCE}" --rev "${REV:?fill in REV}"
      # Saved before the check, so that a failing check does not cost another build.
      - if: steps.restore.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ~/.cargo/bin/playtest
          key: ${{ steps.restore.outputs.cache-primary-key }}
      - run: playtest check scenarios --out results
      - if: ${{ !cancelled() && hashFiles('results/summary.md') != '' }}
        run: cat results/summary.md >> "$GITHUB_STEP_SUMMARY"
