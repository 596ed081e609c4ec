version: 1

legacy: { command: [python3, -B, ./legacy/review.py] }
candidate: { command: [python3, -B, ./candidate/reviewer.py] }

services:
  model:
    upstream: ${SCRIPTED_MODEL}/v1
    env: OPENAI_BASE_URL
    note: Recorded from the scripted server in ../agent-harness/model/, and not from a real model
    conversation: true
    rules: [use: llm-sdks]

layers:
  - name: parity
    property: The SDK holds the same conversation over the Responses API as the loop did over Chat Completions
    scenarios: scenarios/
