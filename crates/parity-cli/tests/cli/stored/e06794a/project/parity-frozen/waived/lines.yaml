# Written by `parity freeze`. The seal at the end shows any other change.
version: 1
case: waived/lines
from: legacy
command:
- ./legacy
fingerprint: 73cbac2e0442ede955113f40d24c14b2
origin: 50ee5814096f9df869b5d8de07aa23c4
runs:
- ended: '0'
  stdout: |
    a
    b
    c
seal: sha256-d4ee2511a3b999d925ec2fc8fa43963f4fa39386872c540704e7412054e725c4
