property: The text filters print the same bytes, whatever the input's line ends and encoding

defaults:
  as: bytes  # as text, CRLF would equal LF

cases:
  - name: filters
    each:
      argv:
        sort: [sort]
        sort-numeric: [sort, -n]
        sort-unique-reversed: [sort, -ru]
        uniq: [uniq]
        head: [head, -n, 2]
        tail: [tail, -n, 2]
        tac: [tac]
        cut: [cut, -b, 2-5]
        expand: [expand, -t, 4]
        count-lines: [wc, -l]
        sha256: [sha256sum]
      file: corpus/*.txt

  - name: reads-stdin
    stdin: { file: "${FILE}" }
    each:
      argv:
        upper-case: [tr, a-z, A-Z]
        strip-returns: [tr, -d, '\r']
        join-lines: [paste, -sd, ","]
      file: corpus/*.txt

  - name: counts
    stdin: "one two\ntwo\ntwo\n"
    each:
      argv: [[wc], [wc, -w], [wc, -c], [wc, -L], [uniq, -c], [uniq, -d], [nl]]

  - name: counts-characters
    argv: [wc, -m]
    stdin: "Zürich\n"
    each:
      env: { LC_ALL: [C, C.UTF-8] }

  - name: sorts-a-table
    fixtures: fixtures/tables
    argv: [sort, -t, ":", services.txt]
    each:
      argv:
        by-port: ["-k2,2n"]
        by-region-then-port: ["-k3,3", "-k2,2nr"]
        stable: [-s, "-k3,3"]
        by-size: ["-k4,4h"]

  - name: sorts-versions
    fixtures: fixtures/tables
    argv: [sort, -V, versions.txt]

  - name: cuts-fields
    fixtures: fixtures/tables
    argv: [cut, -d, ":", services.txt]
    each:
      argv: [-f1, "-f1,3", -f2-]

  - name: binary-input
    stdin: { hex: 00 FF 7F 0A 80 41 0D 0A 00 62 }
    each:
      argv:
        cat: [cat]
        show-controls: [cat, -v]
        base64: [base64]
        md5: [md5sum]
        hex-dump: [od, -An, -tx1]
        character-dump: [od, -c]
        strip-nuls: [tr, -d, '\000']
        first-bytes: [head, -c, 5]
        last-bytes: [tail, -c, 3]
        sort-records: [sort, -z]
