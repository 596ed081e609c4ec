# The action of this commit, on this repository's own parity.yaml.
name: Parity

on:
  pull_request:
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
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      # The layers need cargo, which the action's container does not have.
      - uses: ./
        with:
          mode: install
      - run: parity run
      - uses: ./
        if: ${{ !cancelled() }}
        with:
          mode: publish
