name: Manual

on:
  push:
    branches: [main]
    paths: [book/**, .github/workflows/manual.yml, .github/deploy-manual]
  workflow_dispatch:

permissions:
  contents: write
  pages: write

concurrency: manual

jobs:
  deploy:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - run: cargo install mdbook --locked --version '^0.5'
      - run: mdbook build book --dest-dir "$RUNNER_TEMP/manual"
      - run: .github/deploy-manual "$RUNNER_TEMP/manual"
      # A push with the workflow's token may not start a build, and Pages may still be off.
      - run: gh api --method POST "repos/$GITHUB_REPOSITORY/pages/builds"
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
