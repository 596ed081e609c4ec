# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: same/tree
from: legacy
command:
- ./legacy
fingerprint: 7177a1565e2246f7c295ac7e0e86bf46
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: "a\r\n"
files:
- path: d
  kind: folder
- path: d/empty
  kind: folder
- path: d/link
  kind: link
  content: tool
- path: d/tool
  kind: executable
  content: |
    run
seal: sha256-536da3f17f3b0e3c0aff1359ba261de6540228cec16f6860cf3819364831d601
