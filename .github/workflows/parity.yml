# The action of this commit, on this repository's own parity.yaml.
name: Parity

on:
  pull_request:
    # A label may allow a change that weakens the gate, and an edit may change the base.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:
  push:
    branches: [main]

permissions:
  checks: write
  contents: write
  pages: write
  pull-requests: write
  statuses: write

jobs:
  parity:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
          fetch-depth: 0 # legacy is the last release
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      # The layers need cargo, which the action's container does not have.
      - uses: ./ # zizmor: ignore[self-repository] actionlint does not know `$/` yet
        with:
          mode: install
      - run: parity run
      - uses: ./ # zizmor: ignore[self-repository] actionlint does not know `$/` yet
        if: ${{ !cancelled() }}
        with:
          mode: publish
