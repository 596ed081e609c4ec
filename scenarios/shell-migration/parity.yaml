version: 1

# The scripts stay the same. What changes is the shell that runs them.
legacy: { command: bash }
candidate: { command: dash }

layers:
  - name: static
    property: Every script parses under both shells and uses no bash-only syntax
    steps:
      - name: parse
        run: for script in scripts/*.sh scripts/lib/*.sh; do bash -n "$script"; dash -n "$script"; done
      - name: bashisms
        run: dash tests/bashisms.sh scripts/*.sh scripts/lib/*.sh

  - name: unit
    property: The library's functions give the right answers under dash
    steps:
      - run: dash tests/unit.sh
        env: { JUNIT_FILE: results/unit.xml }
        reports: results/unit.xml
        timeout: 30

  - name: integration
    property: The scripts cut and install a release together under dash
    steps:
      - run: dash integration.sh
        cwd: tests
        env: { JUNIT_FILE: ../results/integration.xml }
        reports: results/integration.xml
        timeout: 1m

  - name: parity
    property: Each script, and each idiom that people paste into them, acts under dash as it did under bash
    scenarios: scenarios/

inventory: features.csv

defaults:
  timeout: 10
  env: { LC_ALL: C }
