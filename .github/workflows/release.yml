# A tag such as v0.1.0 makes a release, with a binary for each system.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { system: linux-x86_64, runner: ubuntu-24.04 }
          - { system: macos-arm64, runner: macos-26 }
          - { system: windows-x86_64, runner: windows-2025, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      RUSTFLAGS: ${{ matrix.flags }}
      CARGO_PROFILE_RELEASE_STRIP: "true"
      NAME: playtest-${{ matrix.system }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable
      - if: runner.os != 'Linux'
        run: cargo build --locked --release
      - if: runner.os == 'Linux'
        run: bash .ci/portable-build
      - name: Give the same findings as the committed reports
        run: |
          target/release/playtest report scenarios/{appropriator,boxer,deck-builder,polarity-endings}.toml --out out
          for report in appropriator boxer deck-builder polarity-endings; do
            diff --strip-trailing-cr {reports,out}/"$report"/findings.json
          done
      - name: Pack
        run: |
          mkdir "$NAME" dist
          cp -r README.md LICENSE docs "$NAME"
          if [[ $RUNNER_OS == Windows ]]; then
            cp target/release/playtest.exe "$NAME" && 7z a "dist/$NAME.zip" "$NAME"
          else
            cp target/release/playtest "$NAME" && tar -czf "dist/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.system }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
