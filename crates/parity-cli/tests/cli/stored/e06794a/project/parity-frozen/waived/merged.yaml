# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/merged
from: legacy
command:
- ./legacy
fingerprint: f928dbc0a9befecd724865c77e78dbbc
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
files:
- path: a.jsonl
  content: |
    {"n":1}
- path: b.jsonl
  content: |
    {"n":2}
seal: sha256-55624357738eaf5e79dd62e30988869b100892f08f734ba31d1f319ca64654c9
