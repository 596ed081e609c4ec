version: 1

legacy: { command: [python3, -B, ./legacy/review.py] }
candidate:
  command: [python3, -B, ./candidate/main.py]
  version: python3 -c 'from importlib.metadata import version; print("openai", version("openai"))'

services:
  model:
    upstream: ${SCRIPTED_MODEL}/v1
    env: OPENAI_BASE_URL
    note: Recorded from the scripted server in model/, and not from a real model
    rules:
      - { mask: "$[*].body.user", like: uuid, reason: Each request names the run by its random id }
  sources: { env: REVIEW_SOURCE_HOST }

layers:
  - name: parity
    property: On the same replies, the rewrite asks, does, writes and prints what legacy did
    scenarios: scenarios/

inventory: features.csv
