cases:
  - name: fits
    calls: calls.jsonl
    key: [version, wanted]
