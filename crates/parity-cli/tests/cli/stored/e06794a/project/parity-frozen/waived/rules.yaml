# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/rules
from: legacy
command:
- ./legacy
fingerprint: 8210abcca704ee6de1242d0ff192aba5
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    {"at":"2020-01-01T00:00:00Z","ms":1.0,"rows":[{"k":1,"v":"a"},{"k":2,"v":"b"}],"gone":{"pid":1,"n":1}}
seal: sha256-e198875ae60d6d73f73defac89c61a40ff35087989062b23b5b21ab038f87135
