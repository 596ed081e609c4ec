name: Parity
on:
  pull_request:
    # A label may allow a change that weakens the gate, and an edit may change the base.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:
  push:
    branches:
      - main
  schedule:
    - cron: 17 2 * * * # the nightly layers, such as the search
permissions: {}
jobs:
  parity:
    runs-on: ubuntu-latest
    permissions:
      checks: write # the check run
      contents: write # the report, on the gh-pages branch
      pages: write # the site's address, and a build after the push
      pull-requests: write # the comment
      statuses: write # the commit status
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
          fetch-depth: 2 # the pull request's base
      - uses: org/parity-action@v1
        with:
          mode: install
      - run: parity run
      - uses: org/parity-action@v1
        id: parity
        if: ${{ !cancelled() }} # a failure must be posted too
        with:
          mode: publish
