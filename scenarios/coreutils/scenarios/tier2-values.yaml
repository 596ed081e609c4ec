property: Scripts compute the same numbers, dates and paths

defaults:
  rules: [use: usage-text]

cases:
  - name: printf
    argv: [printf]
    each:
      argv:
        padding: ['%05d|%-6s|%6s|\n', -42, ab, cd]
        bases: ['%x %o %d\n', 255, 8, 0x1F]
        floats: ['%.2f %e\n', 3.14159, 1500]
        reused-format: ['%s=%s\n', a, 1, b]
        escapes: ['%b\n', 'a\tb\0101']
        shell-quoting: ['%q\n', my file]
        empty-number: ['%d\n', ""]

  - name: seq
    argv: [seq]
    each:
      argv: [[3], [10, -4, 1], [-w, 8, 11], [-s, ",", 4], [0, 0.25, 1], [5, 1], [-f, "part%02g", 2]]

  - name: expr
    argv: [expr]
    each:
      argv:
        product: [6, "*", 7]
        zero-is-false: [2, "-", 2]
        capture: [v1.10.3, ":", 'v\([0-9]*\)']
        past-64-bits: [9223372036854775807, +, 1]

  - name: paths
    each:
      argv:
        basename: [basename, /srv/app/site.tar.gz, .tar.gz]
        basename-of-a-folder: [basename, /srv/app/]
        dirname: [dirname, /srv/app/site.tar.gz]
        dirname-of-a-name: [dirname, site]
        dirname-of-several: [dirname, a/b, c/d]

  - name: formats-a-date
    argv: [date, -d, "@1700000000"]
    each:
      argv: [+%F, +%T%z, +%G-W%V, -R, -Iseconds]
      env: { TZ: [UTC, EST5] }

  - name: parses-a-date
    argv: [date, +%s, -d]
    each:
      argv:
        date-and-time: ["2024-02-29 12:30:00"]
        date-alone: [2024-02-29]
        iso-8601: ["2024-02-29T12:30:00Z"]
        relative: [2024-02-29 +1 day]

  - name: parses-iso-8601-with-a-format
    description: BusyBox reads the date that it refuses above, once it is told the format.
    argv: [date, -d, "2024-02-29T12:30:00Z", +%s]
    candidate: { argv: [date, -D, "%Y-%m-%dT%H:%M:%SZ", -d, "2024-02-29T12:30:00Z", +%s] }

  - name: tells-the-time-in-nanoseconds
    argv: [date, +%s%N]
    rules:
      - match: '^\d{10}'
        replace: <seconds>
        reason: The clock moves between the two sides
      - match: '(?<=<seconds>)\d{9}$'
        replace: <nanoseconds>
        reason: The nanoseconds differ on each run. Whether there are any is still compared
