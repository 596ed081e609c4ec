version: 1
legacy: { command: ./legacy/slug, artifact: legacy }
# A script may load other files, so the config has to say what belongs to the program.
candidate: { command: ./candidate/slug, artifact: candidate }

layers:
  - name: unit
    steps:
      - run: sh tests/unit.sh candidate/slug >unit.tap
        reports: unit.tap
  - name: parity
    scenarios: scenarios/
  - name: mutation
    steps:
      - run: sh tests/mutate.sh
        figures: kill_rate
  - name: soak
    steps:
      - run: seq 200000 | candidate/slug >/dev/null
        measure: true

inventory: features.csv
corrections: corrections.csv

cutover:
  gates:
    # These two are small, so that the example takes seconds.
    shadow: { confidence: off }
    canary:
      cohort: 5
      duration: 1s
      abort: { crash_rate: 1%, error_rate: 10% }
