# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/rename
from: legacy
command:
- ./legacy
fingerprint: b6ebee62c20a82c1de21732d4f6f2557
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    [{"id":"a1","is":"temp"},{"id":"b2","is":"db"},{"removed":"a1"}]
files:
- path: row.json
  content: |
    {"id":"b2","rows":3}
seal: sha256-8084e6178a7027827378618b7c4a768f1bc0b448f6493d2a170d444a86c5748f
