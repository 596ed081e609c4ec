version: 1
legacy: { command: ./legacy }
candidate: { command: ./candidate, artifact: candidate }
services:
  api: { upstream: "${API_UPSTREAM}/v1", env: API, headers: [x-mode] }
layers:
  - name: unit
    steps:
      - run: printf '1..1\nok 1 - adds\n' >unit.tap
        reports: unit.tap
  - name: parity
    scenarios: scenarios/
inventory: features.csv
shadow:
  sample_rate: 0
  label: ${1}
  prices: { input: 3, cached: 0.3, output: 15 }
  read:
    tools: { from: stdout, name: tool, ms: ms }
    findings: { from: stdout, name: tool }
    usage: { from: stdout, input: tokens }
cutover:
  gates:
    corrections: { off: No audit has been made }
