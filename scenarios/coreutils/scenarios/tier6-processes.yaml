property: Prompts, terminals, timeouts and signals work the same

# These variables, if your shell exports them, would change how `ls` draws on a terminal.
x-plain: &plain env -u QUOTING_STYLE -u TABSIZE $PROGRAM

defaults:
  files:
    old.log: "started\n"

cases:
  - name: removes-when-told-yes
    argv: [rm, -i, old.log]
    during: [{ wait_for: "'old.log'? ", keys: "y\r" }]
    expect: { absent: old.log }

  - name: keeps-when-told-no
    argv: [rm, -i, old.log]
    during: [{ wait_for: "'old.log'? ", keys: "n\r" }]
    expect: { exists: old.log }

  - name: asks-before-overwriting
    files: { new.log: "restarted\n" }
    argv: [cp, -i, new.log, old.log]
    during: [{ wait_for: "'old.log'? ", keys: "y\r" }]

  - name: lists-on-a-terminal
    setup: mkdir docs && cd docs && touch api build changes design faq guide index 'read me' usage
    argv: [ls, --color=never, docs]
    pipeline: *plain
    terminal: { columns: 40, rows: 24 }
    each:
      argv: { in-columns: [-C], one-a-line: ["-1"] }

  - name: sees-the-terminal-size
    argv: [stty, size]
    pipeline: *plain
    terminal: { columns: 100, rows: 30 }

  - name: times-out
    argv: [timeout, 1, sleep, 2]

  - name: follows-a-log-until-stopped
    argv: [tail, -f, old.log]
    during:
      - { wait_for: started, run: echo rotated >> old.log }
      - { wait_for: rotated, signal: TERM }
    compare: [exit_code, stdout, stderr, leftovers]

  - name: stops-at-ctrl-c
    argv: [tail, -f, old.log]
    during: [{ wait_for: "started\r\n", keys: "\x03" }]
    compare: [exit_code, stdout, leftovers]

  - name: timeout-passes-a-signal-to-the-whole-job
    argv: [timeout, 60, sh, -c, "tail -f old.log & wait"]
    during: [{ wait_for: started, signal: TERM }]
    compare:
      - exit_code
      - stdout
      - target: leftovers
        rules:
          - match: '^busybox timeout .*\n?'
            replace: ""
            reason: BusyBox's timer looks for its job once a second, so whether it is still there is chance
