property: A project gets the same verdict, report and stored files
defaults:
  compare:
    - exit_code
    - &report
      target: jsonfs:project/.parity/report.json
      extra: review
      rules:
        - ignore: [$.started_at, $..duration_ms, $.parity_version, $.checksum]
          reason: They describe the run, and not the project
cases:
  - name: fails
    argv: [run]
    expect: { exit_code: 1, exists: [project/.parity/book/index.html, project/.parity/junit.xml] }

  - name: passes
    setup: cp project/old.sh project/new.sh && echo >>project/new.sh
    argv: [run, --no-book]
    expect: { exit_code: 0 }

  - name: proves-nothing
    argv: [run, --no-book, --legacy, ./absent, --candidate, ./absent]
    expect: { exit_code: 3 }

  - name: accepts
    runs:
      - argv: [run, --no-book]
      - argv: [accept, --reason, It greets nobody, --class, intended]
      - argv: [run, --no-book]
    compare: [exit_code, *report, "fs:project/parity-waivers.yaml"]
    expect: { exit_code: 0 }

  - name: freezes
    runs:
      - argv: [freeze]
      - setup: rm project/old.sh
        argv: [run, --no-book]
    compare: [exit_code, *report, "fs:project/parity-frozen"]
    expect: { exit_code: 1 }

  - name: merges
    runs:
      - argv: [run, --no-book, --shard, 1/2, --out, first]
      - argv: [run, --no-book, --shard, 2/2, --out, second]
      - argv: [merge, --no-book, first, second]
    expect: { exit_code: 1 }

  - name: drafts-rows
    argv: [inventory, draft, --no-help, --source, "*.sh", --pattern, 'word=echo "(\w+)']
    compare: [exit_code, "fs:project/features.csv"]
    expect: { exit_code: 0 }
