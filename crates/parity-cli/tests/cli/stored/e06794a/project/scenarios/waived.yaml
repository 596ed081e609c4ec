cases:
  - { name: text, argv: [text] }
  - { name: crlf, argv: [crlf] }
  - { name: bytes, argv: [bytes], compare: [stdout, { target: "fs:blob", as: bytes }] }
  - name: json
    argv: [json]
    compare: [{ target: stdout, as: json }, { target: "jsonfs:f.json", rules: [unordered: $.l] }]
  - { name: jsonl, argv: [jsonl], as: jsonl }
  - { name: csv, argv: [csv], as: csv }
  - { name: yaml, argv: [yaml], as: yaml }
  - name: extract
    argv: [extract]
    compare:
      - target: stdout
        rules: [extract: '^(?<file>[^:\n]+):(?<line>\d+): (?<code>\w+)']
  - name: rename
    argv: [rename]
    rules: [rename: [$..id, $..removed]]
    compare: [{ target: stdout, as: json }, "jsonfs:row.json"]
  - { name: files, argv: [files] }
  - { name: executable, argv: [executable] }
  - { name: link, argv: [link] }
  - { name: folder, argv: [folder] }
  - { name: exit-code, argv: [exit-code] }
  - { name: requests, argv: [requests] }
  - { name: moved, argv: [moved] }
  - { name: lines, argv: [lines], as: lines }
  - { name: markdown, argv: [markdown], as: markdown }
  - { name: auto, argv: [json], compare: [{ target: stdout, as: auto }] }
  - name: rules
    argv: [rules]
    compare:
      - target: stdout
        as: json
        rules:
          - { mask: $.at, like: timestamp }
          - { tolerance: $.ms, abs: 1 }
          - { unordered: $.rows, key: [k] }
          - ignore: $..pid
  - { name: unreadable, argv: [unreadable], as: json }
  - name: merged
    argv: [merged]
    compare: [{ target: "fs:*.jsonl", as: jsonl, rules: [unordered: $] }]
  - { name: fifo, argv: [fifo] }
  - { name: runs, runs: [argv: [lines], argv: [exit-code]] }
  - { name: effects, argv: [files], compare: [effects] }
  - { name: leftovers, argv: [leftovers], compare: [stdout, leftovers] }
  - name: model
    argv: [model]
    replies: [{ tool: search, args: { q: a } }, { tool: search, args: { q: b } }]
    compare: [stdout, requests, tool_calls, usage]
  - { name: unlisted, argv: [unlisted] }
  - { name: unlisted-records, argv: [unlisted-records], as: jsonl }
  - { name: unlisted-files, argv: [unlisted-files] }
