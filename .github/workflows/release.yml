# book/src/releasing.md says how to release, and how the `ref` in parity.yaml moves on afterwards.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions: {}

concurrency: release

jobs:
  linux:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    permissions:
      contents: read
      packages: write # the image
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: .github/release/repository check "$GITHUB_REPOSITORY"
      - run: .github/release/image build "$RUNNER_TEMP/parity"
      - run: .github/release/archive "$RUNNER_TEMP/parity" "$(uname -m)-unknown-linux-gnu" dist
      - run: .github/release/image push
        env:
          GH_TOKEN: ${{ github.token }}
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        with:
          name: ${{ matrix.runner }}
          path: dist

  macos:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --release --locked --package parity-cli
      - run: .github/release/archive target/release/parity "$TARGET" dist
        env:
          TARGET: ${{ matrix.target }}
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        with:
          name: ${{ matrix.runner }}
          path: dist

  publish:
    needs: [linux, macos]
    # A macOS binary that fails its trial is left out, and does not hold back the action.
    if: ${{ !cancelled() && needs.linux.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write # the release and the action's tags
      packages: write # the image
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/download-artifact@37930b1c2abaa49bbe596cd826c3c89aef350131 # v7.0.0
        with:
          path: dist
          merge-multiple: true
      - name: Publish the image and the binaries, and then move the action to them
        run: |
          image=$(.github/release/image join)
          (cd dist && sha256sum -- *.tar.gz >SHA256SUMS)
          # A release is made with its files, since an immutable one takes none later.
          if ! immutable=$(gh release view "$GITHUB_REF_NAME" --json isImmutable --jq .isImmutable); then
            gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
          elif [ "$immutable" = false ]; then
            gh release upload "$GITHUB_REF_NAME" --clobber dist/*
          fi
          gh auth setup-git
          .github/release/move-action "$GITHUB_REF_NAME" "$image"
          echo "Now set legacy's ref in parity.yaml to $GITHUB_REF_NAME, in a pull request." >>"$GITHUB_STEP_SUMMARY"
        env:
          GH_TOKEN: ${{ github.token }}
