property: A command that failed still fails, with the same code and message, and leaves the same files

defaults:
  files:
    notes.txt: "b\na\n"
    full/keep.txt: "keep\n"
  rules: [use: usage-text]

cases:
  - name: absent-file
    each:
      argv: [[cat, absent], [head, absent], [wc, absent], [sort, absent], [ls, absent], [rm, absent], [cp, absent, copy], [stat, absent]]

  - name: goes-on-after-an-absent-file
    argv: [cat, absent, notes.txt]

  - name: refuses
    each:
      argv:
        a-folder-that-exists: [mkdir, full]
        a-folder-that-is-not-empty: [rmdir, full]
        to-remove-a-folder: [rm, full]
        to-copy-a-file-onto-itself: [cp, notes.txt, notes.txt]
        to-link-over-a-file: [ln, -s, full, notes.txt]
        an-unknown-option: [cat, -Y]
        a-missing-operand: [basename]
        to-divide-by-zero: [expr, 1, /, 0]

  - name: answers-by-exit-code
    each:
      argv:
        "false": ["false"]
        is-a-file: [test, -f, notes.txt]
        is-not-a-folder: [test, -d, notes.txt]
        is-less: [test, 9, -lt, 10]
        is-not-a-link: [readlink, notes.txt]
        is-not-a-terminal: [tty]
        is-not-sorted: [sort, -c, notes.txt]

  - name: decodes-damaged-base64
    argv: [base64, -d]
    stdin: "aGVs!bG8K\n"

  - name: resolves-a-path-in-an-absent-folder
    argv: [realpath, absent/file]
