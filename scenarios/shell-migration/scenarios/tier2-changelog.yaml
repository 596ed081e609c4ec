property: changelog.sh turns the same commits into the same text

defaults:
  argv: ["${PROJECT_ROOT}/scripts/changelog.sh", 1.10.0]

cases:
  - name: groups-by-kind
    stdin: |
      fix: close the log
      chore: tidy
      feat: add --quiet
      fix: keep the lock
  - name: reads-last-line-without-newline
    stdin: "feat: first\nfix: last"
  - name: keeps-backslashes-and-globs
    stdin: |
      fix: handle C:\new\table and *.txt
      feat: print $HOME and 100%
  - name: keeps-non-ascii-text
    env: { LC_ALL: C.UTF-8 }
    stdin: "feat: übersetze 日本語\n"
  - name: fails-with-nothing-to-say
    stdin: "chore: tidy\n"
  - name: removes-its-work-folder
    stdin: "feat: one\n"
    compare: [exit_code, "fs:tmp"]
