# Runs the gate again when a review allows a change that weakens it, or takes that back.
name: Parity review
on:
  pull_request_review:
    types: [submitted, dismissed]
permissions: {}
jobs:
  review-parity:
    runs-on: ubuntu-latest
    permissions:
      actions: write # the gate's run
      pull-requests: read # the reviews, and the gate's comment
    steps:
      - uses: org/parity-action@v1
        with:
          mode: review
