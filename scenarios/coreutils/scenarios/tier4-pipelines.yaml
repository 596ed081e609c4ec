property: The pipelines in our scripts give the same results, and each GNU-only command has a replacement that does too

defaults:
  fixtures: fixtures/tables

cases:
  - name: lists-regions
    pipeline: $PROGRAM cut -d ':' -f3 services.txt | $PROGRAM sort | $PROGRAM uniq

  - name: picks-the-highest-port
    pipeline: $PROGRAM sort -t ':' -k2,2n services.txt | $PROGRAM tail -n 1 | $PROGRAM cut -d ':' -f1

  - name: round-trips-base64
    stdin: { hex: 00 01 FE FF 0D 0A }
    pipeline: $PROGRAM base64 | $PROGRAM base64 -d | $PROGRAM od -An -tx1
    expect: { stdout: { contains: 00 01 fe ff 0d 0a } }

  - name: stops-a-writer-that-never-ends
    pipeline: $PROGRAM yes | $PROGRAM head -n 2
    expect: { exit_code: 141 }

  - name: catches-a-changed-file
    runs:
      - pipeline: $PROGRAM sha256sum running.txt wanted.txt > SUMS
      - argv: [sha256sum, -c, SUMS]
        expect: { exit_code: 0 }
      - setup: echo mail >> wanted.txt
        argv: [sha256sum, -c, SUMS]
        expect: { exit_code: 1 }

  - name: gnu-only-tools
    each:
      argv:
        comm: [comm, -12, running.txt, wanted.txt]
        join: [join, running.txt, wanted.txt]
        split: [split, -l, 3, services.txt]
        install: [install, -D, services.txt, etc/services]
        numfmt: [numfmt, --to=iec, 1048576]
        printenv: [printenv, TZ]

  - name: gnu-only-options
    rules: [use: usage-text]
    each:
      argv:
        cut-complement: [cut, -d, ":", --complement, -f2, services.txt]
        head-long-option: [head, --lines=1, services.txt]
        cp-backup: [cp, --backup=numbered, wanted.txt, running.txt]
        ln-relative: [ln, -sr, services.txt, link]
        stat-printf: [stat, --printf, "%s", services.txt]

  # In each of these, legacy runs the old command and the candidate runs what replaces it.
  - name: replaces-comm
    argv: [comm, -12, running.txt, wanted.txt]
    candidate: { argv: [grep, -Fxf, running.txt, wanted.txt] }
  - name: replaces-cut-complement
    argv: [cut, -d, ":", --complement, -f2, services.txt]
    candidate: { argv: [cut, -d, ":", "-f1,3-", services.txt] }
  - name: replaces-install
    argv: [install, -D, services.txt, etc/services]
    candidate: { argv: [sh, -ec, "busybox mkdir -p etc; busybox cp services.txt etc/services; busybox chmod 755 etc/services"] }

  - name: gnu-reads-the-checksums-that-busybox-writes
    description: Some machines move later than others.
    only: candidate
    pipeline: $PROGRAM sha256sum services.txt | sha256sum --check --strict
    expect: { exit_code: 0, stdout: { line: 'services\.txt: OK' } }

  - name: python-reads-the-base64
    needs: { programs: [python3], optional: true }
    pipeline: $PROGRAM base64 services.txt | python3 -m base64 -d | cmp - services.txt
    expect: { exit_code: 0 }

  - name: sorts-a-million-lines
    skip: { unless_event: nightly, reason: It takes seconds where most cases take milliseconds }
    timeout: 2m
    pipeline: $PROGRAM seq 1000000 | $PROGRAM sort -rn | $PROGRAM sha256sum
